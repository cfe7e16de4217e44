"""Telling one document that is given twice from two documents with the same text."""

import os
from collections.abc import Hashable, Iterable
from itertools import groupby

from quillprint.documents import Document


def origin(id: str) -> Hashable:
    """What all spellings of one path have in common. An id need not be a path."""
    try:
        if os.path.isfile(id) and (found := os.stat(id)).st_ino:  # noqa: PTH113, PTH116
            return found.st_dev, found.st_ino
        return os.path.realpath(id)  # also of a file in an archive, or a record in a table
    except (OSError, ValueError):
        return id


def are_one(a: Document, b: Document) -> bool:
    return a.text == b.text and origin(a.id) == origin(b.id)


def each_once(documents: Iterable[Document]) -> tuple[list[Document], list[Document]]:
    """Each document under its shortest id, in the order of the ids; and those that repeat one."""
    kept: list[Document] = []
    repeats: list[Document] = []
    ordered = sorted(documents, key=lambda d: (d.sha256, len(d.id), d.id))
    for _, group in groupby(ordered, lambda document: document.sha256):
        alike = list(group)
        seen: set[Hashable] = set()
        for document in alike:
            place = origin(document.id) if len(alike) > 1 else None
            (repeats if place in seen else kept).append(document)
            seen.add(place)
    return sorted(kept, key=lambda d: (d.id, d.sha256)), repeats
