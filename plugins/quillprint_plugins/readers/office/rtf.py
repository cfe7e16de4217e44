"""Rich Text Format 1.9: a stack of groups, each with its own font and visibility."""

import re
from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.generated_lists import LIST_FIELD
from quillprint_plugins.readers.extraction.paragraphs import LINE, PARAGRAPH, whole_characters
from quillprint_plugins.readers.extraction.pieces import Generated, Hidden, Piece, document_of
from quillprint_plugins.readers.office.rtf_facts import FACT_GROUPS, FACT_WORDS, Facts
from quillprint_plugins.readers.office.rtf_styles import FORMAT_WORDS, Format, RtfStyles

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<bytes>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|(?P<symbol>\\.|[{}])",
    re.DOTALL,
)
# A \u with 0 or 1 characters of fallback. Outside Latin scripts nearly all the text is written so,
# and a whole stretch of them, with a little plain ASCII after each, is decoded in one step.
_NUMBER, _FALLBACK = rb"-?\d{1,10}+", rb"(?:\\'[0-9a-fA-F]{2}|[^\\{}\r\n\x80-\xff])"
_AFTER = rb"[^\\{}\r\n\x80-\xff]{0,16}+"
_STRETCHES = {
    length: re.compile(rb"(?:\\u%s ?+%s%s)++" % (_NUMBER, _FALLBACK * length, _AFTER))
    for length in (0, 1)
}
_RAW = re.compile(rb"([\x80-\xff]+)")

_ESCAPES = ((rb"\\", rb"\x5c"), (rb"\{", b"{"), (rb"\}", b"}"), (rb"\'", rb"\x"))

# Groups that are not the body. Newer ones announce themselves with \*.
_NOT_BODY = frozenset(
    b"""\\* fonttbl colortbl stylesheet info pict object nonshppict header headerl headerr headerf
    footer footerl footerr footerf footnote annotation fldinst listtext pntext xe tc
    listtable revtbl upr""".split()
)
# Those of them whose text is needed, for the fonts, the colours or the facts of the file.
_NOTED = frozenset([b"colortbl", b"stylesheet", b"fldinst", b"sn", b"sv", *FACT_GROUPS])
# The code pages of the header's character sets, and those that Python knows by another name.
_CHARACTER_SETS = {b"mac": "mac_roman", b"pc": "cp437", b"pca": "cp850"}
_PAGE_NAMES = {
    10000: "mac_roman", 10001: "shift_jis", 10002: "big5", 10003: "euc_kr", 10004: "mac_arabic",
    10006: "mac_greek", 10007: "mac_cyrillic", 10008: "gb2312", 10010: "mac_romanian",
    10017: "mac_cyrillic", 10029: "mac_latin2", 10079: "mac_iceland", 10081: "mac_turkish",
    10082: "mac_croatian", 20866: "koi8_r", 21866: "koi8_u", 54936: "gb18030",
    **{28590 + part: f"iso8859_{part}" for part in (*range(1, 10), 13, 15)},
}  # fmt: skip
_CHARACTERS = {
    **dict.fromkeys([b"par", b"sect", b"page", b"cell", b"nestcell", b"row"], PARAGRAPH),
    **dict.fromkeys([b"\\\n", b"\\\r"], PARAGRAPH),
    **dict.fromkeys([b"emspace", b"enspace", b"qmspace"], " "),
    b"line": LINE,
    b"tab": "\t",
    b"emdash": "—",
    b"endash": "–",
    b"bullet": "•",
    b"lquote": "‘",
    b"rquote": "’",
    b"ldblquote": "“",
    b"rdblquote": "”",
    b"\\~": "\xa0",
    b"\\_": "-",
}
# The code page of each \fcharset. Fonts of any other use the document's.
_CODE_PAGES = {
    0: "cp1252", 77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950",
    161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257",
    204: "cp1251", 222: "cp874", 238: "cp1250", 130: "johab", 254: "cp437", 255: "cp850",
    78: "shift_jis", 79: "euc_kr", 80: "gb2312", 81: "big5", 84: "mac_arabic", 85: "mac_greek",
    86: "mac_turkish", 88: "mac_latin2", 89: "mac_cyrillic",
}  # fmt: skip
_KNOWN_WORDS = frozenset([
    *_CHARACTERS, *_NOT_BODY, *_NOTED, *_CHARACTER_SETS, *FORMAT_WORDS, *FACT_WORDS,
    b"shp", b"shptxt",
    *b"u uc ud f deff fcharset cpg ansicpg deleted fldrslt dropcapli dropcapt".split(),
])  # fmt: skip
_LONGEST_NOTE = 500


def _code_unit(number: bytes | int) -> str:
    """Convert the signed 16-bit number of a Unicode escape to a UTF-16 code unit."""
    return chr(int(number) % 0x10000)


class _Escapes(dict[bytes, str]):
    """The text for what stands between one \\u of a stretch and the next; few of them differ."""

    def __init__(self, fallback_length: int) -> None:
        self._parts = re.compile(rb"(%s) ?+%s" % (_NUMBER, _FALLBACK * fallback_length))

    def __missing__(self, escape: bytes) -> str:
        _, number, after = self._parts.split(escape, maxsplit=1)
        return self.setdefault(escape, _code_unit(number) + after.decode())


@attrs.define
class _RtfGroup:
    font: int | None = None
    fallback_length: int = 1  # characters after each \u that are for readers without Unicode
    body: bool = True
    deleted: bool = False
    format: Format = attrs.Factory(Format)
    # The control word of a group in `_NOTED` that this one lies in.
    noted: bytes = b""
    # It lies in a shape of the body's, and in that shape's text.
    in_shape: bool = False
    in_box: bool = False
    # It holds the result of a field that writes a list. Inner groups do not inherit this.
    is_list: bool = False

    def copy(self) -> "_RtfGroup":
        kept = self.font, self.fallback_length, self.body, self.deleted, self.format, self.noted
        return _RtfGroup(*kept, self.in_shape, self.in_box)


@attrs.define
class _RtfParser:
    source: Source
    # The format has no such thing, but scripts and converters put UTF-8 into it unescaped.
    has_raw_utf8: bool
    # It replaces an unknown page, and Windows-1252, which programs declare whatever they write.
    given_page: str | None
    escapes: dict[int, _Escapes] = attrs.Factory(lambda: {n: _Escapes(n) for n in _STRETCHES})
    group: _RtfGroup = attrs.Factory(_RtfGroup)
    outer: list[_RtfGroup] = attrs.Factory(list)
    pieces: list[Piece] = attrs.Factory(list)
    boxed: list[Piece] = attrs.Factory(list)
    styles: RtfStyles = attrs.Factory(RtfStyles)
    facts: Facts = attrs.Factory(Facts)
    # The start of the text of the latest group of each kind in `_NOTED`.
    notes: dict[bytes, str] = attrs.Factory(dict)
    # The state before a pair of groups that give one text, without Unicode and with it.
    before_pair: _RtfGroup | None = None
    is_drop_cap: bool = False
    code_page: str = "cp1252"
    font_pages: dict[int | None, str] = attrs.Factory(dict)
    default_font: int | None = None
    to_skip: int = 0

    def read(self) -> Document:
        data, position = self.source.data, self.source.data.index(b"{")
        while token := _TOKEN.match(data, position):
            position = token.end()
            word, number, run, symbol = token.groups()
            if run and self.has_raw_utf8:
                self._add_mixed(run)
            elif run:
                self._add_bytes(run)
            elif word == b"u" and (end := self._add_stretch(token.start())):
                position = end
            elif word == b"bin":
                position += max(int(number or 0), 0)
            elif symbol == b"{":
                self.outer.append(self.group)
                self.group, self.to_skip = self.group.copy(), 0
                if len(self.outer) > limits.MOST_NESTING:
                    raise limits.too_deep(self.source.name)
            elif symbol == b"}":
                if self.group.is_list:
                    self.pieces.append(Generated.END)
                self.group, self.to_skip = self.outer.pop(), 0
                if not self.outer:
                    return self._document()
            else:
                self._obey(word or symbol, int(number) if number else None)
        raise InputError(f"{self.source.name}: this RTF file is cut short.")

    def _document(self) -> Document:
        names = {word: whole_characters(text) for word, text in self.notes.items()}
        facts = self.facts.with_names(names)
        document = document_of(self.source.name, [*self.pieces, *self.boxed], facts)
        hidden = tuple(map(whole_characters, document.hidden))
        return attrs.evolve(document, text=whole_characters(document.text), hidden=hidden)

    def _obey(self, word: bytes, number: int | None) -> None:
        if word not in _KNOWN_WORDS:
            return
        group = self.group
        if word in _CHARACTERS:
            if word == b"par" and self.is_drop_cap and group.body:
                self.is_drop_cap = False  # Its paragraph holds the first letter of the next.
                return
            self._add(_CHARACTERS[word])
            if group.body and not group.in_box and _CHARACTERS[word] == PARAGRAPH:
                self.styles.end_paragraph(word)
        elif word in FORMAT_WORDS:
            group.format = self.styles.obey(group.format, word, number, group.noted, group.body)
            if word == b"plain":
                group.font, group.deleted = None, False
        elif word in _NOT_BODY or word in _NOTED:
            if word == b"upr":
                self.before_pair = group.copy()
            group.body, group.noted = False, word if word in _NOTED else group.noted
            self.notes.pop(word, None)
        elif word == b"shp":
            group.in_shape |= group.body
            self.styles.start_shape()
        elif word == b"shptxt" and group.in_shape:
            group.body, group.in_box, group.format = True, True, {}
            self.boxed.append(PARAGRAPH)
        elif word == b"ud" and self.before_pair:
            self.group, self.before_pair = self.before_pair, None
        elif word == b"fldrslt" and LIST_FIELD.match(self.notes.pop(b"fldinst", "")):
            if group.body and not group.is_list and not group.in_box:
                group.is_list = True
                self.pieces.append(Generated.START)
        elif word in (b"dropcapli", b"dropcapt"):
            self.is_drop_cap |= group.body and bool(number)
        elif word == b"u" and number is not None:
            self._add(_code_unit(number))
            self.to_skip = group.fallback_length
        elif word == b"uc":
            group.fallback_length = max(number or 0, 0)
        elif word == b"f":
            group.font = number
        elif word == b"deleted":
            group.deleted = number != 0
        elif word == b"deff":
            self.default_font = number
        elif word == b"fcharset" and number in _CODE_PAGES:
            self.font_pages[group.font] = _CODE_PAGES[number]
        elif word == b"cpg" and number:
            self.font_pages[group.font] = _PAGE_NAMES.get(number, f"cp{number}")
        elif word == b"ansicpg" and number:
            self.code_page = _PAGE_NAMES.get(number, f"cp{number}")
        elif word in _CHARACTER_SETS:
            self.code_page = _CHARACTER_SETS[word]
        elif number is not None:
            self.facts.obey(group.noted, word, number)

    def _add(self, text: str) -> None:
        group = self.group
        if group.noted in (b"colortbl", b"stylesheet"):
            for _ in range(text.count(";")):
                self.styles.end_entry(group.noted, group.format)
        elif group.noted:
            self.notes[group.noted] = (self.notes.get(group.noted, "") + text)[:_LONGEST_NOTE]
            if group.noted == b"sv":
                self.styles.set_shape_property(self.notes.get(b"sn", ""), text)
        elif group.body and not group.deleted and text:
            size = (
                None if text == PARAGRAPH else self.styles.hidden_size(group.format, group.in_box)
            )
            pieces = self.boxed if group.in_box else self.pieces
            pieces.append(text if size is None else Hidden(text, size))

    def _add_stretch(self, start: int) -> int | None:
        """Add the Unicode escapes that begin at `start`, and return where they end."""
        length = self.group.fallback_length
        if length not in _STRETCHES or not (
            stretch := _STRETCHES[length].match(self.source.data, start)
        ):
            return None
        self._add("".join(map(self.escapes[length].__getitem__, stretch[0].split(b"\\u")[1:])))
        self.to_skip = 0
        return stretch.end()

    def _add_mixed(self, run: bytes) -> None:
        for index, part in enumerate(_RAW.split(run)):
            if index % 2:
                text = part.decode(errors="replace")
                self._add(text[self.to_skip :])
                self.to_skip = max(self.to_skip - len(text), 0)
            else:
                self._add_bytes(part)

    def _add_bytes(self, run: bytes) -> None:
        if not self.group.body and not self.group.noted:
            return
        run = run.translate(None, b"\r\n")
        if b"\\" in run:
            for escape, pythons in _ESCAPES:
                run = run.replace(escape, pythons)
            run = run.decode("unicode_escape").encode("latin-1")
        run, self.to_skip = run[self.to_skip :], max(self.to_skip - len(run), 0)
        font = self.default_font if self.group.font is None else self.group.font
        page = self.font_pages.get(font, self.code_page)
        if self.given_page and (page == "cp1252" or not _is_known(page)):
            page = self.given_page
        try:
            self._add(run.decode(page, "replace"))
        except LookupError as error:
            raise InputError(
                f"{self.source.name}: unknown code page {page}. Name one such as cp1252 with "
                "`encoding=`."
            ) from error


def _is_known(page: str) -> bool:
    try:
        b"a".decode(page, "replace")
    except LookupError:
        return False
    return True


@attrs.frozen
class Rtf(Reader):
    """Rich Text Format: the body as it now reads, without comments, notes, headers and footers.

    White, tiny and hidden text is left out with a warning.
    """

    def read(self, source: Source) -> Iterator[Document]:
        if not source.data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{\\rtf"):
            raise InputError(f"{source.name}: not an RTF file: it does not begin with {{\\rtf.")
        page = None if (source.encoding or "").lower().startswith("utf") else source.encoding
        parser = _RtfParser(source, not source.data.isascii() and source.is_utf8(), page)
        yield parser.read()
