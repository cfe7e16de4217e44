"""Mailboxes in the mbox format (RFC 4155), as Thunderbird, Apple Mail and Gmail export them."""

import re
from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.messages.email import as_sent, read_mail

# Not every program escapes a letter's own "From ", so a date or headers must follow it.
_SEPARATOR = re.compile(
    rb"\nFrom (?:[^\n]{0,200} (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) \w{3} +\d\d? \d\d:\d\d[^\n]{0,40}\n"
    rb"(?=[!-9;-~]+:)"
    rb"|[^\n]*+\n(?=(?:(?:[!-9;-~]++:|[ \t])[^\n]*+\n){0,500}?(?i:from:[^\n]*@|message-id:)))"
)


@attrs.frozen
class Mailbox(Reader):
    """A mailbox in the mbox format: a document for each e-mail, whose author is its sender."""

    def read(self, source: Source) -> Iterator[Document | InputError]:
        limits.check_size(source, limits.MOST_MAILBOX_BYTES, "a mailbox")
        source = as_sent(source)
        start = number = 0
        # Python's own mailbox module reads only from a path, and an archive's files have none.
        for number, separator in enumerate(_SEPARATOR.finditer(source.data), 1):
            yield _message(f"{source.name}#{number}", source, start, separator.start())
            start = separator.end()
        name = f"{source.name}#{number + 1}" if number else source.name
        yield _message(name, source, start, len(source.data))


def _message(name: str, mailbox: Source, start: int, end: int) -> Document | InputError:
    """Read one message, so that a warning about its encoding applies to it alone."""
    source = Source(name, mailbox.data[start:end], mailbox.encoding)
    found = read_mail(source)
    if source.warnings and isinstance(found, Document):
        return attrs.evolve(found, warnings=(*source.warnings, *found.warnings))
    return found
