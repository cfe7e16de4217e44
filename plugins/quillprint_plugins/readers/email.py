"""E-mail messages (RFC 5322 and MIME)."""

import email.errors
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage, MIMEPart

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.html import RULES, html_text, parse_html
from quillprint_plugins.readers.markup import Element, Role
from quillprint_plugins.readers.paragraphs import PARAGRAPH
from quillprint_plugins.readers.replies import own_words

# How mail programs mark quoted mail and signatures in HTML, by class or id.
_NOT_THE_SENDERS = re.compile(
    r"gmail_attr|gmail_signature|yahoo_quoted|moz-cite-prefix|moz-signature|moz-forward-container"
    r"|protonmail_quote|\bSignature\b"
)
_QUOTATION = f"{PARAGRAPH}>{PARAGRAPH}"
# Python's parser gives up on malformed headers and deep nesting with these.
_MALFORMED = (email.errors.MessageError, RecursionError, ValueError, IndexError, AttributeError)


@attrs.frozen
class Email(Reader):
    """An e-mail: what its sender wrote, without quoted or forwarded mail and the signature."""

    def read(self, source: Source) -> Iterator[Document]:
        limits.check_size(source, limits.MOST_EMAIL_BYTES, "an e-mail")
        try:
            data = source.data.removeprefix(b"\xef\xbb\xbf").lstrip()
            message = email.message_from_bytes(data, EmailMessage, policy=email.policy.default)
            if not any(header in message for header in ("From", "Date", "Content-Type")):
                raise InputError(f"{source.name}: not an e-mail: it has no From or Date header.")
            if not (bodies := _bodies(message)):
                raise InputError(f"{source.name}: this e-mail has no text, or it is encrypted.")
            text = "\n".join(_body_text(source, body) for body in bodies)
            attached = [part.get_filename() for part in message.walk() if part.is_attachment()]
        except InputError:
            raise
        except _MALFORMED as error:
            raise InputError(f"{source.name}: this e-mail's headers are damaged.") from error
        if text.strip() and not (text := own_words(text)):
            raise InputError(f"{source.name}: this e-mail holds only quoted or forwarded text.")
        warnings = tuple(
            f"{source.name}: the attachment {name} was not read." for name in attached if name
        )
        yield Document(source.name, text, warnings=warnings)


def _bodies(message: MIMEPart) -> list[MIMEPart]:
    """Apple Mail parts the text wherever a picture or a file stands in it."""
    if message.get_content_type() == "multipart/mixed" and not message.is_attachment():
        # A text file may be sent inline too, and is then known by its name.
        parts = [part for part in message.iter_parts() if not part.get_filename()]
        return [body for part in parts for body in _bodies(part)]
    body = message.get_body(("plain", "html"))
    return [] if body is None else [body]


def _body_text(source: Source, body: MIMEPart) -> str:
    data = body.get_payload(decode=True)
    charset = source.encoding or body.get_content_charset()
    # These two labels are what programs write when they do not know; gb2312 is used for GBK.
    labels = {"us-ascii": None, "unknown-8bit": None, "gb2312": "gb18030", "iso-8859-1": "cp1252"}
    encoding = labels.get(charset or "", charset)
    text = Source(source.name, data if isinstance(data, bytes) else b"", encoding).text()
    if body.get_content_subtype() == "html":
        page = parse_html(source.name, text)
        return html_text(page, RULES | {"blockquote": _QUOTATION, "div": _division})
    if str(body.get_param("format")).lower() == "flowed":
        return _unwrap(text, delete_space=str(body.get_param("delsp")).lower() == "yes")
    return text


def _division(division: Element) -> Role:
    marks = f"{division.get('class', '')} {division.get('id', '')}"
    # Gmail keeps answers beside the block quotes of a reply; a forwarded message has none.
    forwarded = "gmail_quote" in marks.split() and division.find("blockquote") is None
    return Role.SKIP if forwarded or _NOT_THE_SENDERS.search(marks) else Role.BLOCK


def _unwrap(text: str, *, delete_space: bool) -> str:
    """Undo format=flowed (RFC 3676), where a line that ends in a space goes on in the next."""
    pieces = []
    for line in text.splitlines():
        if line.startswith(">"):
            pieces.append(f"\n{line}\n")
        elif line.endswith(" ") and line != "-- ":
            pieces.append(line.removeprefix(" ")[: -1 if delete_space else None])
        else:
            pieces.append(line.removeprefix(" ") + "\n")
    return "".join(pieces)
