"""Who sent each message of a chat or a mailbox, and picking one person's messages."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import attrs

from quillprint.documents import Document, FileInfo, Sender
from quillprint.errors import InputError

# A person's name or address, or several that are all theirs.
Author: TypeAlias = str | Sequence[str] | None

_LETTER = re.compile(r"[^\W\d_]")
_IN_MAILDIR = re.compile(r"(?:^|[/\\])(?:cur|new)[/\\][^/\\]+$")
_NO_WORDS = ": has no words of its sender's, only quoted or forwarded text, media or signs."
_NAMES_SHOWN = 20
# An address under more names than this relays other people's mail, as a mailing list does.
_MOST_NAMES_OF_AN_ADDRESS = 20


class WordlessMessageError(InputError):
    """A message without words of its sender's. Beside other texts it is only counted."""


def message(
    name: str,
    text: str,
    sender: Sender,
    file: FileInfo | None = None,
    warnings: tuple[str, ...] = (),
) -> Document | InputError:
    """Return one message as a document, or an error if its sender wrote no words."""
    if not _LETTER.search(text):
        return WordlessMessageError(name + _NO_WORDS)
    return Document(name, text, sender.label or None, warnings, file=file, sender=sender)


def author_of(document: Document, file: FileInfo, folder: str | None) -> str | None:
    """Return an e-mail's author: its author folder if it lies in one, or else its sender."""
    is_filed = document.id == file.name and not _IN_MAILDIR.search(file.name)
    return (folder if is_filed else None) or document.author


def gathered(found: Iterable[Document | InputError]) -> Iterator[Document | InputError]:
    """Yield what one call has read, with one name for each sender and wordless messages counted."""
    documents, wordless = [], []
    for item in found:
        if isinstance(item, Document):
            documents.append(item)
        elif isinstance(item, WordlessMessageError):
            wordless.append(str(item).removesuffix(_NO_WORDS))
        else:
            yield item
    if wordless and not documents:
        more = f" The same holds for {len(wordless) - 1:,} more." * (len(wordless) > 1)
        yield InputError(wordless[0] + _NO_WORDS + more, code="no-text", file=wordless[0])
    yield from _counting(wordless, _with_authors(documents))


def without_wordless(documents: Sequence[Document]) -> list[Document]:
    """Leave out a table's rows without words, such as a lone emoji, and count them in a warning."""
    kept, wordless = [], []
    for document in documents:
        if _is_record(document) and not _LETTER.search(document.text):
            wordless.append(document.id)
        else:
            kept.append(document)
    return _counting(wordless, kept) if kept else list(documents)


def of_one_author(
    documents: Sequence[Document], author: Author, role: str = "known"
) -> list[Document]:
    """Return the documents that count as one person's: all of them, or those of `author`.

    Several senders, or a table with several authors, are refused unless `author` picks one by
    name or address. Several names may be given for one person. Files that name no author of their
    own, such as a letter beside a chat, are kept.
    """
    people = _people(document.sender for document in documents if document.sender)
    named = {
        place: (people[document.sender] if document.sender else document.author) or ""
        for place, document in enumerate(documents)
        if document.sender or (_is_record(document) and document.author)
    }
    if not author:
        # Folders and file names may stand for years or subjects, so each table is judged alone.
        # Questioned mail may well come from one person under several names.
        groups: defaultdict[str, set[str]] = defaultdict(set)
        for place, name in named.items():
            file, is_pooled = documents[place].file, documents[place].sender and role == "known"
            groups[file.name if file and not is_pooled else ""].add(name)
        if any(len(names - {""}) > 1 for names in groups.values()):
            option = "author" if role == "known" else f"{role}_author"
            raise InputError(
                f"{role}: these texts are by several authors: {_listed(named.values())}. "
                f"Pick one with `{option}=NAME`, and give each name where one person has several.",
                code="which-author",
            )
        return list(documents)
    named = named or {place: document.author or "" for place, document in enumerate(documents)}
    picked: set[int] = set()
    for wanted in [author] if isinstance(author, str) else author:
        if not (places := _places_of(wanted, named, documents)):
            raise InputError(
                f'{role}: no text is by "{wanted}". '
                f"The authors are: {_listed(named.values()) or 'not named in these files'}.",
                code="which-author",
            )
        picked |= places
    kept = [one for place, one in enumerate(documents) if place in picked or place not in named]
    # An unpacked export holds the files that anybody sent.
    if unnamed := [one.id for place, one in enumerate(documents) if place not in named]:
        kept[0] = _warned(
            kept[0],
            f"Texts that name no author were taken for {named[min(picked)]}'s too: "
            f"{len(unnamed):,}, such as {unnamed[0]}.",
        )
    return kept


def filed_under(author: str, documents: list[Document], role: str) -> list[Document]:
    """Return the documents given under an author's name; of several senders, only theirs."""
    people = _people(document.sender for document in documents if document.sender)
    is_mixed = len(set(people.values()) - {""}) > 1
    return of_one_author(documents, author, role) if is_mixed else documents


def _places_of(wanted: str, named: dict[int, str], documents: Sequence[Document]) -> set[int]:
    """Find the messages of a person. An exact name wins, as "ann" and "Ann" may be two people."""
    if exact := {place for place, name in named.items() if name == wanted}:
        return exact
    key = _key(wanted)
    names = {name for name in set(named.values()) if _key(name) == key}
    senders = {document.sender for document in documents if document.sender}
    senders = {s for s in senders if s.address == wanted.lower() or _key(s.name) == key}
    return {p for p, name in named.items() if name in names or documents[p].sender in senders}


def _is_record(document: Document) -> bool:
    return document.file is not None and document.id != document.file.name


def _listed(names: Iterable[str]) -> str:
    counts = Counter(name for name in names if name)
    shown = ", ".join(f'"{name}" ({count:,})' for name, count in counts.most_common(_NAMES_SHOWN))
    return shown + f" and {len(counts) - _NAMES_SHOWN:,} more" * (len(counts) > _NAMES_SHOWN)


def _counting(wordless: Sequence[str], documents: list[Document]) -> list[Document]:
    """Warn of wordless messages on each author's first document, so `--author` keeps it."""
    if not wordless:
        return documents
    warning = (
        f"Messages without words of their sender's were left out: {len(wordless):,}, "
        f"such as {wordless[0]}."
    )
    firsts = {document.author: place for place, document in reversed(list(enumerate(documents)))}
    for place in firsts.values():
        documents[place] = _warned(documents[place], warning)
    return documents


def _warned(document: Document, warning: str) -> Document:
    return attrs.evolve(document, warnings=(*document.warnings, warning))


def _with_authors(documents: list[Document]) -> list[Document]:
    """Give each message its author. A folder names it only if one person sent all its mail."""
    people = _people(document.sender for document in documents if document.sender)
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
            documents[place] = _warned(
                documents[place],
                f'"{person}" is taken to be one person, who writes from {len(several)} addresses, '
                f"such as {several[0]} and {several[1]}.",
            )
    return documents


def _people(senders: Iterable[Sender]) -> dict[Sender, str]:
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
            name = spellings.setdefault(_key(name), name)
        people[sender] = name
    return people


def _key(name: str) -> str:
    """Return a form of a name that is the same for "Lee, Ann" and "ann lee"."""
    words = unicodedata.normalize("NFKC", name).casefold().replace(",", " ").split()
    return " ".join(sorted(word.rstrip(".") for word in words))


def _shortens(name: str, fuller: str) -> bool:
    """Whether each word of the name begins a word of the other, as "A. Lee" does "Ann Lee"."""
    words = _key(fuller).split()
    return all(any(word.startswith(part) for word in words) for part in _key(name).split())
