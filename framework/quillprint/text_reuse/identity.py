"""Telling one document that is given twice from two documents with the same text."""

import os
from collections.abc import Hashable, Iterable
from operator import attrgetter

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
    groups: dict[str, list[Document]] = {}
    for document in documents:
        groups.setdefault(document.sha256, []).append(document)
    kept = [alike[0] for alike in groups.values() if len(alike) == 1]
    repeats: list[Document] = []
    for key in sorted(key for key, alike in groups.items() if len(alike) > 1):
        seen: set[Hashable] = set()
        for document in sorted(groups[key], key=lambda d: (len(d.id), d.id)):
            place = origin(document.id)
            (repeats if place in seen else kept).append(document)
            seen.add(place)
    return sorted(kept, key=attrgetter("id", "sha256")), repeats
