"""Rich Text Format 1.9: a stack of groups, each with its own font and visibility."""

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.paragraphs import LINE, PARAGRAPH, lay_out

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<bytes>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|(?P<symbol>\\.|[{}])",
    re.DOTALL,
)
# A \u with 0 or 1 characters of fallback. Outside Latin scripts nearly all the text is written so,
# and a whole stretch of them, with the plain ASCII between, is decoded in one step.
_UNICODE = {
    length: rb"\\u(-?\d{1,10}+) ?+" + rb"(?:\\'[0-9a-fA-F]{2}|[^\\{}\r\n])" * length
    for length in (0, 1)
}
_STRETCHES = {
    length: (re.compile(rb"(?:%s[^\\{}\r\n\x80-\xff]*+)++" % escape), re.compile(escape.decode()))
    for length, escape in _UNICODE.items()
}

_ESCAPES = ((rb"\\", rb"\x5c"), (rb"\{", b"{"), (rb"\}", b"}"), (rb"\'", rb"\x"))

# Groups that are not the body. Newer ones announce themselves with \*.
_NOT_BODY = frozenset(
    b"""\\* fonttbl colortbl stylesheet info pict object nonshppict header headerl headerr headerf
    footer footerl footerr footerf footnote annotation fldinst listtext pntext xe tc
    listtable revtbl""".split()
)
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
    204: "cp1251", 222: "cp874", 238: "cp1250",
}  # fmt: skip


@lru_cache(maxsize=2**14)
def _code_unit(number: str | int) -> str:
    """Numbers are signed 16-bit ones."""
    return chr(int(number) % 0x10000)


@attrs.define
class _Group:
    font: int | None = None
    fallback_length: int = 1  # characters after each \u that are for readers without Unicode
    body: bool = True
    hidden: bool = False
    deleted: bool = False

    def copy(self) -> "_Group":
        return _Group(self.font, self.fallback_length, self.body, self.hidden, self.deleted)


@attrs.define
class _Parser:
    source: Source
    group: _Group = attrs.Factory(_Group)
    outer: list[_Group] = attrs.Factory(list)
    pieces: list[str] = attrs.Factory(list)
    code_page: str = "cp1252"
    font_pages: dict[int | None, str] = attrs.Factory(dict)
    default_font: int | None = None
    to_skip: int = 0

    def text(self) -> str:
        data, position = self.source.data, self.source.data.index(b"{")
        while token := _TOKEN.match(data, position):
            position = token.end()
            word, number, run, symbol = token.groups()
            if run:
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
                self.group, self.to_skip = self.outer.pop(), 0
                if not self.outer:
                    # \u gives UTF-16 code units, so a character may arrive in two halves.
                    units = "".join(self.pieces).encode("utf-16", "surrogatepass")
                    return units.decode("utf-16", "replace")
            else:
                self._obey(word or symbol, int(number) if number else None)
        raise InputError(f"{self.source.name}: this RTF file is cut short.")

    def _obey(self, word: bytes, number: int | None) -> None:
        group = self.group
        if word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word in _NOT_BODY:
            group.body = False
        elif word == b"u" and number is not None:
            self._add(_code_unit(number))
            self.to_skip = group.fallback_length
        elif word == b"uc":
            group.fallback_length = max(number or 0, 0)
        elif word == b"f":
            group.font = number
        elif word == b"v":
            group.hidden = number != 0
        elif word == b"deleted":
            group.deleted = number != 0
        elif word == b"plain":
            group.font, group.hidden, group.deleted = None, False, False
        elif word == b"deff":
            self.default_font = number
        elif word == b"fcharset" and number in _CODE_PAGES:
            self.font_pages[group.font] = _CODE_PAGES[number]
        elif word == b"ansicpg" and number:
            self.code_page = "mac_roman" if number == 10000 else f"cp{number}"

    def _add(self, text: str) -> None:
        if self.group.body and not self.group.hidden and not self.group.deleted:
            self.pieces.append(text)

    def _add_stretch(self, start: int) -> int | None:
        """Add the Unicode escapes that begin at `start`, and return where they end."""
        patterns = _STRETCHES.get(self.group.fallback_length)
        if not patterns or not (stretch := patterns[0].match(self.source.data, start)):
            return None
        parts = patterns[1].split(stretch[0].decode("latin-1"))
        parts[1::2] = map(_code_unit, parts[1::2])
        self._add("".join(parts))
        self.to_skip = 0
        return stretch.end()

    def _add_bytes(self, run: bytes) -> None:
        if not self.group.body:
            return
        run = run.translate(None, b"\r\n")
        if b"\\" in run:
            for escape, pythons in _ESCAPES:
                run = run.replace(escape, pythons)
            run = run.decode("unicode_escape").encode("latin-1")
        run, self.to_skip = run[self.to_skip :], max(self.to_skip - len(run), 0)
        font = self.default_font if self.group.font is None else self.group.font
        page = self.source.encoding or self.font_pages.get(font, self.code_page)
        try:
            self._add(codecs.decode(run, page, "replace"))
        except LookupError as error:
            raise InputError(
                f"{self.source.name}: unknown code page {page}. Name one with --encoding."
            ) from error


@attrs.frozen
class Rtf(Reader):
    """Rich Text Format: the body as it now reads, without comments, notes, headers and footers."""

    def read(self, source: Source) -> Iterator[Document]:
        if not source.data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{\\rtf"):
            raise InputError(f"{source.name}: not an RTF file: it does not begin with {{\\rtf.")
        yield Document(source.name, lay_out(_Parser(source).text()))
