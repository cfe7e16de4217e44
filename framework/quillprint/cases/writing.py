"""Adding a run to a case, whole or not at all. Nothing that a case holds is ever changed."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import attrs
from filelock import FileLock

from quillprint.cases.folder import HASHES, NEXT_HASHES, RECORD, RUNS, Case, run_folder
from quillprint.cases.hashes import format_hashes
from quillprint.cases.run import Input, Run
from quillprint.errors import InputError
from quillprint.output.files import errors_named, flush, scratch_folder, sha256_of
from quillprint.reading.names import is_hidden

_LOCK = ".lock"


@contextmanager
def new_run(folder: Path) -> Iterator["NewRun"]:
    """Yield a run to fill. The case gets it only when `NewRun.commit` is called."""
    Case(folder, may_be_new=True)
    with ExitStack() as stack:
        with errors_named(folder):
            beside = folder if folder.exists() else folder.parent
            scratch = stack.enter_context(scratch_folder(beside))
        yield NewRun(folder, scratch)


class NewRun:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder, self._scratch = folder, scratch
        self._staged = scratch / "run"
        # For each input by its path: where its copy lies in the run, and its files' hashes.
        self._copies: dict[str, tuple[str, dict[str, str]]] = {}
        # The size and the time of each original when it was copied.
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def keep(self, path: str, option: str, *, may_change: bool = False) -> None:
        """Copy a file, or a folder's files as they are read, before the run reads them."""
        original = Path(path)
        if not path or path in self._copies:
            return
        if Path(os.path.realpath(self._folder)).is_relative_to(os.path.realpath(original)):
            raise InputError(
                f"{self._folder}: lies within {path}, so its files would be read as texts. "
                "Keep the case in another place.",
                key="case",
            )
        name = Path(os.path.abspath(path)).name  # noqa: PTH100, as a link keeps its own name
        places = (f"inputs/{option}{f'-{n}' * (n > 1)}/{name}" for n in count(1))
        place = next(one for one in places if not os.path.lexists(self._staged / one))
        hashes = {}
        with errors_named(self._folder):
            for file, rest in _files(original):
                (copy := self._staged / (place + rest)).parent.mkdir(parents=True, exist_ok=True)
                if not may_change:
                    self._stamps[file] = _stamp(file)
                shutil.copy2(file, copy)
                hashes[rest] = sha256_of(copy)
        self._copies[path] = place, hashes

    def commit(self, run: Run, files: Mapping[str, bytes]) -> Case:
        """Add the run with these files of its own, and return the case as it then is."""
        for file, stamp in self._stamps.items():
            if _stamp(file) != stamp:
                raise InputError(
                    f"{file}: changed during the run, so the run is not kept.", file=file
                )
        with errors_named(self._folder):
            (self._folder / RUNS).mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / _LOCK):
                self._add(Case(self._folder, may_be_new=True), run, files)
                return Case(self._folder)

    def _add(self, case: Case, run: Run, files: Mapping[str, bytes]) -> None:
        taken = (int(p.name) for p in (self._folder / RUNS).iterdir() if p.name.isdecimal())
        home = run_folder(max([0, *case.numbers, *taken]) + 1)
        inputs, hashes = self._placed(case, run.inputs, home)
        self._staged.mkdir(exist_ok=True)
        for name, data in {RECORD: attrs.evolve(run, inputs=inputs).to_json(), **files}.items():
            (self._staged / name).write_bytes(data)
            flush(self._staged / name)
            hashes[f"{home}/{name}"] = sha256_of(self._staged / name)
        if case.listing:  # A writer that was killed may have left this step undone.
            self._put(HASHES, case.listing)
        self._put(NEXT_HASHES, case.listing + format_hashes(hashes))
        self._staged.rename(self._folder / home)
        (self._folder / NEXT_HASHES).replace(self._folder / HASHES)

    def _placed(
        self, case: Case, inputs: list[Input], home: str
    ) -> tuple[list[Input], dict[str, str]]:
        """Say where each input is kept. One that an earlier run holds intact is not kept again."""
        earlier = {_content(kept, hashes): kept for kept, hashes in case.inputs.items()}
        placed: list[Input] = []
        listed: dict[str, str] = {}
        for given in inputs:
            place, hashes = self._copies.get(given.path, ("", {}))
            kept = earlier.get(_content(place, hashes))
            if kept and not any(case.fault(kept + rest) for rest in hashes):
                (self._staged / place).rename(self._scratch / f"spare-{len(placed)}")
            elif hashes:
                kept = f"{home}/{place}"
                listed |= {kept + rest: digest for rest, digest in hashes.items()}
            placed.append(attrs.evolve(given, kept=kept))
        return placed, listed

    def _put(self, name: str, data: bytes) -> None:
        (new := self._scratch / "list").write_bytes(data)
        flush(new)
        new.replace(self._folder / name)


def _content(place: str, hashes: Mapping[str, str]) -> object:
    return place.rpartition("/")[2], frozenset(hashes.items())


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns


def _files(path: Path, rest: str = "", above: tuple[str, ...] = ()) -> Iterator[tuple[Path, str]]:
    """Yield each readable file under a path, with the rest of its name after that path."""
    if "\0" in str(path) or not os.access(path, os.R_OK):
        return
    if path.is_file():
        yield path, rest
    elif path.is_dir() and (real := os.path.realpath(path)) not in above:
        for entry in sorted(path.iterdir()):
            # A maildir's subfolders, such as `.Sent`, are the only hidden ones that are read.
            if not is_hidden(entry.name) or os.path.isdir(entry / "cur"):  # noqa: PTH112
                yield from _files(entry, f"{rest}/{entry.name}", (*above, real))
