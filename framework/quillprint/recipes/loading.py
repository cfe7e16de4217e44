"""Loading a recipe by name, from a file or from a fitted folder, with `extends` and overrides."""

import hashlib
import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import attrs

from quillprint.components import components_in
from quillprint.discovery import RECIPE, catalogue
from quillprint.errors import InputError, RecipeError, errors_about
from quillprint.reading.source import Source
from quillprint.recipes.assembly import build_recipe, check_format, spelt_out
from quillprint.recipes.building import FORMAT, MOST_DEPTH
from quillprint.recipes.edits import as_in_a_file, merge
from quillprint.recipes.recipe import Fitted, Recipe

RecipeLike: TypeAlias = str | Path | Mapping[str, Any] | Recipe | Fitted

# A recipe with long word lists in it is a few tens of kilobytes.
MOST_RECIPE_BYTES = 1_000_000
# TOML's parser takes time and memory by the square of a dotted key's length.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}"""
)


def load_recipe(
    source: str | Path | Mapping[str, Any], overrides: Mapping[str, Any] | None = None
) -> Any:
    """Load the recipe with that name, or the TOML file or the fitted folder at that path.

    `source` may also be a dictionary with a file's keys, such as `recipe.to_dict()` returns.
    `overrides` maps dotted keys to values, and a value may also be a component itself, installed
    or not. The result is the recipe class of the file's task, or for a folder that task's fitted
    recipe.
    """
    if isinstance(source, Mapping):
        table = _extended(checked_table(source), Path("recipe"), ())
        return with_files(build_recipe(table, "recipe", overrides))
    path = _locate(source, Path())
    if path.is_dir():
        from quillprint.recipes.fitted.folder import read_folder

        if not isinstance(fitted := read_folder(path), Fitted):
            raise RecipeError(f"{path}: it holds no fitted recipe.", code="bad-folder", file=path)
        return _unchanged(fitted, overrides)
    with errors_about(source):
        return with_files(build_recipe(table_of(path), str(source), overrides))


def is_fitted(recipe: RecipeLike) -> bool:
    return (
        _locate(recipe, Path()).is_dir()
        if isinstance(recipe, str | Path)
        else isinstance(recipe, Fitted)
    )


def is_named(name: str) -> bool:
    """Whether an installed recipe has this name, which then hides a file or folder."""
    return any(name in (entry.name, entry.full_name) for entry in catalogue().of_kind(RECIPE))


def resolve(
    recipe: RecipeLike, task: str | None, overrides: Mapping[str, Any] | None = None
) -> Any:
    """Load whatever a caller gave as `recipe=`, and check that it is for `task`, if given."""
    if isinstance(recipe, str | Path | Mapping):
        recipe = load_recipe(recipe, overrides)
    elif isinstance(recipe, Fitted):
        recipe = _unchanged(recipe, overrides)
    elif not isinstance(recipe, Recipe):
        raise RecipeError(f"recipe: must be a name, a path or a loaded recipe, not {recipe!r:.60}.")
    elif overrides:
        recipe = with_files(build_recipe(recipe.to_editable_dict(), recipe.name, overrides))
    plain = recipe.recipe if isinstance(recipe, Fitted) else recipe
    assert isinstance(plain, Recipe)
    if task not in (None, plain.task):
        raise RecipeError(
            f'{plain.name}: this recipe is for "{plain.task}", not for "{task}".',
            code="wrong-task",
            file=plain.name,
            key="task",
        )
    return recipe


def with_files(recipe: Recipe) -> Recipe:
    """Record the hash of each file that a component's `read_files` method returns."""
    hashes: dict[str, str] = {}
    for component in components_in(recipe):
        if read := getattr(component, "read_files", None):
            with suppress(InputError):  # The component says so itself, if the job needs the file.
                hashes |= {s.name: hashlib.sha256(s.data).hexdigest() for s in read()}
    return attrs.evolve(recipe, files=hashes) if hashes else recipe


def parse_setting(setting: str) -> tuple[str, Any]:
    """Split KEY=VALUE. The value is TOML, but a string needs no quotes."""
    key, equals, value = setting.partition("=")
    if not equals or not key.strip():
        raise RecipeError(f'"{setting}": write KEY=VALUE, such as verifier.iterations=500.')
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return key.strip(), value.strip()


def _read_table(path: Path) -> dict[str, Any]:
    """Read one recipe file, without following `extends`."""
    # A plugin's recipes are in UTF-8, as TOML requires; a user's editor may have saved otherwise.
    installed = any(entry.target == str(path) for entry in catalogue().of_kind(RECIPE))
    try:
        source = Source.of(path, "utf-8" if installed else None, MOST_RECIPE_BYTES)
        if _ENDLESS_KEY.search(text := source.text()):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise RecipeError(f"{path}: nested too deeply for a recipe.") from None
    except ValueError as error:
        cause = str(error).removeprefix(f"{path}: ")
        raise RecipeError(f"{path}: not a valid TOML recipe: {cause}") from None


def _locate(source: str | Path, beside: Path) -> Path:
    """Find a recipe's path. An installed name wins over a file or folder of the same name."""
    exists = bool(source) and os.path.exists(beside / source)  # noqa: PTH110, for any string
    if isinstance(source, str) and (is_named(source) or not (exists or source.endswith(".toml"))):
        return Path(catalogue().find(RECIPE, source).target)
    if not exists:
        raise RecipeError(
            f"{beside / source}: no such recipe file or fitted folder.",
            code="not-found",
            file=beside / source,
        )
    return beside / source


def table_of(path: Path, extending: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Read a recipe file, and merge its keys over those of the recipe that it extends."""
    if path.resolve() in extending:
        raise RecipeError(f"{path}: extends: this recipe comes back to itself.")
    if len(extending) > MOST_DEPTH:
        raise RecipeError(f"{path}: extends: more than {MOST_DEPTH} recipes extend one another.")
    return _extended(_read_table(path), path, extending)


def checked_table(source: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(as_in_a_file(source))
    except RecursionError:
        raise RecipeError("recipe: nested too deeply for a recipe.") from None


def _extended(table: dict[str, Any], path: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    """Merge the table of the file at `path` over the recipe that it extends, if any."""
    table = spelt_out(table)
    check_format(table.get("format", FORMAT), str(path))
    parent = table.pop("extends", None)
    if parent is None:
        return table
    if not isinstance(parent, str):
        raise RecipeError(f"{path}: extends: must be the name or the path of one recipe.")
    try:
        parent_path = _locate(parent, path.parent)
    except RecipeError as error:
        raise RecipeError(f"extends: {error}", code=error.code, key="extends").within(
            path
        ) from None
    try:
        merged: dict[str, Any] = merge(table_of(parent_path, (*extending, path.resolve())), table)
    except RecursionError:
        raise RecipeError(f"{path}: nested too deeply for a recipe.") from None
    return merged


def _unchanged(fitted: Fitted, overrides: Mapping[str, Any] | None) -> Fitted:
    recipe, overrides = fitted.recipe, dict(overrides or {})
    # To name the language that it found for itself changes nothing.
    if (found := getattr(fitted, "language", None)) and overrides.get("language") == found.code:
        overrides.pop("language", None)
    if overrides and build_recipe(recipe.to_editable_dict(), recipe.name, overrides) != recipe:
        raise RecipeError(
            f"{recipe.name}: {', '.join(overrides)}: a fitted recipe cannot be changed, as its "
            "numbers were learnt with the old value. Fit it again with the new one.",
            file=recipe.name,
            key=next(iter(overrides)),
        )
    return fitted
