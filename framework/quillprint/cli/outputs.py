"""Refusing the places that a command could not write to, before any work is spent."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from quillprint.errors import InputError
from quillprint.output.files import check_file, errors_named
from quillprint.reports.destination import REPORT

# The options that name them. A command checks that a file which it replaces is of its own kind.
_FOLDERS = ("case", "sheets", "export")
_FILES = ("common", "output", "csv", "answers", "report")


def check_outputs(options: Mapping[str, Any]) -> None:
    taken: dict[Path, str] = {}
    for name in (*_FOLDERS, *_FILES):
        # To `evaluate`, a dash is standard output.
        if (path := options.get(name)) is None or (path == "-" and name in ("csv", "answers")):
            continue
        if name in _FOLDERS:
            _check_folder(name, path)
        elif name == "report":
            check_file(Path(path), REPORT)
        real = Path(os.path.realpath(path))
        if name != "case" and (case := options.get("case")):
            _check_outside(Path(case), name, path)
        if (other := taken.setdefault(real, name)) != name and other != "case":
            raise InputError(f"{path}: --{other} and --{name} need a file each.", key=name)


def _check_folder(name: str, path: str | Path) -> None:
    if path == "":
        raise InputError(f"--{name}: an empty name is no folder.", key=name)
    folder = Path(path)
    with errors_named(folder):
        with suppress(FileNotFoundError):
            folder.stat()
        nearest = next(one for one in (folder, *folder.parents) if os.path.lexists(one))
        if not nearest.is_dir():
            raise InputError(f"{path}: is a file, but --{name} needs a folder.", key=name)
        if not os.access(nearest, os.W_OK):
            raise InputError(f"{path}: cannot be written: Permission denied.", key=name)


def _check_outside(case: Path, name: str, path: str) -> None:
    """A new case needs an empty folder, and only its report is written after it is kept."""
    from quillprint.cases.folder import HASHES, RUNS

    real, top = Path(os.path.realpath(path)), Path(os.path.realpath(case))
    is_open = (case / HASHES).exists() or (name == "report" and real != top)
    if any(map(real.is_relative_to, (top / RUNS, top / HASHES) if is_open else (top,))):
        raise InputError(f"{path}: lies within the case {case}. Name a place beside it.", key=name)
