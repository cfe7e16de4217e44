"""Evaluating and fitting in one call, for every task."""

import math
from collections.abc import Iterator, Mapping, Sequence, Sized
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.components import DEFAULT_SEED
from quillprint.errors import InputError, QuillprintError, RecipeError
from quillprint.evaluation import answers
from quillprint.evaluation.datasets import Data, Dataset, Shape
from quillprint.evaluation.intervals import (
    FEWEST_GROUPS,
    Interval,
    percentile_interval,
    resample,
    widened,
)
from quillprint.evaluation.result import Difference, Evaluation, label_of
from quillprint.evaluation.study import Outcome, Study
from quillprint.recipes.loading import RecipeLike, is_fitted, resolve
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.tasks import TASKS, Task, load
from quillprint.workers import Workers

_TASKS = {name: task for name, task in TASKS.items() if task.evaluation}
_ONE_RECIPE = str, Path, Mapping, Recipe, Fitted
# A grid beyond this is a slip of the hand, and would run for days.
MOST_RUNS = 1000


@attrs.frozen
class Variant:
    """One recipe, with the values that a sweep gave it."""

    recipe: Recipe | Fitted
    settings: Mapping[str, Any]


class _GivenAnswers(Recipe):
    """Stands for the outside system whose answers are the data."""

    task = "verify"


def evaluate(
    data: Data,
    recipes: RecipeLike | Sequence[RecipeLike] = (),
    *,
    test: Data | None = None,
    overrides: Mapping[str, Any] | None = None,
    sweep: Mapping[str, Sequence[Any]] | None = None,
    folds: int | None = None,
    words: int | None = None,
    known: int | None = None,
    trials: int | None = None,
    tolerance: int | None = None,
    seed: int | None = None,
    workers: Workers | None = None,
) -> list[Evaluation]:
    """Measure each recipe on labelled data: by cross-validation, or on `test`.

    A `str` is a path here. `sweep` maps dotted keys to values, and every combination is run.
    `seed` serves the folds, trials and intervals, and the recipes too.
    Without recipes, the default of each task that the data is made for is measured.
    """
    learnt, tested = Dataset.of(data), None if test is None else Dataset.of(test)
    design = {"folds": folds, "words": words, "known": known, "trials": trials}
    if seed is None:
        seed = DEFAULT_SEED
    else:
        overrides = {"seed": seed, **(overrides or {})}
    study = Study(learnt, tested, workers or Workers(), tolerance=tolerance, seed=seed, **design)
    evaluations = []
    for answer in carry_out(plan(recipes, study, overrides, sweep), study):
        if isinstance(answer, QuillprintError):
            raise answer
        evaluations.append(answer)
    return evaluations


def fit(data: Data, recipe: RecipeLike, *, overrides: Mapping[str, Any] | None = None) -> Fitted:
    """Fit a recipe of any task on labelled data of any shape. A `str` is a path here."""
    return fit_on(Study(Dataset.of(data)), recipe, overrides)


def fit_on(study: Study, recipe: RecipeLike, overrides: Mapping[str, Any] | None) -> Fitted:
    loaded: Recipe | Fitted = resolve(recipe, None, overrides)
    if isinstance(loaded, Fitted):
        raise RecipeError(f"{loaded.recipe.name}: is fitted already. Name the recipe itself.")
    if loaded.task not in _TASKS:  # It needs no labels, and refuses if it has nothing to fit.
        return loaded.fit(study.data.documents)
    if not hasattr(load(str(_TASKS[loaded.task].evaluation)), "fit"):
        raise RecipeError(f'{loaded.name}: a recipe for "{loaded.task}" has nothing to fit.')
    fitted: Fitted = _module(loaded, study).fit(loaded, attrs.evolve(study, seed=loaded.seed))
    return fitted


def default_recipes(data: Dataset) -> list[str]:
    """The default recipe of each task that the data is made for."""
    own = [name for name, task in _TASKS.items() if data.shape.name == task.shapes[0]]
    others = [name for name, task in _TASKS.items() if data.shape.name in task.shapes]
    return own or others or ["verify"]


def plan(
    recipes: RecipeLike | Sequence[RecipeLike],
    study: Study,
    overrides: Mapping[str, Any] | None,
    sweep: Mapping[str, Sequence[Any]] | None,
) -> list[Variant]:
    """Load every recipe with every setting first, so that a slip does not end a long run."""
    given = [recipes] if isinstance(recipes, _ONE_RECIPE) else list(recipes)
    if study.data.shape is Shape.ANSWERS and not (given or sweep or study.test):
        if unheeded := sorted(set(overrides or ()) - {"seed"}):
            raise RecipeError(f"{unheeded[0]}: {study.data} holds answers, so no recipe is run.")
        _check_design(study, ())
        return [Variant(_GivenAnswers(name=str(study.data)), {})]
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
        settings, shared = dict(zip(grid, plain_values, strict=True)), dict(overrides or {})
        if is_fitted(recipe) and shared.get("seed") == study.seed:
            del shared["seed"]  # It serves the trials; the fit keeps its own.
        runs.append(Variant(resolve(recipe, None, shared | settings), settings))
        _module(_unfitted(runs[-1].recipe), study)
        if study.test and isinstance(runs[-1].recipe, Fitted):
            raise RecipeError(
                f"{_unfitted(runs[-1].recipe).name}: is fitted already, and learns nothing from "
                f"{study.data}. Give the test data in its place."
            )
    _check_design(study, [_TASKS[_unfitted(run.recipe).task] for run in runs])
    return runs


def _check_design(study: Study, tasks: Sequence[Task]) -> None:
    """Refuse an option that no run uses, as the user would believe in a test not made."""
    for name in sorted({name for task in _TASKS.values() for name in task.design}):
        if getattr(study, name) is not None and not any(name in task.design for task in tasks):
            users = " or ".join(key for key, task in _TASKS.items() if name in task.design)
            raise InputError(f"{name}: only a recipe for {users} takes this option.")


def carry_out(runs: Sequence[Variant], study: Study) -> Iterator[Evaluation | QuillprintError]:
    """Yield each run's result, or why it has none. Each is compared with its task's first."""
    firsts: dict[str, tuple[Evaluation, list[Any], dict[str, Floats]]] = {}
    for run in runs:
        recipe = _unfitted(run.recipe)
        try:
            outcome: Outcome = _module(recipe, study).evaluate(run.recipe, study)
        except (InputError, RecipeError) as error:
            label = label_of(recipe.name, run.settings)
            yield type(error)(f"{label}: {error}") if len(runs) > 1 else error
            continue
        result, draws = _summarize(run, outcome, study.seed)
        groups = list(outcome.groups)
        first, first_groups, first_draws = firsts.setdefault(recipe.task, (result, groups, draws))
        if first is not result and first_groups == groups:
            names = [name for name in result.metrics if name in first.metrics]
            gaps = {name: result.metrics[name] - first.metrics[name] for name in names}
            intervals = _intervals(
                {name: draws[name] - first_draws[name] for name in names}, outcome
            )
            result = attrs.evolve(result, difference=Difference(first.label, gaps, intervals))
        yield result


def _summarize(run: Variant, outcome: Outcome, seed: int) -> tuple[Evaluation, dict[str, Floats]]:
    """The result, and each metric's value in each resample."""
    items = len(outcome.groups)
    metrics = {name: float(value) for name, value in outcome.measure(np.arange(items)).items()}
    table = resample(outcome, list(metrics), seed)
    draws = dict(zip(metrics, table.T, strict=True))
    intervals = _intervals(draws, outcome)
    for name, count in outcome.shares.items():
        if name in intervals and count:
            intervals[name] = widened(intervals[name], metrics[name], count)
    # A perfect figure is the same in every resample, which does not make it certain.
    intervals = {name: (low, high) for name, (low, high) in intervals.items() if low < high}
    warnings = outcome.warnings
    if not len(table):
        warnings += (
            f"The data has fewer than {FEWEST_GROUPS} independent parts, too few for confidence "
            "intervals. Other data may give very different figures.",
        )
    recipe = _unfitted(run.recipe)
    result = Evaluation(
        recipe=recipe.name,
        task=recipe.task,
        settings=run.settings,
        metrics=metrics,
        intervals=intervals,
        difference=None,
        method=outcome.method,
        items=items,
        details=outcome.details,
        warnings=warnings,
        provenance=outcome.provenance,
    )
    return result, draws


def _intervals(draws: Mapping[str, Floats], outcome: Outcome) -> dict[str, Interval]:
    groups = len(set(outcome.groups))
    return {name: ends for name, row in draws.items() if (ends := percentile_interval(row, groups))}


def _unfitted(recipe: Recipe | Fitted) -> Recipe:
    return recipe.recipe if isinstance(recipe, Fitted) else recipe


def _module(recipe: Recipe, study: Study) -> ModuleType:
    """The module that evaluates the recipe's task, if the data suits it."""
    if isinstance(recipe, _GivenAnswers):
        return answers
    if recipe.task not in _TASKS:
        raise RecipeError(f'{recipe.name}: "{recipe.task}" has no truth to be measured against.')
    task = _TASKS[recipe.task]
    shapes = [Shape[name] for name in task.shapes]
    for dataset in filter(None, (study.data, study.test)):
        if dataset.shape not in shapes:
            raise InputError(
                f'{dataset}: looks like {dataset.shape.value}, but "{recipe.name}" is a recipe '
                f"for {recipe.task}, which needs {' or '.join(shape.value for shape in shapes)}."
            )
    module: ModuleType = load(str(task.evaluation))
    return module
