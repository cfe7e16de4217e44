"""Picking one person's texts from a chat, a mailbox or a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.senders import LETTER, counting_wordless, name_key, names_of, with_warning

# A person's name or address, or several that are all theirs.
Author: TypeAlias = str | Sequence[str] | None
_NAMES_SHOWN = 20


def without_wordless(documents: Sequence[Document]) -> list[Document]:
    """Leave out a table's rows without words, such as a lone emoji, and count them in a warning."""
    kept, wordless = [], []
    for document in documents:
        if _is_record(document) and not LETTER.search(document.text):
            wordless.append(document.id)
        else:
            kept.append(document)
    return counting_wordless(wordless, kept) if kept else list(documents)


def of_one_author(
    documents: Sequence[Document], author: Author, role: str = "known"
) -> list[Document]:
    """Return the documents that count as one person's: all of them, or those of `author`.

    Several senders, or a table with several authors, are refused unless `author` picks one by
    name or address. Several names may be given for one person. Files that name no author of their
    own, such as a letter beside a chat, are kept.
    """
    people = names_of(document.sender for document in documents if document.sender)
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
    # The authors that folders and file names give.
    filed = {
        place: document.author
        for place, document in enumerate(documents)
        if document.author and document.author != named.get(place)
    }
    picked: set[int] = set()
    goes_by_paths = False
    for wanted in [author] if isinstance(author, str) else author:
        by_path = _places_of(wanted, filed, documents)
        if not (places := _places_of(wanted, named, documents) | by_path):
            names = _listed((filed | named).values())
            hint = f"The authors are: {names}." if names else "These files name no authors."
            raise InputError(f'{role}: no text is by "{wanted}". {hint}', code="which-author")
        picked |= places
        goes_by_paths |= bool(by_path - named.keys())
    if goes_by_paths:
        # Where paths name this author they name the others too.
        named = filed | named if named else dict.fromkeys(range(len(documents)), "") | filed
    kept = [one for place, one in enumerate(documents) if place in picked or place not in named]
    # An unpacked export holds the files that anybody sent.
    if unnamed := [one.id for place, one in enumerate(documents) if place not in named]:
        kept[0] = with_warning(
            kept[0],
            f"Texts that name no author were taken for {named[min(picked)]}'s too: "
            f"{len(unnamed):,}, such as {unnamed[0]}.",
        )
    return kept


def filed_under(author: str, documents: list[Document], role: str) -> list[Document]:
    """Return the documents given under an author's name; of several senders, only theirs."""
    people = names_of(document.sender for document in documents if document.sender)
    is_mixed = len(set(people.values()) - {""}) > 1
    return of_one_author(documents, author, role) if is_mixed else documents


def _places_of(wanted: str, named: dict[int, str], documents: Sequence[Document]) -> set[int]:
    """Find the messages of a person. An exact name wins, as "ann" and "Ann" may be two people."""
    if exact := {place for place, name in named.items() if name == wanted}:
        return exact
    key = name_key(wanted)
    names = {name for name in set(named.values()) if name_key(name) == key}
    senders = {document.sender for document in documents if document.sender}
    senders = {s for s in senders if s.address == wanted.lower() or name_key(s.name) == key}
    return {p for p, name in named.items() if name in names or documents[p].sender in senders}


def _is_record(document: Document) -> bool:
    return document.file is not None and document.id != document.file.name


def _listed(names: Iterable[str]) -> str:
    counts = Counter(name for name in names if name)
    shown = ", ".join(f'"{name}" ({count:,})' for name, count in counts.most_common(_NAMES_SHOWN))
    return shown + f" and {len(counts) - _NAMES_SHOWN:,} more" * (len(counts) > _NAMES_SHOWN)
