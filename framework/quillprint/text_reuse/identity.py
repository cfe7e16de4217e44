"""Telling one document that is given twice from two documents with the same text."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import attrs

from quillprint.documents import Document
from quillprint.output.labels import short_ids


class Origin(NamedTuple):
    """The absolute path of a document's file, and which record of it the document is."""

    path: str
    record: str


@attrs.frozen
class StoredDocument(Document):
    """A document from an index, which remembers where it was read."""

    origin: Origin | None = attrs.field(default=None, eq=False, repr=False, kw_only=True)


class Record(NamedTuple):
    """A document as a key. The rows of two tables may be equal, id and all, and are still two."""

    document: Document
    file: str

    @classmethod
    def of(cls, document: Document) -> "Record":
        if isinstance(document, StoredDocument) and document.origin:
            return cls(document, document.origin.path)
        return cls(document, document.file.name if document.file else "")


def labels(documents: Iterable[Document]) -> dict[Record, str]:
    """Name each document by its short id, and by its file too where others have that id."""
    records = list(dict.fromkeys(map(Record.of, documents)))
    ids = short_ids([record.document.id for record in records])
    uses = Counter(ids)
    files = list({record.file for record in records if record.file != record.document.id} - {""})
    names = dict(zip(files, short_ids(files), strict=True))
    return {
        record: f"{id} ({names[record.file]})" if uses[id] > 1 and record.file in names else id
        for record, id in zip(records, ids, strict=True)
    }


def origin(document: Document) -> Origin | None:
    """Return where a document was read, or None if it did not come from a file."""
    if isinstance(document, StoredDocument):
        return document.origin
    if document.file is None:
        return None
    name = document.file.name
    return Origin(_absolute(name), document.id.removeprefix(name))


def identity(document: Document) -> Hashable:
    """Return a key that is equal for one document under any spelling of its path."""
    path, record = origin(document) or (_absolute(document.id), "")
    if os.path.isfile(path):  # noqa: PTH113
        found = os.stat(path)  # noqa: PTH116
        return document.sha256, (found.st_dev, found.st_ino) if found.st_ino else path, record
    return document.sha256, path, record, document.author


def are_one(a: Document, b: Document) -> bool:
    """Return whether two documents are the same text from the same place."""
    if a.text != b.text:
        return False
    if (origin(a) is None) != (origin(b) is None) and (a.id, a.author) == (b.id, b.author):
        return True
    return identity(a) == identity(b)


def each_once(documents: Iterable[Document]) -> tuple[list[Document], list[Document]]:
    """Return each document under its shortest id, sorted by id, and the repeats that were left."""
    groups: dict[str, list[Document]] = {}
    for document in documents:
        groups.setdefault(document.sha256, []).append(document)
    kept = [alike[0] for alike in groups.values() if len(alike) == 1]
    repeats: list[Document] = []
    for key in sorted(key for key, alike in groups.items() if len(alike) > 1):
        seen: set[Hashable] = set()
        for document in sorted(groups[key], key=lambda d: (len(d.id), d.id, origin(d) or ())):
            place = identity(document)
            (repeats if place in seen else kept).append(document)
            seen.add(place)
    return sorted(kept, key=lambda document: (document.id, document.sha256)), repeats


def _absolute(name: str) -> str:
    try:
        return os.path.realpath(name)
    except (OSError, ValueError):  # An id need not be a path.
        return name
