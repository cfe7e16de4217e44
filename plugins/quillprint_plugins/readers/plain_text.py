"""Plain text, and files that have no telling suffix."""

import re
from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Packed, Reader, Source, suffix_of
from quillprint_plugins.readers.magic_numbers import COMPOUND_FILE, GZIP, ZIP

_SIGNATURES = (b"%PDF-", b"{\\rtf", ZIP, COMPOUND_FILE, GZIP)
# Web applications export a page under the name .doc.
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html\b|\?xml )", re.IGNORECASE)
# The headers of an e-mail, after the line with which a mailbox starts each one.
_HEADERS = re.compile(
    rb"(?P<envelope>From [^\r\n]*+[\r\n]++)?(?:[!-9;-~]++:[^\r\n]*+(?:\r\n?|\n)"
    rb"(?:[ \t][^\r\n]*+(?:\r\n?|\n))*+)++"
)
_TECHNICAL_HEADERS = (b"\nmessage-id:", b"\nmime-version:", b"\nreturn-path:", b"\ncontent-type:")
_MOST_HEADER_BYTES = 100_000
# A chat has a time of day near its start; most texts are spared a closer look.
_TIME, _MOST_BEFORE_A_CHAT = re.compile(r"\d(?:[:.]|\sh\s)\d\d"), 5000
# Formats that decode as text, though much of that text is not the author's.
_NOT_PLAIN = {
    **dict.fromkeys(["mht", "mhtml"], "a web archive. Save it as HTML"),
    "msf": "Thunderbird's index of a mailbox. Give the file of the same name without .msf",
    "ipynb": "a notebook. Export it as Markdown",
    "gdoc": "only a link to a Google document. Download that as DOCX",
}


@attrs.frozen
class PlainText(Reader):
    """Plain text in any usual encoding, and any file whose suffix no other reader claims.

    A PDF, RTF, DOCX, ODT, EPUB, ZIP, gzip, HTML, XML or subtitle file under another name is known
    by its start. So are e-mails, mailboxes and WhatsApp chats, which give a document for each
    message.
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
        elif _is_mail(source.data, suffix):
            from quillprint_plugins.readers.messages.mailbox import Mailbox

            yield from Mailbox().read(source)
        else:
            yield from _text_or_chat(source)


def _is_mail(data: bytes, suffix: str) -> bool:
    """A typed memo has From and To lines too, so a .txt file needs a mail program's header."""
    start = data[:_MOST_HEADER_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n")
    if not (found := _HEADERS.match(start)):
        return False
    headers = b"\n" + found[0].lower().replace(b"\r", b"\n")
    if found["envelope"] or any(name in headers for name in _TECHNICAL_HEADERS):
        return b"\nfrom:" in headers
    return suffix != "txt" and re.search(rb"\nfrom:.*@", headers) is not None


def _text_or_chat(source: Source) -> Iterator[Document | InputError]:
    text = source.text()
    if _TIME.search(text, 0, _MOST_BEFORE_A_CHAT):
        from quillprint_plugins.readers import subtitles
        from quillprint_plugins.readers.messages import whatsapp

        if subtitles.is_subtitles(text[:_MOST_BEFORE_A_CHAT]):
            yield from subtitles.Subtitles().read(source)
            return
        if whatsapp.is_chat(source.name, text):
            yield from whatsapp.read_chat(source, text)
            return
    yield Document(source.name, text)
