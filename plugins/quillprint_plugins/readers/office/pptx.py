"""PowerPoint presentations (Office Open XML, ECMA-376): the text on the slides."""

from collections.abc import Iterator
from functools import cache

import attrs

from quillprint import Document
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers.extraction.markup import (
    Element,
    Role,
    Rule,
    attribute,
    parse_part,
    pieces_of,
    rules,
)
from quillprint_plugins.readers.extraction.paragraphs import LINE
from quillprint_plugins.readers.extraction.pieces import Piece, document_of
from quillprint_plugins.readers.office.ooxml import Links, office_facts
from quillprint_plugins.readers.office.pptx_styles import Slide, placeholder_of
from quillprint_plugins.readers.package import Package

_RUNNING_PLACEHOLDERS = ("dt", "ftr", "hdr", "sldNum")


def _shape(shape: Element) -> Role:
    is_running = attribute(placeholder_of(shape), "type") in _RUNNING_PLACEHOLDERS
    return Role.SKIP if is_running else Role.INLINE


_RULES: dict[str, Rule] = {
    # A field is a date or a slide's number. Fallback repeats a shape for old programs.
    **rules(Role.SKIP, "fld Fallback oMath timing"),
    "p": Role.BLOCK,
    "br": LINE,
    "sp": _shape,
}


@attrs.frozen
class Pptx(Reader):
    """A PowerPoint presentation: the text of its slides in order, with tables and diagrams.

    Speaker's notes, comments, footers and slides that are not shown are left out. White, tiny and
    hidden text, and text beside the slide, is left out with a warning.
    """

    def read(self, source: Source) -> Iterator[Document]:
        package = Package(source, "PPTX")
        links = Links(package)

        @cache
        def load(path: str) -> tuple[Element, Links]:
            return parse_part(package.part(path)), Links(package, path)

        deck, own = load(links.by_kind.get("officeDocument", "ppt/presentation.xml"))
        pieces: list[Piece] = []
        skipped = 0
        for entry in deck.iterfind("{*}sldIdLst/{*}sldId"):
            # Its plain `id` is a number; the one in a namespace names the link.
            link = next((value for key, value in entry.items() if key.endswith("}id")), "")
            if link not in own.by_id:
                raise package.broken("one of its slides is missing")
            root = parse_part(package.part(own.by_id[link]))
            if root.get("show") in ("0", "false"):
                skipped += 1
                continue
            slide_links = Links(package, own.by_id[link])
            hidden = Slide.of(root, slide_links, deck, load).hidden()
            pieces += pieces_of(root, _RULES, hidden, only_in="t")
            for diagram in root.iter("{*}relIds"):
                if (path := slide_links.by_id.get(attribute(diagram, "dm"), "")) in package:
                    pieces += pieces_of(parse_part(package.part(path)), _RULES, {}, only_in="t")
        warning = f"{source.name}: slides that are set not to be shown are left out: {skipped}."
        facts = office_facts(package, links)
        yield document_of(source.name, pieces, facts, warnings=[warning] if skipped else [])
