"""Word documents (Office Open XML, ECMA-376), transitional and strict."""

import re
from collections.abc import Iterator
from itertools import islice

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers.extraction.generated_lists import LIST_FIELD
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
from quillprint_plugins.readers.extraction.paragraphs import LINE, PARAGRAPH
from quillprint_plugins.readers.extraction.pieces import Generated, Hidden, Piece, document_of
from quillprint_plugins.readers.office.docx_styles import OFF, DocxStyles
from quillprint_plugins.readers.office.ooxml import Links, office_facts
from quillprint_plugins.readers.package import Package

# The prompt in an unfilled form field is a sentence or two. More is a person's text.
_LONGEST_PROMPT = 400
_CODE_POINT = re.compile(r"0*(?![dD][89a-fA-F]..$)(?:10|[0-9a-fA-F])?[0-9a-fA-F]{2,4}")


def _content_control(control: Element) -> Role:
    """Skip a table of contents and the prompt in an unfilled field, which Word wrote."""
    if control.find("{*}sdtPr/{*}showingPlcHdr") is not None:
        length = sum(len(text.text or "") for text in control.iter("{*}t"))
        return Role.SKIP if length <= _LONGEST_PROMPT else Role.INLINE
    gallery = attribute(control.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery"), "val")
    return Role.GENERATED if gallery in ("Table of Contents", "Bibliographies") else Role.INLINE


def _simple_field(field: Element) -> Role:
    return Role.GENERATED if LIST_FIELD.match(attribute(field, "instr")) else Role.INLINE


def _emoji(symbol: Element) -> str:
    code = attribute(symbol, "char")
    return chr(int(code, 16)) if _CODE_POINT.fullmatch(code) else ""


def _fallback(fallback: Element) -> Role:
    """Skip content that is repeated for old programs, unless it is the only readable form."""
    choice = fallback.getprevious()
    is_repeat = choice is not None and next(choice.iter("{*}t", "{*}symEx"), None) is not None
    return Role.SKIP if is_repeat else Role.INLINE


_RULES: dict[str, Rule] = {
    # rt is the reading aid above a character.
    **rules(Role.SKIP, "pPr rPr tblPr tcPr sectPr del moveFrom rt oMath"),
    **rules(LINE, "br cr"),
    **rules("\t", "tab ptab"),
    "noBreakHyphen": "-",
    "p": Role.ENDED,
    "txbxContent": Role.FLOAT,
    "sdt": _content_control,
    "fldSimple": _simple_field,
    "symEx": _emoji,
    "Fallback": _fallback,
}


@attrs.define
class _Fields:
    """Follows the fields, whose marks stand in runs of their own and may span paragraphs."""

    # The start of the instruction of each open field, and whether its result is a generated list.
    instructions: list[str] = attrs.Factory(list)
    are_lists: list[bool] = attrs.Factory(list)

    def instruction(self, element: Element) -> Role:
        if self.instructions and len(self.instructions[-1]) < _LONGEST_PROMPT:
            self.instructions[-1] += element.text or ""
        return Role.SKIP

    def mark(self, element: Element) -> list[Piece]:
        match attribute(element, "fldCharType"):
            case "begin":
                self.instructions.append("")
                self.are_lists.append(False)
            case "separate" if self.instructions and LIST_FIELD.match(self.instructions[-1]):
                self.instructions[-1], self.are_lists[-1] = "", True
                return [Generated.START]
            case "end" if self.instructions:
                self.instructions.pop()
                return [Generated.END] if self.are_lists.pop() else []
        return []


@attrs.define
class _Body:
    """Reads the main part of one package."""

    package: Package
    # The package that this one is embedded in.
    outer: Package | None = None
    warnings: list[str] = attrs.Factory(list)

    def pieces(self, links: Links) -> Iterator[Piece]:
        path = links.by_kind.get("officeDocument", "word/document.xml")
        body = parse_part(self.package.part(path)).find("{*}body")
        if body is None:
            raise self.package.broken("it is not a text document")
        own = Links(self.package, path)
        hidden = DocxStyles(own).hidden(body)
        for symbol in body.iter("{*}symEx", "{*}Fallback") if hidden else ():
            size = next(
                (hidden[up] for up in islice(symbol.iterancestors(), 2) if up in hidden), None
            )
            if size is not None:
                hidden |= dict.fromkeys([symbol, *symbol], size)
        _apply_marks(body)
        fields = _Fields()
        all_rules: dict[str, Rule] = {
            **_RULES,
            "instrText": fields.instruction,
            "fldChar": fields.mark,
            "altChunk": lambda chunk: self._embedded(own.by_id.get(attribute(chunk, "id"), "")),
        }
        return pieces_of(body, all_rules, hidden, only_in="t")

    def _embedded(self, path: str) -> list[Piece]:
        """Read a file in another format, which Word converts when it opens the document."""
        from quillprint_plugins.readers.office.embedded import embedded_document

        if self.outer or path not in self.package:
            self.warnings.append("an embedded part was not read. Save it again in Word.")
            return []
        part = self.package.part(path)
        if part.data.startswith(b"PK"):
            inner = Package(part, "DOCX", within=self.package)
            return [*_Body(inner, self.package, self.warnings).pieces(Links(inner)), PARAGRAPH]
        try:
            document = embedded_document(path, part)
        except InputError as error:
            self.warnings.append(f"an embedded part was not read: {error}")
            return []
        hidden = [piece for text in document.hidden for piece in (Hidden(text, 0), PARAGRAPH)]
        return [PARAGRAPH, document.text.replace("\n", LINE), PARAGRAPH, *hidden]


def _apply_marks(body: Element) -> None:
    """Act on the properties that change what is read; they stand inside what they govern."""
    for mark in list(body.iter("{*}vanish", "{*}del", "{*}moveFrom", "{*}framePr")):
        owners = list(islice(mark.iterancestors(), 3))
        path = [local_name(owner) for owner in [mark, *owners]]
        if path[:3] == ["framePr", "pPr", "p"]:
            if attribute(mark, "dropCap") in ("drop", "margin"):
                owners[1].tag = "joined"  # it holds only the first letter of the next paragraph
        elif path[1:3] == ["rPr", "r"] and path[0] != "vanish":
            owners[1].tag = "del"
        elif path[1:] == ["rPr", "pPr", "p"] and attribute(mark, "val") not in OFF:
            owners[2].tag = "joined"  # its end is gone, so it runs on into the next paragraph


@attrs.frozen
class Docx(Reader):
    """A Word document: the body as it now reads, with its tables and text boxes.

    Tracked changes count as accepted. Comments, notes, headers, footers and the table of contents
    are left out. White, tiny and hidden text is left out with a warning.
    """

    def read(self, source: Source) -> Iterator[Document]:
        package = Package(source, "DOCX")
        links, body = Links(package), _Body(package)
        pieces = list(body.pieces(links))
        warnings = (f"{source.name}: {warning}" for warning in dict.fromkeys(body.warnings))
        yield document_of(source.name, pieces, office_facts(package, links), warnings=warnings)
