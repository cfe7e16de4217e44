"""Reading a case's folder, which may be a stranger's: nothing outside it is ever opened."""

import hashlib
import os
import re
from functools import cached_property
from pathlib import Path, PurePath

from quillprint.cases.hashes import parse_hashes
from quillprint.cases.run import Run
from quillprint.errors import InputError
from quillprint.output.files import sha256_of
from quillprint.reading.names import is_hidden

HASHES, RUNS, RECORD, RESULTS = "SHA256SUMS", "runs", "run.json", "results.jsonl"
# A run is added in three steps: this list is written, the run's folder is renamed into place, and
# this list becomes `HASHES`. Once the folder is there, the run counts.
NEXT_HASHES = ".SHA256SUMS.next"
_IN_A_RUN = re.compile(r"runs/([0-9]{4,9})/.+", re.DOTALL)
# An input's copy is runs/NUMBER/inputs/OPTION/NAME.
_DEPTH_OF_AN_INPUT = 5


def run_folder(number: int) -> str:
    return f"{RUNS}/{number:04}"


class Case:
    """A case as it is at the time of opening."""

    def __init__(self, folder: Path, *, may_be_new: bool = False) -> None:
        self.folder = folder
        try:
            self.listing = self._listing(may_be_new)
            self.hashes = parse_hashes(self.listing)
            self.numbers = _run_numbers(self.hashes)
        except OSError as error:
            raise _bad(folder, f"cannot be read: {error.strerror}.") from error
        except ValueError as error:
            if isinstance(error, InputError):
                raise
            raise _bad(folder / HASHES, f"is damaged: {error}.") from error

    def digest(self, number: int | None = None) -> str:
        """Return the hash of the list of hashes, or of the list as it stood after that run."""
        lines = self.listing.splitlines(keepends=True)
        if number is not None:
            start = f"{run_folder(number)}/"
            lines = lines[
                : max(n for n, name in enumerate(self.hashes, 1) if name.startswith(start))
            ]
        return hashlib.sha256(b"".join(lines)).hexdigest()

    def path(self, name: str) -> Path:
        """Return the path of a listed file, if it is a plain file that no link leads to."""
        path = self.folder / name
        if name not in self.hashes or not os.path.isfile(path):  # noqa: PTH113, for any name
            raise _bad(path, "is missing from the case.")
        if path.resolve() != self.folder.resolve() / name:
            raise _bad(path, "is a link, which no case holds.")
        return path

    def read(self, number: int, name: str) -> bytes:
        """Return the bytes of one of a run's own files."""
        path = self.path(f"{run_folder(number)}/{name}")
        try:
            return path.read_bytes()
        except OSError as error:
            raise _bad(path, f"cannot be read: {error.strerror}.") from error

    def run(self, number: int) -> Run:
        data = self.read(number, RECORD)
        try:
            return Run.from_json(data)
        except InputError as error:
            raise error.within(self.folder / run_folder(number) / RECORD) from error

    @cached_property
    def inputs(self) -> dict[str, dict[str, str]]:
        """For each kept input, the hashes of its files by the rest of their names."""
        found: dict[str, dict[str, str]] = {}
        for name, digest in self.hashes.items():
            if len(parts := name.split("/")) >= _DEPTH_OF_AN_INPUT:
                kept = "/".join(parts[:_DEPTH_OF_AN_INPUT])
                found.setdefault(kept, {})[name.removeprefix(kept)] = digest
        return found

    def fault(self, name: str) -> InputError | None:
        """Say how a listed file differs from what was kept, if it does."""
        try:
            if sha256_of(path := self.path(name)) != self.hashes[name]:
                return _bad(path, "was altered after it was kept.")
        except InputError as error:
            return error
        except OSError as error:
            return _bad(self.folder / name, f"cannot be read: {error.strerror}.")
        return None

    def faults(self) -> dict[str, InputError]:
        """Name each file that was altered or removed, and each that was put among the runs."""
        faults = {name: fault for name in self.hashes if (fault := self.fault(name))}
        for path in sorted((self.folder / RUNS).rglob("*")):
            name = path.relative_to(self.folder).as_posix()
            if not (name in self.hashes or path.is_dir() or any(map(is_hidden, name.split("/")))):
                faults[name] = _bad(path, f"was added to the case, as {HASHES} does not list it.")
        return faults

    def _listing(self, may_be_new: bool) -> bytes:
        current, pending = (self.folder / name for name in (HASHES, NEXT_HASHES))
        if current.is_symlink() or pending.is_symlink() or (self.folder / RUNS).is_symlink():
            raise _bad(self.folder, "holds a link, which no case does.")
        try:
            listing = pending.read_bytes() if pending.is_file() else b""
        except FileNotFoundError:  # Its writer has just finished.
            listing = b""
        numbers = _run_numbers(parse_hashes(listing))
        if numbers and (self.folder / run_folder(numbers[-1])).is_dir():
            return listing
        if current.is_file() and (listing := current.read_bytes()):
            return listing
        if not may_be_new:
            raise _bad(self.folder, f"is no case, as there is no list of hashes ({HASHES}) in it.")
        held = [*self.folder.iterdir(), *self.folder.glob("runs/*")] if self.folder.exists() else []
        if any(path != self.folder / RUNS and not is_hidden(path.name) for path in held):
            raise _bad(self.folder, "holds other things than a case. Name a new folder.")
        return b""


def _run_numbers(hashes: dict[str, str]) -> list[int]:
    numbers = set()
    for name in hashes:
        match = _IN_A_RUN.fullmatch(name)
        if not match or ".." in PurePath(name).parts or "\0" in name:
            raise ValueError(f"it lists {name!r}, which is no file of a run")
        if not name.startswith(run_folder(int(match[1]))):
            raise ValueError(f"it lists {name!r}, whose run is not numbered as in a case")
        numbers.add(int(match[1]))
    return sorted(numbers)


def _bad(path: Path, message: str) -> InputError:
    return InputError(message, code="bad-folder").within(path)
