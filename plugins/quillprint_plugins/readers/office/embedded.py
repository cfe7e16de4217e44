"""The files that web applications put into a DOCX whole, for Word to convert (`altChunk`)."""

import email

from quillprint import Document, InputError
from quillprint.reading.source import Source, suffix_of
from quillprint_plugins.readers.office.rtf import Rtf
from quillprint_plugins.readers.web.html import Html


def embedded_document(path: str, part: Source) -> Document:
    """Read a part that is RTF, HTML, a web archive or plain text."""
    start = part.data[:1000].lstrip(b"\xef\xbb\xbf \t\r\n")
    if start.startswith(b"{\\rtf"):
        return next(Rtf().read(part))
    if suffix_of(path) in ("mht", "mhtml") or start.lower().startswith(b"mime-version:"):
        return next(Html().read(_page_of_archive(part)))
    if suffix_of(path) in ("html", "htm", "xhtml") or start.startswith(b"<"):
        return next(Html().read(part))
    return Document(part.name, "\n\n".join(part.text().splitlines()))


def _page_of_archive(archive: Source) -> Source:
    try:
        parts = list(email.message_from_bytes(archive.data).walk())
    except RecursionError:
        parts = []
    for part in parts:
        data = part.get_payload(decode=True) if part.get_content_type() == "text/html" else None
        if isinstance(data, bytes):
            return Source(archive.name, data)
    raise InputError(f"{archive.name}: this web archive holds no page.")
