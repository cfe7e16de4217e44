"""Making a recipe from its table of keys and the caller's overrides."""

import copy
import os
from collections.abc import Mapping
from typing import Any

from quillprint.components import DEFAULT_SEED
from quillprint.errors import RecipeError, suggest
from quillprint.recipes.building import FORMAT, Builder
from quillprint.tasks import TASKS, load


def build_recipe(
    table: Mapping[str, Any], name: str, overrides: Mapping[str, Any] | None = None
) -> Any:
    """Return an instance of the task's recipe class, or raise every error in the table at once."""
    try:
        return _build(copy.deepcopy(dict(table)), name, overrides or {})
    except RecursionError:
        raise RecipeError(f"{name}: nested too deeply for a recipe.") from None


def _build(keys: dict[str, Any], name: str, overrides: Mapping[str, Any]) -> Any:
    keys = spelt_out(keys)
    for key, value in overrides.items():
        is_list = key == "guards" and isinstance(value, list | tuple)
        _set(keys, "guards.run" if is_list else key, _as_in_a_file(value))
    check_format(keys.pop("format", FORMAT), name)
    task = keys.pop("task", None)
    if not isinstance(task, str) or task not in TASKS:
        problem = "is missing." if task is None else f'there is no task "{task}".'
        raise RecipeError(f"{name}: task: {problem}{suggest(str(task), TASKS)}")
    seed = keys.get("seed")
    builder = Builder(seed if type(seed) is int and 0 <= seed < 2**32 else DEFAULT_SEED)
    recipe = builder.instance(load(TASKS[task].recipe), keys, name=name)
    if builder.problems:
        raise RecipeError("\n".join(f"{name}: {problem}" for problem in builder.problems))
    return recipe


def spelt_out(table: dict[str, Any]) -> dict[str, Any]:
    """`guards = [...]` is short for `guards.run = [...]`."""
    is_list = isinstance(table.get("guards"), list)
    return table | {"guards": {"run": table["guards"]}} if is_list else table


def check_format(number: object, name: str) -> None:
    if type(number) is not int or number != FORMAT:
        newer = " It needs a newer quillprint." if type(number) is int and number > FORMAT else ""
        raise RecipeError(f"{name}: format: must be {FORMAT}, not {number!r}.{newer}")


def _as_in_a_file(value: Any) -> Any:
    """Copy a caller's value, converting NumPy's numbers, paths and None to TOML's types."""
    if isinstance(value, Mapping):
        return {str(key): _as_in_a_file(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_as_in_a_file(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return "none" if value is None else value.tolist() if hasattr(value, "tolist") else value


def _set(table: dict[str, Any], dotted: str, value: Any) -> None:
    holder: Any = table
    *parents, last = dotted.split(".")
    for part in parents:
        key = _key_in(holder, part, dotted)
        inner = holder[key] if isinstance(holder, list) else holder.get(key, {})
        holder[key] = {"use": inner} if isinstance(inner, str) else inner
        holder = holder[key]
    holder[_key_in(holder, last, dotted)] = value


def _key_in(holder: object, part: str, dotted: str) -> Any:
    if isinstance(holder, dict):
        return part
    if not isinstance(holder, list):
        raise RecipeError(f'{dotted}: the key before "{part}" holds a value, not a table.')
    if part not in map(str, range(len(holder))):
        raise RecipeError(f'{dotted}: "{part}" is no place in a list of {len(holder)}, from 0.')
    return int(part)
