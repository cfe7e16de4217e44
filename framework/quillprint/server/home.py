"""The server's own folder, which only its owner can read: cases, collections and scratch space."""

import json
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from quillprint.errors import InputError
from quillprint.output.files import FileKind, errors_named, write_file

_MARK, _ABOUT = ".quillprint-home", "about.json"
_ID = re.compile("[0-9a-f]{16}")
_LONGEST_NAME = 120
# Nobody else writes in this folder.
OWN_FILE = FileKind("file of the app", lambda _: True)


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    write_file(path, OWN_FILE, json.dumps(value, indent=1).encode())


def checked_name(given: object) -> str:
    """Return a case's or a collection's name on one line."""
    name = (
        " ".join(given.encode(errors="replace").decode().split()) if isinstance(given, str) else ""
    )
    if not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(f"name: give a name of 1 to {_LONGEST_NAME} characters.")
    return name


class Shelf:
    """Folders that go by random ids, each with a description, and appear and vanish as a whole."""

    def __init__(self, folder: Path, scratch: Path, noun: str) -> None:
        self._folder, self._scratch, self._noun = folder, scratch, noun
        folder.mkdir(exist_ok=True)

    def ids(self) -> list[str]:
        return [path.name for path in self._folder.iterdir() if _ID.fullmatch(path.name)]

    def path(self, id: str) -> Path:
        if not (_ID.fullmatch(id) and (self._folder / id).is_dir()):
            raise InputError(f"There is no {self._noun} with this id.", code="not-found")
        return self._folder / id

    def about(self, id: str) -> dict[str, Any]:
        return dict(read_json(self.path(id) / _ABOUT))

    def update(self, id: str, **changes: object) -> None:
        write_json(self.path(id) / _ABOUT, self.about(id) | changes)

    def add(self, filled: Path, **about: object) -> str:
        """Move a folder from the scratch space onto the shelf, and return its id."""
        write_json(filled / _ABOUT, {"format": 1, "created": now(), **about})
        filled.rename(self._folder / (id := secrets.token_hex(8)))
        return id

    def delete(self, id: str) -> None:
        shutil.rmtree(self.path(id).rename(self._scratch / f"deleted-{id}"))


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder, self.scratch = folder, folder / "scratch"
        # It may hold texts, if the last server was killed.
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(exist_ok=True)
        self.cases = Shelf(folder / "cases", self.scratch, "case")
        self.collections = Shelf(folder / "collections", self.scratch, "saved collection")

    @contextmanager
    def scratch_folder(self) -> Iterator[Path]:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def opened(folder: Path) -> Iterator[Home]:
    """Take a folder for one server. In a folder that holds other things, it takes a subfolder."""
    with errors_named(folder):
        folder = folder.expanduser().resolve()
        while folder.is_dir() and not (folder / _MARK).exists() and any(folder.iterdir()):
            folder /= "quillprint"
        folder.mkdir(0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
        (folder / _MARK).touch()
        lock = FileLock(folder / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"{folder}: another quillprint server is using this folder. Open the address that "
                "it printed, or stop it first."
            ) from None
        home = Home(folder)
    try:
        yield home
    finally:
        lock.release()
