"""Reading files and folders, and telling each text's author from where it lies."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeAlias

import attrs

from quillprint.discovery import catalogue
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.source import Reader, Source

OnError: TypeAlias = Callable[[InputError], None] | None

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
_DIGITS = re.compile(r"([0-9]+)")


def read(
    *paths: str | os.PathLike[str], encoding: str | None = None, on_error: OnError = None
) -> list[Document]:
    """Read files, and folders to any depth in natural order.

    A document's author is the subfolder that it lies in, or the first part of a name such as
    `Austen_Emma.txt`. A file that cannot be used raises `InputError`, unless `on_error` is given
    to take the error; then the rest is read.
    """
    return list(iter_read(*paths, encoding=encoding, on_error=on_error))


def iter_read(
    *paths: str | os.PathLike[str], encoding: str | None = None, on_error: OnError = None
) -> Iterator[Document]:
    """As `read`, one file at a time."""
    for root in map(Path, paths):
        files = list(_walk(root)) if root.is_dir() else [(root, None)]
        if not files:
            report(InputError(f"{root}: there are no files in this folder."), on_error)
        for path, folder in files:
            try:
                documents = read_file(path, encoding)
            except InputError as error:
                report(error, on_error)
                continue
            author = folder or (path.stem.partition("_")[0] if "_" in path.stem else None)
            for document in documents:
                yield document if document.author else attrs.evolve(document, author=author)


def read_file(path: Path, encoding: str | None = None) -> list[Document]:
    documents = list(_reader(path.suffix[1:].lower()).read(Source.of(path, encoding)))
    if not any(document.text and not document.text.isspace() for document in documents):
        raise InputError(f"{path}: there is no text in this file.")
    return documents


def report(error: InputError, on_error: OnError) -> None:
    if on_error is None:
        raise error
    on_error(error)


def visible(folder: Path) -> list[os.DirEntry[str]]:
    """What a folder holds, in natural order, without hidden files and office lock files."""
    try:
        with os.scandir(folder) as entries:
            return sorted(filter(_is_visible, entries), key=lambda e: natural_order(e.name))
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}.") from error


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts "2.txt" before "10.txt"."""
    parts = _DIGITS.split(name.lower())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], name


def _is_visible(entry: os.DirEntry[str]) -> bool:
    return not entry.name.startswith((".", "~$")) and entry.name.lower() not in _SYSTEM_FILES


def _walk(
    folder: Path, author: str | None = None, above: Iterable[Path] = ()
) -> Iterator[tuple[Path, str | None]]:
    real = folder.resolve()
    if real in above:  # A link to a folder that is being read already.
        return
    for entry in visible(folder):
        if entry.is_dir():
            yield from _walk(folder / entry.name, author or entry.name, (*above, real))
        else:
            yield folder / entry.name, author


@cache
def _reader(suffix: str) -> Reader:
    known = any(entry.name == suffix for entry in catalogue().of_kind(Reader.kind))
    reader = catalogue().find(Reader.kind, suffix if known else "txt").load()()
    assert isinstance(reader, Reader)
    return reader
