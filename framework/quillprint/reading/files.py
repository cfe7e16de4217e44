"""Reading files and folders, and telling each text's author from where it lies."""

import os
import pickle
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, TypeAlias, TypeVar

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.formats import arranged, documents_in
from quillprint.reading.names import is_hidden, natural_order, suffix_of
from quillprint.reading.senders import gathered
from quillprint.reading.source import Source
from quillprint.workers import Workers, batched, stop_if_cancelled

Item = TypeVar("Item")
Read = TypeVar("Read")

OnError: TypeAlias = Callable[[InputError], None] | None
Readable: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]
# A file and the author's folder that it lies in, a file in memory, or why there is no file.
_Found: TypeAlias = tuple[Path, str | None] | Source | InputError

# Work is weighed in bytes of plain text, which is read at about 100 MB a second.
WEIGHT_OF_A_FILE = 40_000
_WEIGHT_OF_A_FORMATTED_BYTE = 30
_BATCH = 20_000_000
# Fewer batches are read before a process could be started for them.
_BATCHES_WORTH_SHARING = 10
# From this size on, a mailbox or a table and its texts together would take over a gigabyte.
_LARGE_FILE = 300_000_000
_MAILDIR_PARTS = "cur", "new", "tmp"
# What mail servers keep beside these folders, and how they name a message: by the time, first.
_SERVERS_FILE = re.compile(
    r"dovecot(?:-(?:uid|keywords|acl)|\.(?:index|list|mailbox|sieve|svbin))\S*"
    r"|courier(?:imap|pop3)\w+|maildir(?:folder|size)|subscriptions"
)
_MESSAGE_FILE = re.compile(r"\d{9,}[._][^.]+\.")


def read(
    *paths: Readable,
    name: str | None = None,
    encoding: str | None = None,
    on_error: OnError = None,
    workers: Workers | None = None,
) -> list[Document]:
    """Read files, and folders to any depth in natural order.

    A document's author is the subfolder that it lies in, or the first part of a name such as
    `Austen_Emma.txt`. A file that cannot be used raises `InputError`, unless `on_error` is given
    to take the error; then the rest is read. With `workers`, large folders use several cores.

    A file may also be given as bytes or as a binary file object. Its `name` then gives the id,
    the format and the author as a path would. A file object's own name is the default.
    """
    if name is not None and (len(paths) != 1 or isinstance(paths[0], str | os.PathLike)):
        raise InputError(
            f"{name}: `name` names one file, given as bytes or as a file object.", key="name"
        )
    files: list[_Found] = []
    for number, path in enumerate(paths, 1):
        if isinstance(path, str | os.PathLike):
            files += _files(path)
        else:
            files.append(_in_memory(path, name, f"file-{number}", encoding))
    with (workers or Workers(1)).running():
        found = read_each(_documents, files, _weight, encoding, workers)
        documents = _without_errors(gathered(found), on_error)
    return _without_errors(arranged(documents), on_error)


def read_each(
    read_one: Callable[[Item, str | None], Iterable[Read]],
    items: Sequence[Item],
    weight: Callable[[Item], int],
    encoding: str | None,
    workers: Workers | None,
) -> Iterator[Read]:
    """Yield all that `read_one` gives for each item, in order, using several cores if that pays.

    `read_one` must be a function at the top level of a module, so that workers can import it.
    """
    batches = batched(items, weight, _BATCH) if workers and workers.jobs != 1 else []
    if workers and len(batches) >= _BATCHES_WORTH_SHARING:
        # The files are on this machine, which a cluster's workers may not see.
        local = attrs.evolve(workers, scheduler=None)
        return local.each(_read_batch, (read_one, encoding), batches)
    return chain.from_iterable(read_one(item, encoding) for item in items)


def read_file(path: Path, encoding: str | None = None) -> list[Document]:
    """Read one file's documents, and raise the first error in it."""
    return _without_errors(gathered(_documents((path, None), encoding)), None)


def report(error: InputError, on_error: OnError) -> None:
    """Pass an error to `on_error`, or raise it if there is none."""
    if on_error is None:
        raise error
    on_error(error)


def visible(folder: Path) -> list[os.DirEntry[str]]:
    """List a folder in natural order, without hidden files and office lock files."""
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not is_hidden(entry.name)]
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be read: {error.strerror}.", code="unreadable", file=folder
        ) from error
    return sorted(shown, key=lambda entry: natural_order(entry.name))


def _without_errors(found: Iterable[Document | InputError], on_error: OnError) -> list[Document]:
    documents = []
    for item in found:
        if isinstance(item, InputError):
            report(item, on_error)
        else:
            documents.append(item)
    return documents


def _in_memory(file: object, name: str | None, default_name: str, encoding: str | None) -> _Found:
    # A temporary file's name may be a number.
    own_name = getattr(file, "name", None)
    name = name or (own_name if isinstance(own_name, str) else "") or default_name
    try:
        return Source.in_memory(file, name, encoding)
    except InputError as error:
        return error.about(name, "unreadable")


def _files(path: str | os.PathLike[str]) -> list[_Found]:
    if path == "":  # As a shell gives an unset variable; Path would make it the current folder.
        return [InputError('"": an empty name is no file or folder.', code="not-found")]
    root = Path(path)
    # Unlike Path.is_dir, this does not raise where a whole text was given in place of a name.
    if not os.path.isdir(root):  # noqa: PTH112
        return [(root, None)]
    return _or_error_if_empty(root, _walk(root))


def _or_error_if_empty(folder: Path, found: Iterable[_Found]) -> list[_Found]:
    return list(found) or [
        InputError(f"{folder}: there are no files in this folder.", code="no-text", file=folder)
    ]


def _walk(folder: Path, author: str | None = None, above: Iterable[Path] = ()) -> Iterator[_Found]:
    """Yield the files under a folder, each with the outermost subfolder as its author."""
    real = folder.resolve()
    if real in above:  # A link to a folder that is being read already.
        return
    try:
        entries = _entries(folder)
    except InputError as error:
        yield error
        return
    for entry in entries:
        if _is_folder(entry):
            found = _walk(entry, author or entry.name, (*above, real))
            is_mail = _is_maildir(folder if entry.name in _MAILDIR_PARTS else entry)
            # An author whose folder is empty must not drop out unseen.
            may_be_empty = author or is_mail or entry.is_symlink()
            yield from found if may_be_empty else _or_error_if_empty(entry, found)
        else:
            yield entry, author


def _entries(folder: Path) -> list[Path]:
    """List what is read of a folder. A maildir has hidden subfolders, and a server's files."""
    names = [entry.name for entry in visible(folder)]
    if _is_maildir(folder):
        hidden = sorted(inner.name for inner in folder.glob(".*") if _is_maildir(inner))
        names = [name for name in (*hidden, *names) if not _SERVERS_FILE.fullmatch(name)]
    elif folder.name == "tmp" and _is_maildir(folder.parent):
        # These are still being delivered.
        names = [name for name in names if not _MESSAGE_FILE.match(name)]
    return [folder / name for name in names]


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (a link may lead in a circle)


def _is_maildir(folder: Path) -> bool:
    """Whether the folder is laid out as a maildir, or as a subfolder of one such as `.Sent`."""
    cur, new, tmp = (_is_folder(folder / name) for name in _MAILDIR_PARTS)
    is_subfolder = folder.name.startswith(".") and folder.name != ".."
    return (cur or new) if is_subfolder else cur and (new or tmp)


def _weight(found: _Found) -> int:
    if not isinstance(found, tuple):
        return WEIGHT_OF_A_FILE
    try:
        size = found[0].stat().st_size
    except (OSError, ValueError):
        size = 0
    is_plain = suffix_of(found[0].name) == "txt"
    return WEIGHT_OF_A_FILE + size * (1 if is_plain else _WEIGHT_OF_A_FORMATTED_BYTE)


def _read_batch(
    shared: tuple[Callable[[Item, str | None], Iterable[Read]], str | None], items: list[Item]
) -> list[Read]:
    read_one, encoding = shared
    return [found for item in items for found in read_one(item, encoding)]


def _documents(found: _Found, encoding: str | None) -> Iterable[Document | InputError]:
    stop_if_cancelled()
    if isinstance(found, InputError):
        return [found]
    if isinstance(found, Source):
        return documents_in(found)
    path, folder = found
    try:
        source = Source.of(path, encoding)
    except InputError as error:
        return [error.about(path, "unreadable")]
    documents = documents_in(source, folder)
    return _after_the_file(documents) if len(source.data) > _LARGE_FILE else documents


def _after_the_file(found: Iterator[Document | InputError]) -> Iterator[Document | InputError]:
    """Hold the documents pickled until the file's bytes are freed.

    One curly quote doubles the size of an English text in memory, but not in a pickle.
    """
    batches = deque(map(pickle.dumps, iter(lambda: list(islice(found, 1000)), [])))
    while batches:
        yield from pickle.loads(batches.popleft())
