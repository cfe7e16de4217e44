"""Texts that are uploaded once and used again, such as a reference or an archive of sources."""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from quillprint.cases.corrections import Correction
from quillprint.errors import InputError
from quillprint.server.home import Home
from quillprint.server.uploads import entries, free_place

FILES = "files"


def listed(home: Home) -> list[dict[str, Any]]:
    found = [described(home, id) for id in home.collections.ids()]
    return sorted(found, key=lambda one: (one["name"].casefold(), one["created"]))


def described(home: Home, id: str) -> dict[str, Any]:
    about = home.collections.about(id)
    return {"id": id} | {key: about[key] for key in ("name", "files", "created")}


def add(home: Home, filled: Path, name: str, corrections: Iterable[Correction] = ()) -> str:
    """Keep the folder `FILES` within `filled`. Corrections name files from within `FILES`."""
    if not entries(filled / FILES):
        raise InputError(f"{FILES}: give at least one file.")
    files = sum(path.is_file() for path in (filled / FILES).rglob("*"))
    changes = list(map(attrs.asdict, corrections))
    return home.collections.add(filled, name=name, files=files, corrections=changes)


def put_into(home: Home, id: str, folder: Path, *, briefly: bool = False) -> list[Correction]:
    """Add a collection's files to a folder, and return its corrections for them there.

    Unless it is for one request only, they outlast the collection.
    """
    source, names = home.collections.path(id) / FILES, {}
    folder.mkdir(exist_ok=True)
    for name in entries(source):
        names[name] = (place := free_place(folder, name)).name
        if briefly:
            with suppress(OSError):  # Windows lets few users make links.
                place.symlink_to(source / name)
                continue
        copy(source / name, place)
    corrections = [Correction(**one) for one in home.collections.about(id)["corrections"]]
    return [attrs.evolve(one, file=_renamed(one.file, names)) for one in corrections]


def copy(source: Path, target: Path) -> None:
    """Hard links would save space, but a run takes two for one file, and its replay would not."""
    if source.is_dir():
        shutil.copytree(source, target, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(source, target)


def _renamed(file: str, names: Mapping[str, str]) -> str:
    top, slash, rest = file.replace(os.sep, "/").partition("/")
    return str(Path(names.get(top, top) + slash + rest))
