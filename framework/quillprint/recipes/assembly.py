"""Making a recipe from its table of keys and the caller's overrides."""

import copy
from collections.abc import Mapping
from typing import Any

import attrs

from quillprint.components import DEFAULT_SEED
from quillprint.errors import RecipeError, suggest
from quillprint.features.similarity import Similarity
from quillprint.recipes.building import FORMAT, Builder, takes_similarity
from quillprint.recipes.edits import set_key
from quillprint.recipes.tables import keys_of
from quillprint.tasks import TASKS, load


def build_recipe(
    table: Mapping[str, Any],
    name: str,
    overrides: Mapping[str, Any] | None = None,
    *,
    is_stored: bool = False,
) -> Any:
    """Return an instance of the task's recipe class, or raise every error in the table at once."""
    try:
        return _build(copy.deepcopy(dict(table)), name, overrides or {}, is_stored)
    except RecursionError:
        raise RecipeError(f"{name}: nested too deeply for a recipe.", file=name) from None


def _build(keys: dict[str, Any], name: str, overrides: Mapping[str, Any], is_stored: bool) -> Any:
    keys = spelt_out(keys)
    for key, value in overrides.items():
        is_list = key == "guards" and isinstance(value, list | tuple)
        set_key(keys, "guards.run" if is_list else key, value)
    check_format(keys.pop("format", FORMAT), name)
    task = keys.pop("task", None)
    if not isinstance(task, str) or task not in TASKS:
        problem = "is missing." if task is None else f'there is no task "{task}".'
        raise RecipeError(
            f"{name}: task: {problem}{suggest(str(task), TASKS)}", file=name, key="task"
        )
    seed = keys.get("seed")
    builder = Builder(seed if type(seed) is int and 0 <= seed < 2**32 else DEFAULT_SEED)
    builder.is_stored = is_stored
    if "similarity" in keys:
        # A wrong measure is reported below, with the recipe's other errors.
        measure = attrs.evolve(builder, problems=[]).value(
            Similarity, keys["similarity"], "similarity"
        )
        builder.similarity = measure if isinstance(measure, Similarity) else None
    recipe = builder.instance(load(TASKS[task].recipe), keys, name=name)
    if builder.problems:
        raise RecipeError.of_all([problem.within(name) for problem in builder.problems])
    if builder.similarity and "similarity" in overrides and not _uses_similarity(recipe):
        raise RecipeError(
            f"{name}: similarity: no component of this recipe takes a measure.",
            file=name,
            key="similarity",
        )
    return recipe


def spelt_out(table: dict[str, Any]) -> dict[str, Any]:
    """Expand `guards = [...]`, which is short for `guards.run = [...]`."""
    is_list = isinstance(table.get("guards"), list)
    return table | {"guards": {"run": table["guards"]}} if is_list else table


def check_format(number: object, name: str) -> None:
    if type(number) is not int or number != FORMAT:
        newer = " It needs a newer quillprint." if type(number) is int and number > FORMAT else ""
        raise RecipeError(
            f"{name}: format: must be {FORMAT}, not {number!r}.{newer}", file=name, key="format"
        )


def _uses_similarity(recipe: Any) -> bool:
    fields = keys_of(type(recipe))
    is_required = fields["similarity"].default is attrs.NOTHING
    return is_required or _compares_vectors(tuple(getattr(recipe, key) for key in fields))


def _compares_vectors(value: object) -> bool:
    """Whether a value, or anything within it, has an option `similarity`."""
    if isinstance(value, tuple):
        return any(map(_compares_vectors, value))
    if not attrs.has(cls := type(value)):
        return False
    return takes_similarity(cls) or any(_compares_vectors(getattr(value, k)) for k in keys_of(cls))
