"""Evaluating and fitting in one call, for every task."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from quillprint.components import DEFAULT_SEED
from quillprint.errors import QuillprintError, RecipeError
from quillprint.evaluation.datasets import Data, Dataset
from quillprint.evaluation.planning import EVALUATED_TASKS, module_for, plan
from quillprint.evaluation.result import Evaluation
from quillprint.evaluation.running import carry_out
from quillprint.evaluation.study import Study
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.tasks import load
from quillprint.workers import Workers


def evaluate(
    data: Data,
    recipes: RecipeLike | Sequence[RecipeLike] = (),
    *,
    test: Data | None = None,
    overrides: Mapping[str, Any] | None = None,
    sweep: Mapping[str, Sequence[Any]] | None = None,
    folds: int | None = None,
    words: int | Sequence[int] | None = None,
    known: int | None = None,
    trials: int | None = None,
    tolerance: int | None = None,
    seed: int | None = None,
    workers: Workers | None = None,
) -> list[Evaluation]:
    """Measure each recipe on labelled data: by cross-validation, or on `test`.

    A `str` is a path here. `sweep` maps dotted keys to values, and every combination is run. Its
    keys may also be options of the design, such as "words"; a list for `words` is short for that.
    `seed` serves the folds, trials and intervals, and the recipes too.
    Without recipes, the default of each task that the data is made for is measured.
    """
    learnt, tested = Dataset.of(data), None if test is None else Dataset.of(test)
    if isinstance(words, Iterable):
        sweep, words = {**(sweep or {}), "words": words}, None
    design = {"folds": folds, "words": words, "known": known, "trials": trials}
    if seed is None:
        seed = DEFAULT_SEED
    else:
        overrides = {"seed": seed, **(overrides or {})}
    study = Study(learnt, tested, workers or Workers(), tolerance=tolerance, seed=seed, **design)
    evaluations = []
    with study.workers.running():
        for answer in carry_out(plan(recipes, study, overrides, sweep), study):
            if isinstance(answer, QuillprintError):
                raise answer
            evaluations.append(answer)
    return evaluations


def fit_on(study: Study, recipe: RecipeLike, overrides: Mapping[str, Any] | None) -> Fitted:
    """Fit a recipe of any task on a study's data."""
    loaded: Recipe | Fitted = resolve(recipe, None, overrides)
    if isinstance(loaded, Fitted):
        loaded.fit()  # It refuses.
    # Any other task needs no labels, and refuses if it has nothing to fit.
    if loaded.task not in EVALUATED_TASKS:
        return loaded.fit(study.data.documents)
    if not hasattr(load(str(EVALUATED_TASKS[loaded.task].evaluation)), "fit"):
        raise RecipeError(
            f'{loaded.name}: a recipe for "{loaded.task}" has nothing to fit.', file=loaded.name
        )
    fitted: Fitted = module_for(loaded, study).fit(loaded, attrs.evolve(study, seed=loaded.seed))
    return fitted
