"""Plain text, and files that have no telling suffix."""

import re
from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.names import suffix_of
from quillprint.reading.source import Packed, Reader, Source

_SIGNATURES = (b"%PDF-", b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Web applications export a page under the name .doc.
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html\b|\?xml )", re.IGNORECASE)
# Formats that decode as text, though much of that text is not the author's.
_NOT_PLAIN = {
    **dict.fromkeys(["mht", "mhtml"], "a web archive. Save it as HTML"),
    "mbox": "a whole mailbox. Export its messages as .eml",
    "tex": "LaTeX. Give the PDF",
    "ipynb": "a notebook. Export it as Markdown",
    "gdoc": "only a link to a Google document. Download that as DOCX",
}


@attrs.frozen
class PlainText(Reader):
    """Plain text in any usual encoding, and any file whose suffix no other reader claims.

    A PDF, RTF, DOCX, ODT, EPUB, ZIP, HTML or XML file under another name is known by its start.
    """

    def read(self, source: Source) -> Iterator[Document | Packed | InputError]:
        suffix = suffix_of(source.name)
        if suffix in _NOT_PLAIN:
            raise InputError(
                f"{source.name}: this is {_NOT_PLAIN[suffix]}, or rename it to .txt to count its "
                "markup as words."
            )
        if source.data.startswith(_SIGNATURES) or (suffix != "txt" and _MARKUP.match(source.data)):
            from quillprint_plugins.readers.file_types import reader_for

            yield from reader_for(source).read(source)
        else:
            yield Document(source.name, source.text())
