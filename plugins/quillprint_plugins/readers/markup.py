"""Parsing XML safely, and walking a tree for its text. Each format brings its own rules."""

import enum
import re
from collections.abc import Callable, Iterator, Mapping
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from quillprint import InputError
from quillprint.reading.source import Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.paragraphs import LINE, PARAGRAPH

Element: TypeAlias = etree._Element

_NAMED_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][A-Za-z0-9]{1,31};)")


class Role(enum.Enum):
    """What an element means for the text. A string in its place stands for the element."""

    INLINE = enum.auto()
    BLOCK = enum.auto()  # a paragraph of its own
    ENDED = enum.auto()  # ends a paragraph, which may have begun before it
    VERSE = enum.auto()  # a line of its own
    FLOAT = enum.auto()  # anchored inside a sentence, so read after the main text
    SKIP = enum.auto()


Rule: TypeAlias = Role | str | Callable[[Element], Role | str]


def rules(role: Rule, names: str) -> dict[str, Rule]:
    """One rule for each of the space-separated element names."""
    return dict.fromkeys(names.split(), role)


def local_name(element: Element) -> str:
    """The name without its namespace, which varies between versions of one format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """The value of an attribute in any namespace, or the empty string."""
    for key, value in element.items():
        if key.rpartition("}")[2] == name:
            return value
    return ""


def check_size(name: str, data: bytes) -> None:
    """Refuse markup whose tree would not fit in memory."""
    if data.count(b"<") + data.count(b"=") > limits.MOST_MARKUP_NODES:
        raise InputError(
            f"{name}: has more than the limit of {limits.MOST_MARKUP_NODES:,} tags and "
            "attributes. Split it, or save it as plain text."
        )


def parse_part(part: Source) -> Element:
    """Parse a part of a package, which a program wrote in the encoding that it declares."""
    return _parse(part.name, part.data, None)


def parse_file(source: Source) -> Element:
    """Parse an XML file, which a person may have edited and saved in any encoding."""
    data = source.text().lstrip().encode(errors="replace")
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


def marked_text(root: Element, rules: Mapping[str, Rule], *, only_in: str = "") -> str:
    """The text under `root`, with PARAGRAPH and LINE marks.

    `rules` go by local name, and other elements are inline. Where a format keeps all its text in
    one element, `only_in` names it.
    """
    pieces: list[str] = []
    pending = [root]
    # The walk adds the floats that it meets.
    for start in pending:
        pieces.extend(_walk(start, rules, only_in, pending))
    return "".join(pieces)


def _walk(
    root: Element, rules: Mapping[str, Rule], only_in: str, floats: list[Element]
) -> Iterator[str]:
    by_tag: dict[object, tuple[Rule, bool]] = {}
    closers: list[str] = []
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if event == "end":
            if closer := closers.pop():
                yield closer
            if not only_in and closers and (tail := element.tail):
                yield tail
            continue
        tag = element.tag
        if tag not in by_tag:
            name = local_name(element)
            by_tag[tag] = rules.get(name, Role.INLINE), only_in in ("", name)
        rule, holds_text = by_tag[tag]
        role = rule(element) if callable(rule) else rule
        closer = ""
        if role is Role.INLINE:
            pass
        elif role is Role.BLOCK or (role is Role.FLOAT and not closers):
            closer = PARAGRAPH
            yield PARAGRAPH
        elif role is Role.ENDED:
            closer = PARAGRAPH
        elif role is Role.VERSE:
            closer = LINE
        else:
            walker.skip_subtree()
            holds_text = False
            if role is Role.FLOAT:
                floats.append(element)
            elif isinstance(role, str):
                yield role
        closers.append(closer)
        if holds_text and (text := element.text):
            yield text
