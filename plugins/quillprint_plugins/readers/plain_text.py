"""Plain text."""

from collections.abc import Iterator

import attrs

from quillprint.documents import Document
from quillprint.reading.source import Reader, Source


@attrs.frozen
class PlainText(Reader):
    """Plain text in any usual encoding, and any file whose suffix no other reader claims."""

    def read(self, source: Source) -> Iterator[Document]:
        yield Document(source.name, source.text())
