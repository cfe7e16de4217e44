"""The texts that a caller gives a task: a `str` is the text itself, a `Path` a file or folder."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.files import read

Text: TypeAlias = str | os.PathLike[str] | Document
Texts: TypeAlias = Text | Iterable[Text] | Mapping[str, Any]


def as_documents(texts: Texts, role: str) -> list[Document]:
    """A mapping is from each author to their texts. `role` names texts that have no name."""
    if isinstance(texts, Mapping):
        return [
            attrs.evolve(document, author=author)
            for author, works in texts.items()
            for document in as_documents(works, author)
        ]
    if isinstance(texts, Document):
        return [texts]
    if isinstance(texts, str):
        return [Document(role, texts)]
    if isinstance(texts, os.PathLike):
        return read(texts)
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise InputError(f"{role}: must be a str, a Path or a Document, not {texts!r:.40}.")
    numbered = enumerate(texts, 1)
    return [document for n, text in numbered for document in as_documents(text, f"{role}-{n}")]


def as_document(text: Texts, role: str) -> Document:
    documents = as_documents(text, role)
    if len(documents) != 1:
        raise InputError(f"{role}: must be one text, not {len(documents)}.")
    return documents[0]


def by_author(documents: Sequence[Document]) -> dict[str, list[Document]]:
    """Group a corpus in which every text must have an author, in the order of their names."""
    groups: dict[str, list[Document]] = {}
    for document in documents:
        if document.author is None:
            raise InputError(
                f"{document.id}: its author is not known. Keep each author's texts in a folder "
                "of their own, name the files Author_Title.txt, or give an `author` column."
            )
        groups.setdefault(document.author, []).append(document)
    return dict(sorted(groups.items()))
