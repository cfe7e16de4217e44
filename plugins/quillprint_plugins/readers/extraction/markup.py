"""Parsing XML safely, and walking a tree for its text. Each format brings its own rules."""

import enum
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from html.entities import html5
from typing import TypeAlias

import webencodings
from lxml import etree

from quillprint import InputError
from quillprint.reading.source import Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.paragraphs import LINE, PARAGRAPH
from quillprint_plugins.readers.extraction.pieces import Generated, Hidden, Piece

Element: TypeAlias = etree._Element

_NAMED_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][A-Za-z0-9]{1,31};)")
_CHARSET = re.compile(
    rb"<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*[\"']?\s*([\w:.-]+)", re.IGNORECASE
)
# Browsers look at the first 1,024 bytes, and start again if the head declares a charset later.
_BYTES_OF_HEAD = 16_384


class Role(enum.Enum):
    """What an element means for the text. A string or a list of pieces stands in for it."""

    INLINE = enum.auto()
    BLOCK = enum.auto()  # a paragraph of its own
    ENDED = enum.auto()  # ends a paragraph, which may have begun before it
    VERSE = enum.auto()  # a line of its own
    FLOAT = enum.auto()  # anchored inside a sentence, so read after the main text
    PREFORMATTED = enum.auto()  # a paragraph whose line ends count
    GENERATED = enum.auto()  # a list that the program wrote, such as a table of contents
    SKIP = enum.auto()


_BLOCKS = (Role.BLOCK, Role.PREFORMATTED)
Rule: TypeAlias = Role | str | Callable[[Element], Role | str | list[Piece]]


def rules(role: Rule, names: str) -> dict[str, Rule]:
    """One rule for each of the space-separated element names."""
    return dict.fromkeys(names.split(), role)


def local_name(element: Element) -> str:
    """The name without its namespace, which varies between versions of one format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """The value of an attribute in any namespace, or the empty string."""
    for key, value in () if element is None else element.items():
        if key.rpartition("}")[2] == name:
            return value
    return ""


def attributes(element: Element | None) -> dict[str, str]:
    """All the attributes of an element, by their names without a namespace."""
    return {} if element is None else {k.rpartition("}")[2]: v for k, v in element.items()}


def markup_text(source: Source) -> str:
    """Decode HTML or XML by the charset that it declares, unless it was saved again as Unicode."""
    declared = None if source.encoding else _CHARSET.search(source.data, 0, _BYTES_OF_HEAD)
    encoding = declared and webencodings.lookup(declared[1].decode())
    if (
        encoding
        and not encoding.name.startswith("utf")
        and (source.data.isascii() or not source.is_utf8())
    ):
        with suppress(UnicodeError):
            return encoding.codec_info.decode(source.data)[0]
    return source.text()


def check_size(name: str, data: bytes) -> None:
    """Refuse markup whose tree would not fit in memory."""
    if data.count(b"<") + data.count(b"=") > limits.MOST_MARKUP_NODES:
        raise InputError(
            f"{name}: has more than the limit of {limits.MOST_MARKUP_NODES:,} tags and "
            "attributes. Split it, or save it as plain text.",
            code="too-large",
        )


def parse_part(part: Source) -> Element:
    """Parse a part of a package, which a program wrote in the encoding that it declares."""
    return _parse(part.name, part.data, None)


def parse_file(source: Source) -> Element:
    """Parse an XML file, which a person may have edited and saved in any encoding."""
    data = markup_text(source).lstrip().encode(errors="replace")
    # Hand-made XML uses HTML's names for characters, with a DTD that we do not fetch or none.
    return _parse(source.name, _NAMED_ENTITY.sub(_by_number, data), "utf-8")


def _by_number(entity: re.Match[bytes]) -> bytes:
    characters = html5.get(entity[1].decode(), "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]


def _parse(name: str, data: bytes, encoding: str | None) -> Element:
    check_size(name, data)
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,  # an embedded picture can pass libxml2's 10 MB for one text node
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise limits.too_deep(name) from error
        raise InputError(f"{name}: broken XML: {' '.join(error.msg.split())}.") from error
    for entity in root.iter(etree.Entity):
        raise InputError(
            f"{name}: uses the entity {entity.text}, and entities are not expanded. "
            "Replace them with their text first, for example with xmllint --noent."
        )
    return root


def marked_text(root: Element, rules: Mapping[str, Rule]) -> str:
    """The text under `root`, with PARAGRAPH and LINE marks, for a format that hides nothing."""
    return "".join([piece for piece in pieces_of(root, rules, {}) if isinstance(piece, str)])


def pieces_of(
    root: Element, rules: Mapping[str, Rule], hidden: Mapping[Element, float], *, only_in: str = ""
) -> Iterator[Piece]:
    """The text under `root`, piece by piece, with PARAGRAPH and LINE marks.

    `rules` go by local name, and other elements are inline. `hidden` has the elements whose own
    text is unseen, each with its `Look.hidden_size`. Where a format keeps all its text in one
    element, `only_in` names it.
    """
    pending = [root]
    # The walk adds the floats that it meets.
    for start in pending:
        yield from _walk(start, rules, hidden, only_in, pending)


def _walk(
    root: Element,
    rules: Mapping[str, Rule],
    hidden: Mapping[Element, float],
    only_in: str,
    floats: list[Element],
) -> Iterator[Piece]:
    by_tag: dict[object, tuple[Rule, bool]] = {}
    # For each open element: what ends it, its hidden size, and whether its line ends count.
    opened: list[tuple[Piece, float | None, bool]] = []
    keeps_lines = False
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        text: str | None
        if event == "end":
            if closer := opened.pop()[0]:
                yield closer
            if not opened:
                return
            _, size, keeps_lines = opened[-1]
            text = None if only_in else element.tail
        else:
            tag = element.tag
            if tag not in by_tag:
                name = local_name(element)
                by_tag[tag] = rules.get(name, Role.INLINE), only_in in ("", name)
            rule, holds_text = by_tag[tag]
            role = rule(element) if callable(rule) else rule
            text = element.text if holds_text else None
            closer = ""
            if role is Role.INLINE:
                pass
            elif role is Role.ENDED:
                closer = PARAGRAPH
            elif role in _BLOCKS or (role is Role.FLOAT and not opened):
                keeps_lines |= role is Role.PREFORMATTED
                closer = PARAGRAPH
                yield PARAGRAPH
            elif role is Role.VERSE:
                closer = LINE
            elif role is Role.GENERATED:
                closer = Generated.END
                yield Generated.START
            else:
                walker.skip_subtree()
                text = role if isinstance(role, str) else None
                if role is Role.FLOAT:
                    floats.append(element)
                elif isinstance(role, list):
                    yield from role
            size = hidden.get(element) if hidden else None
            opened.append((closer, size, keeps_lines))
        if text:
            if keeps_lines:
                text = text.replace("\r\n", "\n").replace("\n", LINE)
            yield text if size is None else Hidden(text, size)
