"""OpenDocument text, as LibreOffice saves it: packed (.odt) or flat (.fodt)."""

import re
from collections.abc import Iterator

import attrs
from lxml import etree

from quillprint import Document, InputError
from quillprint.reading.source import FileInfo, Reader, Source
from quillprint_plugins.readers.extraction.markup import (
    Element,
    Role,
    Rule,
    attribute,
    local_name,
    parse_part,
    pieces_of,
    rules,
)
from quillprint_plugins.readers.extraction.metadata import file_info, optional_part
from quillprint_plugins.readers.extraction.paragraphs import LINE
from quillprint_plugins.readers.extraction.pieces import Hidden, Piece, document_of
from quillprint_plugins.readers.office.odt_styles import hidden_elements
from quillprint_plugins.readers.package import Package


def _hidden_field(field: Element) -> Role | list[Piece]:
    """A field whose text shows only while its condition does not hold."""
    if attribute(field, "is-hidden") == "false":
        return Role.INLINE
    return [Hidden(field.text or attribute(field, "string-value"), 0)]


_RULES: dict[str, Rule] = {
    **rules(Role.BLOCK, "p h"),
    # Deleted text is kept in tracked-changes; title and desc describe a picture.
    **rules(
        Role.SKIP,
        """tracked-changes annotation note ruby-text number binary-data object title desc forms
        script""",
    ),
    **rules(
        Role.GENERATED,
        "table-of-content alphabetical-index illustration-index table-index bibliography",
    ),
    **rules(
        Role.SKIP,
        """table-of-content-source alphabetical-index-source illustration-index-source
        table-index-source bibliography-source""",
    ),
    **rules(" ", "s tab"),
    **rules(Role.FLOAT, "text-box custom-shape"),
    "line-break": LINE,
    "hidden-text": _hidden_field,
}
_MANIFEST = "META-INF/manifest.xml"
_DURATION = re.compile(
    r"P(?:0Y0M)?(?:(\d{1,9})D)?T?(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})(?:\.\d*)?S)?"
)


def opendocument(name: str, content: Element, styles: Element, meta: Element) -> Document:
    """The document that these three parts make. In a flat file they are one and the same."""
    body = content.find("{*}body/{*}text")
    if body is None:
        raise InputError(f"{name}: this OpenDocument file is not a text document.")
    _accept_deletions(body)
    hidden = hidden_elements(body, dict.fromkeys([styles, content]))
    return document_of(name, pieces_of(body, _RULES, hidden), _facts(meta), collapse=True)


def _accept_deletions(body: Element) -> None:
    """Blank the deleted text that stands in the body, as LibreOffice may leave it between marks."""
    deleted = {
        attribute(region, "id")
        for region in body.iterfind("{*}tracked-changes/{*}changed-region")
        if region.find("{*}deletion") is not None
    }
    # A deletion that never ends must not take the rest of the text with it.
    deleted &= {attribute(end, "change-id") for end in body.iter("{*}change-end")}
    opened: set[str] = set()
    for event, element in etree.iterwalk(body, events=("start", "end")) if deleted else ():
        name = local_name(element)
        if name == "change-start":
            opened |= deleted & {attribute(element, "change-id")}
        elif name == "change-end":
            deleted.discard(attribute(element, "change-id"))
            opened &= deleted
        if opened and event == "start":
            element.text = None
        elif opened:
            element.tail = None


def _facts(root: Element) -> FileInfo:
    def fact(name: str) -> str | None:
        return root.findtext(f"{{*}}meta/{{*}}{name}")

    seconds = None
    if duration := _DURATION.fullmatch(fact("editing-duration") or ""):
        units = zip(duration.groups("0"), (86_400, 3_600, 60, 1), strict=True)
        seconds = sum(int(count) * unit for count, unit in units)
    return file_info(
        author=fact("initial-creator"),
        last_editor=fact("creator"),
        created=fact("creation-date"),
        modified=fact("date"),
        program=fact("generator"),
        editing_seconds=seconds,
    )


@attrs.frozen
class Odt(Reader):
    """A LibreOffice document: the body as it now reads, with its tables and text boxes.

    Tracked changes count as accepted. Comments, notes, headers, footers and the table of contents
    are left out. White, tiny and hidden text is left out with a warning.
    """

    def read(self, source: Source) -> Iterator[Document]:
        package = Package(source, "ODT")
        if _MANIFEST in package and b"encryption-data" in package.part(_MANIFEST).data:
            raise InputError(f"{source.name}: locked with a password. Save it without one.")
        content = parse_part(package.part("content.xml"))
        styles = parse_part(package.part("styles.xml")) if "styles.xml" in package else content
        yield opendocument(source.name, content, styles, optional_part(package, "meta.xml"))
