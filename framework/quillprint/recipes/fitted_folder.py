"""A fitted recipe on disk: `fitted.json`, `state.json` and `arrays.npz` in one folder."""

import hashlib
import json
import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from quillprint.components import Component, components_in
from quillprint.discovery import catalogue
from quillprint.errors import QuillprintError, RecipeError
from quillprint.recipes.blaming import note_folder
from quillprint.recipes.freezing import Freezer, thaw
from quillprint.recipes.loading import build_recipe
from quillprint.recipes.recipe import Fitted
from quillprint.recipes.tables import name_of, versions_of

FORMAT = 1
MANIFEST, STATE, ARRAYS = "fitted.json", "state.json", "arrays.npz"
# What a file manager leaves in any folder that it has shown.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def write_folder(fitted: Fitted, folder: Path) -> None:
    """Write beside the target and rename, so that a failure leaves what was there before."""
    check_target(folder)
    target = folder.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            _write_files(fitted, new)
            _read_files(new)  # A folder that would not open must not replace one that does.
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)
    except OSError as error:
        raise RecipeError(f"{folder}: cannot be written: {error.strerror}.") from error


def check_target(folder: Path) -> None:
    """Only an empty folder or an earlier fitted one may be replaced."""
    try:
        held = {path.name for path in folder.iterdir()} - _LITTER
    except FileNotFoundError:
        return
    except OSError as error:
        raise RecipeError(f"{folder}: cannot be written: {error.strerror}.") from error
    if held not in (set(), {MANIFEST, STATE, ARRAYS}):
        raise RecipeError(f"{folder}: holds other things than a fitted recipe. Name a new folder.")


def read_folder(folder: Path) -> Fitted:
    if not (folder / MANIFEST).is_file():
        raise RecipeError(f"{folder}: not a fitted recipe; there is no {MANIFEST} in it.")
    try:
        return _read_files(folder)
    except QuillprintError as error:
        raise RecipeError(f"{folder}: {str(error).removeprefix(f'{folder}: ')}") from error
    except Exception as error:  # Whatever a damaged file makes a parser or a constructor raise.
        raise RecipeError(f"{folder}: this fitted recipe is damaged ({error!r:.200}).") from error


def _write_files(fitted: Fitted, folder: Path) -> None:
    freezer = Freezer()
    freezer.freeze(fitted)
    used = list(components_in((fitted.recipe, *freezer.components)))
    for component in used:
        if catalogue().entry_of(component) is None:
            raise RecipeError(f"{name_of(component)} is in no plugin, so it cannot be saved.")
    np.savez(folder / ARRAYS, allow_pickle=False, **freezer.arrays)
    (folder / STATE).write_text(json.dumps(freezer.nodes), "ascii")
    manifest: dict[str, Any] = {
        "format": FORMAT,
        "recipe": fitted.recipe.to_dict(),
        "versions": versions_of(*used),
        "revisions": {f"{c.kind} {_full_name(c)}": c.revision for c in used},
        "sha256": {name: _sha256(folder / name) for name in (STATE, ARRAYS)},
    }
    manifest["sha256"]["recipe"] = _recipe_hash(manifest["recipe"])
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "ascii")
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _read_files(folder: Path) -> Fitted:
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] != FORMAT:
        raise RecipeError(f"it is in format {manifest['format']}, and needs a newer quillprint.")
    for name in (STATE, ARRAYS):
        if not (folder / name).is_file():
            raise RecipeError(f"its {name} is missing. Copy the whole folder, or fit it again.")
    hashes = {name: _sha256(folder / name) for name in (STATE, ARRAYS)}
    for name, found in (hashes | {"recipe": _recipe_hash(manifest["recipe"])}).items():
        if found != manifest["sha256"][name]:
            raise RecipeError(f"its {name} was changed or damaged after fitting. Fit it again.")
    for key, revision in manifest["revisions"].items():
        kind, name = key.split(" ", 1)
        if catalogue().find(kind, name).load().revision != revision:
            raise RecipeError(f'"{name}" has changed, so its numbers would be wrong. Fit it again.')
    recipe = build_recipe(manifest["recipe"], str(folder))
    fitted = thaw(json.loads((folder / STATE).read_bytes()), _read_arrays(folder / ARRAYS), recipe)
    if not isinstance(fitted, Fitted):
        raise RecipeError(f"its {STATE} holds no fitted recipe.")
    note_folder(fitted, folder)
    return fitted


def _read_arrays(path: Path) -> dict[str, Any]:
    """They take no more memory than the file takes on disk."""
    with np.load(path, allow_pickle=False) as file:
        members = file.zip.infolist()
        if sum(member.file_size for member in members) > path.stat().st_size or any(
            member.compress_type for member in members
        ):
            raise RecipeError(f"its {ARRAYS} is compressed, which quillprint never writes.")
        return dict(file)


def _full_name(component: Component) -> str:
    entry = catalogue().entry_of(component)
    assert entry is not None
    return entry.full_name


def _recipe_hash(table: Any) -> str:
    return hashlib.sha256(json.dumps(table, sort_keys=True).encode()).hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
