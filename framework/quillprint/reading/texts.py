"""The texts that a caller gives a task: a `str` is the text itself, a `Path` a file or folder."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.files import read
from quillprint.reading.guessed_authors import is_by_nobody, is_guessed, spelling_key
from quillprint.reading.one_author import filed_under, without_wordless
from quillprint.workers import running_workers

Text: TypeAlias = str | os.PathLike[str] | Document
Texts: TypeAlias = Text | Iterable[Text] | Mapping[str, Any]


def as_documents(texts: Texts, role: str) -> list[Document]:
    """Turn anything that a task takes as texts into documents. `role` names those without an id.

    A mapping goes from each author to their texts, and a data frame is read as a table of texts.
    An author's label that is no string, such as 0, becomes one.
    """
    documents = _documents(texts, role)
    if role not in ("candidates", "reference"):
        return documents
    given = texts if isinstance(texts, list | tuple) else ()
    paths = [path for path in given if isinstance(path, os.PathLike)]
    return without_wordless(filed_by_folder(documents, paths))


def filed_by_folder(
    documents: list[Document], paths: Iterable[str | os.PathLike[str]]
) -> list[Document]:
    """Where a corpus is given as several folders, take each for the author of its unnamed texts.

    Otherwise each of those texts would count as an author, and two people as a wide reference.
    In ann/essay_1.txt and bob/essay_1.txt, "essay" names nobody.
    """
    folders = {path: path.name or str(path) for path in map(Path, paths) if path.is_dir()}
    if len(folders) < 2:
        return documents
    places = [Path(one.file.name).parent if one.file else None for one in documents]
    named: defaultdict[Path, list[str | None]] = defaultdict(list)
    for one, place in zip(documents, places, strict=True):
        if place in folders and (one.author is None or is_guessed(one)):
            named[place].append(one.author)
    not_people = _not_people(list(named.values()))
    return [
        _with_author(one, folders[place])
        if place in folders and is_by_nobody(one, not_people)
        else one
        for one, place in zip(documents, places, strict=True)
    ]


def _not_people(folders: Sequence[Sequence[str | None]]) -> set[str]:
    """Return the starts of file names that name no author, given those of each folder's files.

    They name authors if some folder is a corpus of Author_Title files, or if a name and a folder
    go together.
    """
    if any(
        len(set(names) - {None}) > 1 and names.count(None) < len(names) / 2 for names in folders
    ):
        return set()
    places = Counter(name for names in folders for name in set(names))
    return {
        spelling_key(name)
        for names in folders
        for name in set(names)
        if name and (places[name] > 1 or len(set(names)) > 1)
    }


def _documents(texts: Texts, role: str) -> list[Document]:
    if isinstance(texts, Mapping) or _is_series_by_author(texts):
        return [
            _with_author(document, author)
            for author, works in texts.items()
            for document in filed_under(str(author), _documents(works, str(author)), role)
        ]
    if is_data_frame(texts):
        return _read_frame(texts, role)
    if isinstance(texts, Document):
        return [_with_author(texts, texts.author)]
    if isinstance(texts, str):
        return [Document(role, texts)]
    if isinstance(texts, os.PathLike):
        return read(texts, workers=running_workers())
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise InputError(
            f"{role}: must be a str, a Path or a Document, not {texts!r:.40}.", key=role
        )
    numbered = enumerate(texts, 1)
    return [document for n, text in numbered for document in _documents(text, f"{role}-{n}")]


def as_document(text: Texts, role: str) -> Document:
    """Do as `as_documents`, where exactly one text must be given."""
    documents = as_documents(text, role)
    if len(documents) != 1:
        raise InputError(f"{role}: must be one text, not {len(documents)}.")
    return documents[0]


def is_data_frame(value: object) -> bool:
    """Tell a data frame of pandas or Polars, without importing either."""
    return hasattr(value, "columns") and hasattr(value, "dtypes")


def by_author(documents: Sequence[Document]) -> dict[str, list[Document]]:
    """Group a corpus in which every text must have an author, in the order of their names."""
    groups: dict[str, list[Document]] = {}
    for document in documents:
        if document.author is None:
            raise InputError(
                f"{document.id}: its author is not known. Keep each author's texts in a folder "
                "of their own, name the files Author_Title.txt, or give an `author` column.",
                code="which-author",
                file=document.id,
            )
        groups.setdefault(document.author, []).append(document)
    return dict(sorted(groups.items()))


def _is_series_by_author(value: object) -> TypeGuard[Mapping[str, Any]]:
    """Tell a pandas Series with several texts for each label, as `groupby` gives one."""
    if is_data_frame(value) or not (hasattr(value, "dtype") and hasattr(value, "items")):
        return False
    return all(isinstance(v, Iterable) and not isinstance(v, str) for _, v in value.items())


def _with_author(document: Document, label: object) -> Document:
    author = None if label is None else str(label)
    return document if author is document.author else attrs.evolve(document, author=author)


def _read_frame(frame: Any, role: str) -> list[Document]:
    """Pass the rows to the reader of JSON Lines, so that columns are found as in any table."""
    if not len(frame):
        return []
    if hasattr(frame, "write_ndjson"):
        lines = frame.write_ndjson()
    elif frame.columns.has_duplicates:
        raise InputError(f"{role}: two columns of this data frame have the same name.")
    else:
        # An index with a name, such as "id", is a column too. Whole numbers with gaps stay whole.
        named = [name for name in frame.index.names if name and name not in frame.columns]
        table = (frame.reset_index(named) if named else frame).convert_dtypes()
        lines = table.to_json(orient="records", lines=True, date_format="iso", default_handler=str)
    return read(lines.encode(), name=f"{role}.jsonl", encoding="utf-8")
