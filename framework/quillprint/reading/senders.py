"""Who sent each message of a chat or a mailbox, with one name for each person."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import attrs

from quillprint.documents import Document, FileInfo, Sender
from quillprint.errors import InputError

LETTER = re.compile(r"[^\W\d_]")
_IN_MAILDIR = re.compile(r"(?:^|[/\\])(?:cur|new)[/\\][^/\\]+$")
_NO_WORDS = ": has no words of its sender's, only quoted or forwarded text, media or signs."
# An address under more names than this relays other people's mail, as a mailing list does.
_MOST_NAMES_OF_AN_ADDRESS = 20
# More would bury the cause.
_MOST_WARNINGS_IN_AN_ERROR = 5


class WordlessMessageError(InputError):
    """A message without words of its sender's. Beside other texts it is only counted.

    Its warnings, as of an attachment that was not read, follow the cause in its own message.
    """


def message(
    name: str,
    text: str,
    sender: Sender,
    file: FileInfo | None = None,
    warnings: tuple[str, ...] = (),
) -> Document | InputError:
    """Return one message as a document, or an error if its sender wrote no words."""
    if not LETTER.search(text):
        return WordlessMessageError(" ".join((name + _NO_WORDS, *warnings)))
    return Document(name, text, sender.label or None, warnings, file=file, sender=sender)


def author_of(document: Document, file: FileInfo, folder: str | None) -> str | None:
    """Return an e-mail's author: its author folder if it lies in one, or else its sender."""
    is_filed = document.id == file.name and not _IN_MAILDIR.search(file.name)
    return (folder if is_filed else None) or document.author


def gathered(found: Iterable[Document | InputError]) -> Iterator[Document | InputError]:
    """Yield what one call has read, with one name for each sender and wordless messages counted."""
    documents, wordless, warnings = [], [], []
    for item in found:
        if isinstance(item, Document):
            documents.append(item)
        elif isinstance(item, WordlessMessageError):
            name, _, warning = str(item).partition(_NO_WORDS)
            wordless.append(name)
            warnings += [warning.strip()] if warning else []
        else:
            yield item
    if wordless and not documents:
        more = f" The same holds for {len(wordless) - 1:,} more." * (len(wordless) > 1)
        cause = " ".join((wordless[0] + _NO_WORDS + more, *warnings[:_MOST_WARNINGS_IN_AN_ERROR]))
        yield InputError(cause, code="no-text", file=wordless[0])
    elif warnings:
        documents[0] = attrs.evolve(documents[0], warnings=(*documents[0].warnings, *warnings))
    yield from counting_wordless(wordless, _with_authors(documents))


def counting_wordless(wordless: Sequence[str], documents: list[Document]) -> list[Document]:
    """Warn of wordless messages on each author's first document, so `--author` keeps it."""
    if not wordless:
        return documents
    warning = (
        f"Messages without words of their sender's were left out: {len(wordless):,}, "
        f"such as {wordless[0]}."
    )
    firsts = {document.author: place for place, document in reversed(list(enumerate(documents)))}
    for place in firsts.values():
        documents[place] = with_warning(documents[place], warning)
    return documents


def with_warning(document: Document, warning: str) -> Document:
    return attrs.evolve(document, warnings=(*document.warnings, warning))


def _with_authors(documents: list[Document]) -> list[Document]:
    """Give each message its author. A folder names it only if one person sent all its mail."""
    people = names_of(document.sender for document in documents if document.sender)
    addresses: defaultdict[str, set[str]] = defaultdict(set)
    for sender, person in people.items():
        addresses[person].update([sender.address] if sender.address else [])
    filed: defaultdict[str | None, set[str]] = defaultdict(set)
    for document in documents:
        if document.sender and document.sender.label and document.author != document.sender.label:
            filed[document.author].add(people[document.sender])
    for place, document in enumerate(documents):
        if not document.sender or not (person := people[document.sender]):
            continue
        is_filed = document.author != document.sender.label and len(filed[document.author]) == 1
        if not is_filed and document.author != person:
            documents[place] = attrs.evolve(document, author=person)
        if len(several := sorted(addresses.pop(person, ()))) > 1:
            documents[place] = with_warning(
                documents[place],
                f'"{person}" is taken to be one person, who writes from {len(several)} addresses, '
                f"such as {several[0]} and {several[1]}.",
            )
    return documents


def names_of(senders: Iterable[Sender]) -> dict[Sender, str]:
    """Map each sender to one name: the fullest that goes with their address, in one spelling."""
    distinct = sorted(set(senders), key=lambda sender: (-len(sender.name), sender.name))
    names: defaultdict[str, list[str]] = defaultdict(list)
    for sender in distinct:
        if sender.name:
            names[sender.address].append(sender.name)
    spellings: dict[str, str] = {}
    people = {}
    for sender in distinct:
        name = sender.label
        if "@" in sender.address:
            known = names[sender.address][: _MOST_NAMES_OF_AN_ADDRESS + 1]
            fuller = [other for other in known if _shortens(sender.name, other)]
            # "Ann" could be either of "Ann Lee" and "Ann Roe".
            if 0 < len(fuller) <= _MOST_NAMES_OF_AN_ADDRESS and all(
                _shortens(other, fuller[0]) for other in fuller
            ):
                name = fuller[0]
            name = spellings.setdefault(name_key(name), name)
        people[sender] = name
    return people


def name_key(name: str) -> str:
    """Return a form of a name that is the same for "Lee, Ann" and "ann lee"."""
    words = unicodedata.normalize("NFKC", name).casefold().replace(",", " ").split()
    return " ".join(sorted(word.rstrip(".") for word in words))


def _shortens(name: str, fuller: str) -> bool:
    """Whether each word of the name begins a word of the other, as "A. Lee" does "Ann Lee"."""
    words = name_key(fuller).split()
    return all(any(word.startswith(part) for word in words) for part in name_key(name).split())
