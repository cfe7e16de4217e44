"""Texts that are uploaded once and used again, such as a reference or an archive of sources."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs

from quillprint.cases.corrections import Correction
from quillprint.errors import InputError
from quillprint.server.batches import Batches, copy, following
from quillprint.server.home import Home

FILES = "files"


def listed(home: Home) -> list[dict[str, Any]]:
    found = [described(home, id) for id in home.collections.ids()]
    return sorted(found, key=lambda one: (one["name"].casefold(), one["created"]))


def described(home: Home, id: str) -> dict[str, Any]:
    about = home.collections.about(id)
    return {"id": id} | {key: about[key] for key in ("name", "files", "created")}


def files_in(folder: Path) -> Batches:
    return Batches(folder, FILES)


def add(home: Home, filled: Path, name: str, corrections: Iterable[Correction] = ()) -> str:
    """Keep the files in a folder, with corrections that name them by their paths from it."""
    if not files_in(filled).entries():
        raise InputError(f"{FILES}: give at least one file.")
    files = sum(path.is_file() for path in filled.rglob("*"))
    changes = [attrs.asdict(c) | {"file": os.path.relpath(c.file, FILES)} for c in corrections]
    return home.collections.add(filled, name=name, files=files, corrections=changes)


def put_into(home: Home, id: str, batches: Batches, *, briefly: bool = False) -> list[Correction]:
    """Add a collection's files to a field, and return its corrections for them there.

    Unless it is for one request only, they outlast the collection.
    """
    places = batches.take(files_in(home.collections.path(id)), _link if briefly else copy)
    corrections = (
        Correction(**one | {"file": os.path.normpath(Path(FILES, one["file"]))})
        for one in home.collections.about(id)["corrections"]
    )
    return following(corrections, places)


def _link(source: Path, target: Path) -> None:
    try:
        target.symlink_to(source)
    except OSError:  # Windows lets few users make links.
        copy(source, target)
