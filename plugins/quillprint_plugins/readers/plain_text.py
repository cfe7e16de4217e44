"""Plain text, and files that have no telling suffix."""

from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Packed, Reader, Source

_SIGNATURES = (b"%PDF-", b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@attrs.frozen
class PlainText(Reader):
    """Plain text in any usual encoding, and any file whose suffix no other reader claims.

    A PDF, RTF, DOCX, ODT, EPUB or ZIP file under another name is known by its first bytes.
    """

    def read(self, source: Source) -> Iterator[Document | Packed | InputError]:
        if source.data.startswith(_SIGNATURES):
            from quillprint_plugins.readers.signatures import reader_for

            yield from reader_for(source).read(source)
        else:
            yield Document(source.name, source.text())
