"""Word documents (Office Open XML, ECMA-376), transitional and strict."""

from collections.abc import Iterator

import attrs

from quillprint import Document
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers.markup import (
    Element,
    Role,
    Rule,
    attribute,
    local_name,
    marked_text,
    parse_part,
    rules,
)
from quillprint_plugins.readers.package import Package
from quillprint_plugins.readers.paragraphs import LINE, lay_out

_OFF = ("0", "false", "off")


def _unless_contents(control: Element) -> Role:
    """Word, not the author, writes a table of contents and the prompt in an unfilled field."""
    generated = control.find("{*}sdtPr/{*}showingPlcHdr") is not None or any(
        attribute(gallery, "val") in ("Table of Contents", "Bibliographies")
        for gallery in control.iterfind("{*}sdtPr/{*}docPartObj/{*}docPartGallery")
    )
    return Role.SKIP if generated else Role.INLINE


_RULES: dict[str, Rule] = {
    # Fallback repeats a text box for old programs; rt is the reading aid above a character.
    **rules(Role.SKIP, "pPr rPr tblPr tcPr sectPr del moveFrom Fallback rt oMath"),
    **rules(LINE, "br cr"),
    **rules("\t", "tab ptab"),
    "noBreakHyphen": "-",
    "p": Role.ENDED,
    "txbxContent": Role.FLOAT,
    "sdt": _unless_contents,
}


def _apply_marks(body: Element) -> None:
    """Act on the properties that change what is read; they stand inside what they govern."""
    for mark in list(body.iter("{*}vanish", "{*}del", "{*}moveFrom")):
        owners = [owner for _, owner in zip(range(3), mark.iterancestors(), strict=False)]
        path = [local_name(owner) for owner in owners]
        if attribute(mark, "val") in _OFF:
            continue
        if path[:2] == ["rPr", "r"]:
            owners[1].tag = "del"
        elif path == ["rPr", "pPr", "p"]:
            owners[2].tag = "joined"  # its end is gone, so it runs on into the next paragraph


@attrs.frozen
class Docx(Reader):
    """A Word document: the body as it now reads, with its tables and text boxes.

    Tracked changes count as accepted. Comments, notes, headers, footers, hidden text and the table
    of contents are left out.
    """

    def read(self, source: Source) -> Iterator[Document]:
        package = Package(source, "DOCX")
        body = parse_part(package.part(_main_part(package))).find("{*}body")
        if body is None:
            raise package.broken("it is not a text document")
        _apply_marks(body)
        text = lay_out(marked_text(body, _RULES, only_in="t"))
        warnings: tuple[str, ...] = ()
        if body.find(".//{*}altChunk") is not None:
            warnings = (f"{source.name}: an embedded part was not read. Save it again in Word.",)
        yield Document(source.name, text, warnings=warnings)


def _main_part(package: Package) -> str:
    if "_rels/.rels" in package:
        for relationship in parse_part(package.part("_rels/.rels")):
            if relationship.get("Type", "").endswith("/officeDocument"):
                return relationship.get("Target", "").lstrip("/")
    return "word/document.xml"
