"""The one writer of users' files: it is atomic, and replaces only what quillprint wrote.

New content is written to a hidden scratch folder beside its target and then renamed into place, so
a full disk, an error or a killed process leaves the earlier content. A scratch folder is locked
while it is in use, and the next write beside it removes one that a killed process left behind.
"""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from quillprint.errors import InputError

# The bytes of a file, or a function that writes them.
Content: TypeAlias = bytes | Callable[[BinaryIO], object]

# The hidden file in which `write_files` lists what it wrote into a folder, with the hashes.
RECORD = ".quillprint-files.json"
_SCRATCH = ".quillprint-scratch-"
# A file with such a name would go to a program that cannot open it.
_OTHER_FORMATS = (".pdf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".ods", ".png", ".svg")


class FileKind(NamedTuple):
    """A kind of file that stands alone, and that is told from a user's own by its content."""

    # As a message names it: "report".
    name: str
    recognizes: Callable[[BinaryIO], bool]
    # Said after a refusal to replace another file.
    advice: str = ""
    # That of its format, if users name such files.
    suffix: str | None = None


def check_file(path: Path, kind: FileKind) -> None:
    """Refuse a path that cannot be written, or a file that is not of this kind, before any work."""
    if kind.suffix and path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(
            f"{path}: a {kind.name} cannot be written in this format. Name it "
            f"{path.with_suffix(kind.suffix)}, and convert it in the program that opens it.",
            code="cannot-write",
            file=path,
        )
    with errors_named(path):
        with suppress(FileNotFoundError):
            path.stat()  # Unlike the tests below, this raises for a cycle of links or a long name.
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{path}: must be the name of a file in a folder that exists.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"{path}: cannot be written: Permission denied.")
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                if not kind.recognizes(file):
                    raise InputError(
                        f"{path}: exists and is no {kind.name} that quillprint wrote, so it is not "
                        f"written over. Name a new file.{kind.advice}"
                    )


def write_file(path: Path, kind: FileKind, content: Content) -> None:
    """Write a new file, or replace an earlier one of the same kind."""
    check_file(path, kind)
    with errors_named(path):
        if path.exists() and not path.is_file():  # A pipe or a device, such as /dev/stdout.
            _write(path, content)
            return
        target = path.resolve()
        with scratch_folder(target.parent) as scratch:
            _write(scratch / "new", content)
            flush(scratch / "new")
            _replace(target, scratch / "new")


def write_files(folder: Path, group: str, files: Iterable[tuple[str, Content]]) -> list[Path]:
    """Write named files into a folder, in place of those last written there as the same `group`.

    A file that quillprint did not write, or that was edited since, is never replaced or removed.
    If such a file is in the way, or one of the files cannot be written, none is.
    """
    with errors_named(folder), scratch_folder(folder) as scratch:
        (new := scratch / "new").mkdir()
        hashes = {}
        for name, content in files:
            _write(new / name, content)
            flush(new / name)
            hashes[name] = sha256_of(new / name)
        record = _read_record(folder)
        for name, digest in hashes.items():
            known = [digest, *(d for listed in record.values() for d in listed.get(name, ()))]
            if os.path.lexists(folder / name) and not _has_hash(folder / name, known):
                raise InputError(
                    f"{folder / name}: exists and is not as quillprint wrote it, so it is not "
                    "written over. Move it away, or name another folder."
                )
        # Until every file is in place the record has both runs' hashes, in case this one is killed.
        earlier = record.get(group, {})
        both = earlier | {name: [*earlier.get(name, ()), d] for name, d in hashes.items()}
        final = {name: [digest] for name, digest in hashes.items()}
        for name, listed in (("both", both), ("final", final)):
            _write(scratch / name, json.dumps(record | {group: listed}, indent=1).encode())
            flush(scratch / name)
        _replace(folder / RECORD, scratch / "both")
        for name in hashes:
            _replace(folder / name, new / name)
        for path in folder.iterdir():
            if path.name in earlier.keys() - hashes and _has_hash(path, earlier[path.name]):
                path.unlink()
        _replace(folder / RECORD, scratch / "final")
    return [folder / name for name in hashes]


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which then takes the place of `folder` as a whole."""
    target = folder.resolve()
    with scratch_folder(target.parent) as scratch:
        (new := scratch / "new").mkdir()
        yield new
        for path in new.iterdir():
            flush(path)
        if target.exists():
            shutil.copymode(target, new)
            (scratch / "old").mkdir()
            target.rename(scratch / "old" / target.name)
        new.rename(target)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a hidden folder in `parent` that only its owner can read, and remove it afterwards."""
    parent.mkdir(parents=True, exist_ok=True)
    for left in parent.glob(f"{_SCRATCH}*/"):
        # It stays if its writer is still at work, or if it is another user's.
        with suppress(OSError), _locked(left):
            _discard(left)
    scratch = parent / f"{_SCRATCH}{secrets.token_hex(8)}"
    with _locked(scratch):
        scratch.mkdir(0o700)
        try:
            yield scratch
        finally:
            _discard(scratch)


@contextmanager
def _locked(scratch: Path) -> Iterator[None]:
    """Hold a scratch folder's lock, or raise `TimeoutError`. It ends with its holder's process."""
    from filelock import FileLock

    path = scratch.with_suffix(".lock")
    (lock := FileLock(path)).acquire(timeout=0)
    try:
        yield
    finally:
        lock.release()
        path.unlink(missing_ok=True)


def _discard(scratch: Path) -> None:
    """Remove a scratch folder. A folder that was moved aside and never replaced is put back."""
    if scratch.is_symlink() or not scratch.is_dir():
        return
    for old in scratch.glob("old/*"):
        if (scratch / "new").exists() and not os.path.lexists(scratch.parent / old.name):
            old.rename(scratch.parent / old.name)
    shutil.rmtree(scratch, ignore_errors=True)


def _write(path: Path, content: Content) -> None:
    with path.open("wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)


def flush(path: Path) -> None:
    """Wait until a file is on the disk, since some systems report a full disk only then."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _replace(target: Path, new: Path) -> None:
    if target.exists():
        shutil.copymode(target, new)
    new.replace(target)


def _has_hash(path: Path, hashes: list[str]) -> bool:
    return path.is_file() and sha256_of(path) in hashes


def _read_record(folder: Path) -> dict[str, dict[str, list[str]]]:
    """Return the hashes by group and file name. A missing or damaged record lists no files."""
    try:
        groups = json.loads((folder / RECORD).read_bytes()).items()
        return {group: {name: list(d) for name, d in files.items()} for group, files in groups}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}


@contextmanager
def errors_named(path: Path) -> Iterator[None]:
    """Turn a failure to write into an error that names the path."""
    try:
        yield
    except BrokenPipeError:
        raise
    except InputError as error:
        error.about(path, "cannot-write")
        raise
    except OSError as error:
        fault = InputError(f"cannot be written: {error.strerror}.", code="cannot-write")
        raise fault.within(path) from error
