"""Planning an experiment: every recipe with every combination of the swept values."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs
import numpy as np

from quillprint.errors import InputError, RecipeError
from quillprint.evaluation import given_answers
from quillprint.evaluation.datasets import Dataset, Shape
from quillprint.evaluation.study import DESIGN, Study
from quillprint.recipes.edits import in_order
from quillprint.recipes.loading import RecipeLike, is_fitted, resolve
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.tasks import TASKS, Task, load

EVALUATED_TASKS = {name: task for name, task in TASKS.items() if task.evaluation}
# A larger grid is almost surely a mistake, and would run for days.
MOST_RUNS = 1000
_ONE_RECIPE = str, Path, Mapping, Recipe, Fitted


@attrs.frozen
class PlannedRun:
    """One recipe, with the values that a sweep gave to it and to the design."""

    recipe: Recipe | Fitted
    settings: Mapping[str, Any]

    @property
    def unfitted(self) -> Recipe:
        return self.recipe.recipe if isinstance(self.recipe, Fitted) else self.recipe

    @property
    def design(self) -> dict[str, Any]:
        """The swept options that belong to the study, such as the length of the texts."""
        return {key: value for key, value in self.settings.items() if key in DESIGN}


class _GivenAnswers(Recipe):
    """Stands for the outside system whose answers are the data."""

    task = "verify"


def default_recipes(data: Dataset) -> list[str]:
    """Return the default recipe of each task that the data is made for."""
    own = [name for name, task in EVALUATED_TASKS.items() if data.shape.name == task.shapes[0]]
    others = [name for name, task in EVALUATED_TASKS.items() if data.shape.name in task.shapes]
    return own or others or ["verify"]


def plan(
    recipes: RecipeLike | Sequence[RecipeLike],
    study: Study,
    overrides: Mapping[str, Any] | None,
    sweep: Mapping[str, Sequence[Any]] | None,
) -> list[PlannedRun]:
    """Load every recipe with every setting, so that a mistake is found before any run starts."""
    given = [recipes] if isinstance(recipes, _ONE_RECIPE) else list(recipes)
    if study.data.shape is Shape.ANSWERS and not (given or sweep or study.test):
        if unheeded := sorted(set(overrides or ()) - {"seed"}):
            raise RecipeError(f"{unheeded[0]}: {study.data} holds answers, so no recipe is run.")
        _check_design(study, (), ())
        return [PlannedRun(_GivenAnswers(name=str(study.data)), {})]
    given = given or list(default_recipes(study.data))
    grid = dict(sweep or {})
    for key, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Sized) or not len(values):
            raise RecipeError(f"{key}: a sweep needs a list of values, not {values!r}.")
    if (count := len(given) * math.prod(map(len, grid.values()))) > MOST_RUNS:
        raise RecipeError(f"the sweep makes {count:,} runs; the most is {MOST_RUNS:,}.")
    runs = []
    for recipe, *values in product(given, *grid.values()):
        plain_values = (v.item() if isinstance(v, np.generic) else v for v in values)
        runs.append(_run(recipe, dict(zip(grid, plain_values, strict=True)), study, overrides))
    _check_design(study, grid, [TASKS[run.unfitted.task] for run in runs])
    return runs


def _run(
    recipe: RecipeLike, settings: dict[str, Any], study: Study, overrides: Mapping[str, Any] | None
) -> PlannedRun:
    changes = dict(overrides or {})
    if is_fitted(recipe) and changes.get("seed") == study.seed:
        del changes["seed"]  # It serves the trials; the fit keeps its own.
    swept = [(key, value) for key, value in settings.items() if key not in DESIGN]
    run = PlannedRun(resolve(recipe, None, in_order([*changes.items(), *swept])), settings)
    module_for(run.unfitted, attrs.evolve(study, **run.design))
    if study.test and isinstance(run.recipe, Fitted):
        raise RecipeError(
            f"{run.unfitted.name}: is fitted already, and learns nothing from "
            f"{study.data}. Give the test data in its place."
        )
    return run


def _check_design(study: Study, swept: Iterable[str], tasks: Sequence[Task]) -> None:
    """Refuse an option that no run uses, since the user would believe that it had been applied."""
    for name in DESIGN:
        is_given = getattr(study, name) is not None
        if is_given and name in swept:
            raise InputError(f"{name}: is both set and swept. Give all its values in one place.")
        if (is_given or name in swept) and not any(name in task.design for task in tasks):
            users = " or ".join(key for key, task in TASKS.items() if name in task.design)
            raise InputError(f"{name}: only a recipe for {users} takes this option.")


def module_for(recipe: Recipe, study: Study) -> ModuleType:
    """Return the module that evaluates the recipe's task, if the data suits it."""
    if isinstance(recipe, _GivenAnswers):
        return given_answers
    if recipe.task not in EVALUATED_TASKS:
        raise RecipeError(
            f'{recipe.name}: "{recipe.task}" has no truth to be measured against.', file=recipe.name
        )
    task = EVALUATED_TASKS[recipe.task]
    shapes = [Shape[name] for name in task.shapes]
    for dataset in filter(None, (study.data, study.test)):
        if dataset.shape not in shapes:
            raise InputError(
                f'{dataset}: looks like {dataset.shape.value}, but "{recipe.name}" is a recipe '
                f"for {recipe.task}, which needs {' or '.join(shape.value for shape in shapes)}.",
                file=str(dataset),
            )
    module: ModuleType = load(str(task.evaluation))
    return module
