"""E-mail messages (RFC 5322 and MIME)."""

import codecs
import email.errors
import email.header
import email.utils
import re
from collections.abc import Iterator
from email.message import Message
from functools import lru_cache
from typing import NamedTuple

import attrs
import webencodings

from quillprint import Document, InputError
from quillprint.reading.source import FileInfo, Reader, Sender, Source, message
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.markup import Element, Role, Rule
from quillprint_plugins.readers.extraction.paragraphs import PARAGRAPH
from quillprint_plugins.readers.messages.replies import OWN_LINE, own_words
from quillprint_plugins.readers.web.html import RULES, parse_html, visible_text

# How mail programs mark quoted mail and signatures in HTML, by class or id.
_NOT_THE_SENDERS = re.compile(
    r"gmail_attr|gmail_signature|yahoo_quoted|moz-cite-prefix|moz-signature|moz-forward-container"
    r"|protonmail_quote|\bSignature\b"
)
_QUOTATION = f"{PARAGRAPH}>{PARAGRAPH}"
# What Outlook and Gmail write into the plain text for a picture or behind a link.
_PLACEHOLDER = re.compile(
    r"\[(?:cid:|image: )[^\]\n]{1,200}\]|<(?<=\w<)(?:mailto:|https?://)[^<>\s]{1,2000}>"
)
# Python's parser gives up on malformed headers and deep nesting with these.
_MALFORMED = (email.errors.MessageError, RecursionError, ValueError, LookupError, TypeError)
# Programs write these labels when they do not know the encoding.
_NO_CHARSET = ("", "us-ascii", "unknown-8bit", "x-unknown", "unknown", "default")
# RFC 5322's limit on a line. Only lists of recipients are longer, and those are not read.
_MOST_HEADER = 998


class Body(NamedTuple):
    """The text of one part of a letter, and the passages in it that a person cannot see."""

    text: str
    hidden: tuple[str, ...] = ()


@attrs.frozen
class Email(Reader):
    """An e-mail: what its sender wrote, without quoted or forwarded mail and the signature."""

    def read(self, source: Source) -> Iterator[Document | InputError]:
        limits.check_size(source, limits.MOST_EMAIL_BYTES, "an e-mail")
        yield read_mail(as_sent(source))


def as_sent(source: Source) -> Source:
    """Undo what an editor does to mail: UTF-16, a byte order mark, or lines that end in CR."""
    if source.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        source = Source(source.name, source.text().encode(errors="replace"), "utf-8")
    data = source.data.removeprefix(codecs.BOM_UTF8).lstrip()
    return attrs.evolve(source, data=data if b"\n" in data else data.replace(b"\r", b"\n"))


def read_mail(source: Source) -> Document | InputError:
    """One message as a document by its sender, or the reason why it gives none."""
    try:
        limits.check_size(source, limits.MOST_EMAIL_BYTES, "an e-mail")
        # The newer policies parse headers many times as slowly, which tells in a mailbox.
        mail = email.message_from_bytes(source.data)
        if not any(header in mail for header in ("From", "Date", "Content-Type")):
            raise InputError(f"{source.name}: not an e-mail: it has no From or Date header.")
        if mail.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
            raise InputError(f"{source.name}: this e-mail is encrypted. Save it decrypted.")
        if mail.get_content_type() == "multipart/report":
            return message(source.name, "", Sender(""))  # A server wrote it, and no person.
        headers = {name.lower(): value for name, value in reversed(list(mail.raw_items()))}
        charset = source.encoding or next(filter(None, mail.get_charsets()), "")
        sender, subject, agent, mailer = (
            header_text(headers.get(name, ""), charset)
            for name in ("from", "subject", "user-agent", "x-mailer")
        )
        bodies = _bodies(mail)
        return letter(
            source.name,
            [_body(source, part) for part in bodies],
            subject,
            FileInfo(
                author=sender or None, created=_date(headers), program=agent or mailer or None
            ),
            [header_text(name, charset) for name in _attachments(mail, bodies)],
        )
    except InputError as error:
        return error
    except _MALFORMED:
        return InputError(f"{source.name}: this e-mail's headers are damaged.")


def letter(
    name: str, bodies: list[Body], subject: str, file: FileInfo, attachments: list[str]
) -> Document | InputError:
    """Return the sender's own part of the bodies. `file.author` is the From header's text."""
    text = own_words(_PLACEHOLDER.sub("", "\n".join(body.text for body in bodies)), subject)
    warnings = tuple(f"{name}: the attachment {each} was not read." for each in attachments)
    found = message(name, text, _sender(file.author or ""), file, warnings)
    hidden = tuple(passage for body in bodies for passage in body.hidden)
    return attrs.evolve(found, hidden=hidden) if hidden and isinstance(found, Document) else found


@lru_cache(maxsize=10_000)
def _sender(header: str) -> Sender:
    """Parse a From header. Unlike `parseaddr`, it accepts a bare comma and a missing address."""
    if found := re.match(r"([^<]*)<([^<>]*)>", header):
        name, address = found.groups()
    elif found := re.match(r"(\S+(?:@| at )\S+)(?: \((.*)\))?$", header):
        # List archives spell out the @.
        name, address = found[2] or "", found[1].replace(" at ", "@")
    else:
        name, address = header, ""
    name, address = name.replace('\\"', "").strip("\"' "), address.strip().lower()
    return Sender("" if name.lower() == address else name, address)


def _date(headers: dict[str, str]) -> str | None:
    try:
        return email.utils.parsedate_to_datetime(headers.get("date", "")).isoformat()
    except (ValueError, OverflowError):
        return None


def header_text(header: str, charset: str = "") -> str:
    """Decode a header's raw bytes and encoded words, tolerating damage."""
    header = header[:_MOST_HEADER]
    try:
        if not header.isascii():
            data = header.encode(errors="surrogateescape")
            is_utf8 = "\ufffd" not in data.decode(errors="replace")
            header = _decoded(Source("", data), "utf-8" if is_utf8 else charset)
        if "=?" in header:
            header = "".join(
                _decoded(Source("", piece), label or "raw-unicode-escape")
                if isinstance(piece, bytes)
                else piece
                for piece, label in email.header.decode_header(header)
            )
    except (InputError, *_MALFORMED):
        pass
    return " ".join(header.encode(errors="replace").decode().split())


def _bodies(part: Message) -> list[Message]:
    """The parts that a mail program shows as the letter, in plain text where there is a choice."""
    if part.get_content_disposition() == "attachment":
        return []
    if part.get_content_maintype() != "multipart":
        return [part] if part.get_content_type() in ("text/plain", "text/html") else []
    if not part.is_multipart():
        raise email.errors.BoundaryError
    parts = (inner for inner in part.get_payload() if isinstance(inner, Message))
    # A text file may be sent inline too, and is then known by its name.
    found = [_bodies(inner) for inner in parts if not inner.get_filename()]
    if part.get_content_subtype() == "alternative":
        filled = (one for one in found if any(str(body.get_payload()).strip() for body in one))
        return min(filled, key=lambda one: one[0].get_content_subtype() == "html", default=[])
    # Apple Mail parts the text wherever a picture or a file stands in it.
    shown = found if part.get_content_subtype() == "mixed" else found[:1]
    return [body for bodies in shown for body in bodies]


def _attachments(mail: Message, bodies: list[Message]) -> Iterator[str]:
    """Name the files sent, also those sent inline, but not the pictures in the letter."""
    read = set(bodies)
    for part in mail.walk():
        is_attached = part.get_content_disposition() == "attachment"
        is_shown = part in read or (part.get_content_maintype() == "image" and not is_attached)
        if not is_shown and (name := part.get_filename()):
            yield name


def _decoded(source: Source, label: str) -> str:
    """Read a charset's label as mail programs do, by the WHATWG Encoding Standard."""
    if source.encoding or label in _NO_CHARSET:
        is_ascii = source.data.isascii() and b"\x1b$" not in source.data  # ISO-2022's shift
        return source.data.decode() if is_ascii else source.text()
    known = webencodings.lookup(label)
    if not known or known.name in ("replacement", "x-user-defined"):
        return attrs.evolve(source, encoding=label).text()
    # The standard decodes GBK as GB18030, which the library does not.
    encoding = "gb18030" if known.name == "gbk" else known.codec_info.name
    try:
        return source.data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError:
        return source.text()  # The label is wrong, as where an editor saved the file anew.


def _body(source: Source, body: Message) -> Body:
    data = body.get_payload(decode=True)
    part = attrs.evolve(source, data=data if isinstance(data, bytes) else b"")
    text = _decoded(part, body.get_content_charset(""))
    if body.get_content_subtype() == "html":
        return html_body(source.name, text)
    if str(body.get_param("format")).lower() == "flowed":
        text = _unwrap(text, delete_space=str(body.get_param("delsp")).lower() == "yes")
    return Body(text)


def html_body(name: str, html: str) -> Body:
    """Read a letter in HTML, with a ">" in place of each block quote."""
    rules: dict[str, Rule] = {**RULES, "blockquote": _QUOTATION, "div": _division}
    return Body(*visible_text(name, parse_html(name, html), rules))


def _division(division: Element) -> Role:
    marks = f"{division.get('class', '')} {division.get('id', '')}"
    # Gmail keeps answers beside the block quotes of a reply; a forward has none, or a rule.
    heading = division.findtext("div[@class='gmail_attr']", "")
    forwarded = "gmail_quote" in marks.split() and (
        division.find("blockquote") is None or heading.startswith("---")
    )
    return Role.SKIP if forwarded or _NOT_THE_SENDERS.search(marks) else Role.BLOCK


def _unwrap(text: str, *, delete_space: bool) -> str:
    """Undo format=flowed (RFC 3676), where a line that ends in a space goes on in the next."""
    pieces = []
    is_open = False
    for line in text.splitlines():
        if line.startswith(">") or line == "-- ":
            pieces.append("\n" * is_open + line + "\n")
            is_open = False
            continue
        # A space is stuffed before a line of the sender's that starts like a quotation.
        own = line.removeprefix(" ")
        if not is_open and own.startswith(">"):
            own = OWN_LINE + own
        is_open = own.endswith(" ")
        pieces.append(own[: -1 if delete_space else None] if is_open else own + "\n")
    return "".join(pieces)
