"""OpenDocument text, as LibreOffice saves it: packed (.odt) or flat (.fodt)."""

from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers.markup import (
    Element,
    Role,
    Rule,
    marked_text,
    parse_part,
    rules,
)
from quillprint_plugins.readers.package import Package
from quillprint_plugins.readers.paragraphs import LINE, lay_out

_RULES: dict[str, Rule] = {
    **rules(Role.BLOCK, "p h"),
    # Deleted text is kept in tracked-changes; title and desc describe a picture.
    **rules(
        Role.SKIP,
        """tracked-changes annotation note table-of-content alphabetical-index ruby-text number
        binary-data object title desc forms hidden-text script""",
    ),
    **rules(" ", "s tab"),
    **rules(Role.FLOAT, "text-box custom-shape"),
    "line-break": LINE,
}
_MANIFEST = "META-INF/manifest.xml"


def opendocument_text(name: str, root: Element) -> str:
    """The body of a parsed content.xml or flat document."""
    body = root.find("{*}body/{*}text")
    if body is None:
        raise InputError(f"{name}: this OpenDocument file is not a text document.")
    return lay_out(marked_text(body, _RULES), collapse=True)


@attrs.frozen
class Odt(Reader):
    """A LibreOffice document: the body as it now reads, with its tables and text boxes.

    Tracked changes count as accepted. Comments, notes, headers, footers and the table of contents
    are left out.
    """

    def read(self, source: Source) -> Iterator[Document]:
        package = Package(source, "ODT")
        if _MANIFEST in package and b"encryption-data" in package.part(_MANIFEST).data:
            raise InputError(f"{source.name}: locked with a password. Save it without one.")
        root = parse_part(package.part("content.xml"))
        yield Document(source.name, opendocument_text(source.name, root))
