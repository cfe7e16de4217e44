"""Outlook's .msg files (MS-OXMSG)."""

import io
from collections.abc import Iterator

import attrs
import oxmsg

from quillprint import Document, InputError
from quillprint.reading.source import FileInfo, Packed, Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.magic_numbers import COMPOUND_FILE
from quillprint_plugins.readers.messages.email import Body, header_text, html_body, letter


@attrs.frozen
class Outlook(Reader):
    """An e-mail saved by Outlook: what its sender wrote, as for any other e-mail."""

    def read(self, source: Source) -> Iterator[Document | Packed | InputError]:
        limits.check_size(source, limits.MOST_EMAIL_BYTES, "an e-mail")
        if not source.data.startswith(COMPOUND_FILE):  # Other programs use the suffix for text.
            yield Packed(source, suffix="txt")
            return
        try:
            mail = oxmsg.Message.load(io.BytesIO(source.data))
            plain = (mail.body or "").replace("\0", "")
            html = None if plain.strip() else mail.html_body
            sender, subject, date = mail.sender or "", mail.subject.rstrip("\0"), mail.sent_date
            attachments = [
                header_text(each.file_name or "").rstrip("\0") for each in mail.attachments
            ]
            has_body = mail.body is not None or html is not None
        # The library has no errors of its own, and lets through whatever damage causes.
        except Exception as error:
            raise InputError(f"{source.name}: not a readable Outlook message.") from error
        if not has_body:
            raise InputError(
                f"{source.name}: this message is encrypted, or has neither plain text nor HTML. "
                "Save it from Outlook as text."
            )
        file = FileInfo(
            author=header_text(str(sender).replace("\0", "")) or None,
            created=date.isoformat() if date else None,
        )
        body = html_body(source.name, html) if html else Body(plain)
        yield letter(source.name, [body], subject, file, list(filter(None, attachments)))
