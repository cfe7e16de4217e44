"""A fitted recipe on disk: `fitted.json`, `state.json` and `arrays.npz` in one folder."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from quillprint.components import Component, components_in
from quillprint.discovery import catalogue, versions_of
from quillprint.errors import QuillprintError, RecipeError
from quillprint.output.files import replacing_folder, sha256_of
from quillprint.recipes.assembly import build_recipe
from quillprint.recipes.fitted.migration import OutdatedState, with_former_tokenizer
from quillprint.recipes.fitted.state import Freezer, OutdatedError, thaw
from quillprint.recipes.tables import name_of

FORMAT = 1
MANIFEST, STATE, ARRAYS = "fitted.json", "state.json", "arrays.npz"
# Files that a file manager leaves in any folder that it has shown.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def write_folder(fitted: object, recipe: Any, folder: Path) -> None:
    """Save a fitted state and its recipe. After a failure the folder is as it was before."""
    check_target(folder)
    try:
        with replacing_folder(folder) as new:
            _write_files(fitted, recipe, new)
            # A folder that would not open must not replace one that does.
            _read_files(new, migrate=False)
    except OSError as error:
        raise _unwritable(folder, error) from error


def check_target(folder: Path) -> None:
    """Refuse to replace anything but an empty folder or an earlier fitted one."""
    try:
        held = {path.name for path in folder.iterdir()} - _LITTER
    except FileNotFoundError:
        return
    except OSError as error:
        raise _unwritable(folder, error) from error
    if held not in (set(), {MANIFEST, STATE, ARRAYS}):
        raise RecipeError(
            f"{folder}: holds other things than a fitted recipe. Name a new folder.",
            code="cannot-write",
            file=folder,
        )


def read_folder(folder: Path) -> object:
    """Open a fitted folder, or raise a `RecipeError` that says why it cannot be used."""
    if not (folder / MANIFEST).is_file():
        raise RecipeError(
            f"{folder}: not a fitted recipe; there is no {MANIFEST} in it.",
            code="bad-folder",
            file=folder,
        )
    try:
        return _read_files(folder)
    except QuillprintError as error:
        raise RecipeError(str(error).removeprefix(f"{folder}: "), code="bad-folder").within(
            folder
        ) from error
    except Exception as error:  # Whatever a damaged file makes a parser or a constructor raise.
        raise RecipeError(
            f"{folder}: this fitted recipe is damaged ({error!r:.200}).",
            code="bad-folder",
            file=folder,
        ) from error


def _unwritable(folder: Path, error: OSError) -> RecipeError:
    return RecipeError(f"cannot be written: {error.strerror}.", code="cannot-write").within(folder)


def _write_files(fitted: object, recipe: Any, folder: Path) -> None:
    freezer = Freezer(type(recipe))
    freezer.freeze(fitted)
    used = list(components_in((recipe, *freezer.components)))
    for component in used:
        if catalogue().entry_of(component) is None:
            raise RecipeError(f"{name_of(component)} is in no plugin, so it cannot be saved.")
    np.savez(folder / ARRAYS, allow_pickle=False, **freezer.arrays)
    (folder / STATE).write_text(json.dumps(freezer.nodes), "ascii")
    manifest: dict[str, Any] = {
        "format": FORMAT,
        "recipe": recipe.to_dict(),
        "versions": versions_of(*used),
        "revisions": {f"{c.kind} {_full_name(c)}": c.revision for c in used},
        "sha256": {name: sha256_of(folder / name) for name in (STATE, ARRAYS)},
    }
    manifest["sha256"]["recipe"] = _recipe_hash(manifest["recipe"])
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "ascii")


def _read_files(folder: Path, *, migrate: bool = True) -> object:
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] != FORMAT:
        raise RecipeError(f"it is in format {manifest['format']}, and needs a newer quillprint.")
    for name in (STATE, ARRAYS):
        if not (folder / name).is_file():
            raise RecipeError(f"its {name} is missing. Copy the whole folder, or fit it again.")
    hashes = {name: sha256_of(folder / name) for name in (STATE, ARRAYS)}
    for name, found in (hashes | {"recipe": _recipe_hash(manifest["recipe"])}).items():
        if found != manifest["sha256"][name]:
            raise RecipeError(f"its {name} was changed or damaged after fitting. Fit it again.")
    recipe = build_recipe(manifest["recipe"], str(folder), is_stored=True)
    nodes, arrays = json.loads((folder / STATE).read_bytes()), _read_arrays(folder / ARRAYS)
    recipe = with_former_tokenizer(recipe, nodes, arrays)
    changed = [key for key, revision in manifest["revisions"].items() if _revision(key) != revision]
    try:
        if changed:
            name = changed[0].partition(" ")[2]
            raise OutdatedError(
                f'"{name}" has changed, so its numbers would be wrong. Fit it again.'
            )
        return thaw(nodes, arrays, recipe)
    except OutdatedError as error:
        if not migrate:
            raise
        old = OutdatedState(nodes, arrays, recipe, error, bool(changed))
        return old.field("recipe").refit(old)


def _revision(key: str) -> int | None:
    """Return the revision of the installed component "KIND NAME", or None if there is none."""
    try:
        return catalogue().find(*key.split(" ", 1)).load().revision
    except RecipeError:
        return None


def _read_arrays(path: Path) -> dict[str, Any]:
    """Read the arrays, unless they would take more memory than the file takes on disk."""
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
