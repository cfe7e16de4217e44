"""`load_recipe` and `fit` as callers see them: `task` checks the recipe, and gives it its type.

A name may stand for a recipe or for a fitted folder, so the type is the union of the two. Both have
the task's methods, and one that cannot answer says why. A task without an overload of its own gets
the parent classes.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from quillprint.recipes import loading
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.tasks import TaskName
from quillprint.workers import Workers

if TYPE_CHECKING:
    from quillprint.attribution.recipe import AttributeRecipe, FittedAttributor
    from quillprint.evaluation.datasets import Data
    from quillprint.exploration.recipe import ExploreRecipe
    from quillprint.feature_tables.recipe import FeaturesRecipe, FittedFeatures
    from quillprint.screening.recipe import ScreenRecipe
    from quillprint.segmentation.recipe import FittedSegmenter, SegmentRecipe
    from quillprint.text_reuse.recipe import ReuseRecipe
    from quillprint.tokenization.recipe import TokensRecipe
    from quillprint.verification.recipe import FittedVerifier, VerifyRecipe

Source: TypeAlias = str | Path | Mapping[str, Any]
Overrides: TypeAlias = Mapping[str, Any] | None


@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: Literal["verify"]
) -> VerifyRecipe | FittedVerifier: ...
@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: Literal["attribute"]
) -> AttributeRecipe | FittedAttributor: ...
@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: Literal["segment"]
) -> SegmentRecipe | FittedSegmenter: ...
@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: Literal["features"]
) -> FeaturesRecipe | FittedFeatures: ...
@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: Literal["reuse"]
) -> ReuseRecipe: ...
@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: Literal["screen"]
) -> ScreenRecipe: ...
@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: Literal["explore"]
) -> ExploreRecipe: ...
@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: Literal["tokens"]
) -> TokensRecipe: ...
@overload
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: TaskName
) -> Recipe | Fitted: ...
@overload
def load_recipe(source: Source, overrides: Overrides = None, *, task: None = None) -> Any: ...
def load_recipe(
    source: Source, overrides: Overrides = None, *, task: TaskName | None = None
) -> Any:
    """Load the recipe with that name, or the TOML file or the fitted folder at that path.

    `source` may also be a dictionary with a file's keys, such as `recipe.to_dict()` returns.
    `overrides` maps dotted keys to values, and a value may also be a component itself. With `task`,
    a recipe for another task is refused, and a type checker knows the result's methods.
    """
    return loading.resolve(source, task, overrides)


@overload
def fit(
    data: Data,
    recipe: loading.RecipeLike,
    *,
    task: Literal["verify"],
    overrides: Overrides = None,
    workers: Workers | None = None,
) -> FittedVerifier: ...
@overload
def fit(
    data: Data,
    recipe: loading.RecipeLike,
    *,
    task: Literal["attribute"],
    overrides: Overrides = None,
    workers: Workers | None = None,
) -> FittedAttributor: ...
@overload
def fit(
    data: Data,
    recipe: loading.RecipeLike,
    *,
    task: Literal["segment"],
    overrides: Overrides = None,
    workers: Workers | None = None,
) -> FittedSegmenter: ...
@overload
def fit(
    data: Data,
    recipe: loading.RecipeLike,
    *,
    task: Literal["features"],
    overrides: Overrides = None,
    workers: Workers | None = None,
) -> FittedFeatures: ...
@overload
def fit(
    data: Data,
    recipe: loading.RecipeLike,
    *,
    task: TaskName | None = None,
    overrides: Overrides = None,
    workers: Workers | None = None,
) -> Fitted: ...
def fit(
    data: Data,
    recipe: loading.RecipeLike,
    *,
    task: TaskName | None = None,
    overrides: Overrides = None,
    workers: Workers | None = None,
) -> Fitted:
    """Fit a recipe of any task on labelled data of any shape. A `str` is a path here.

    With `task`, a recipe for another task is refused, and a type checker knows the result.
    """
    from quillprint.evaluation.datasets import Dataset
    from quillprint.evaluation.study import Study
    from quillprint.evaluation.task import fit_on

    workers = workers or Workers()
    with workers.running(steps=1) as step:
        loaded = loading.resolve(recipe, task, overrides)
        fitted = fit_on(Study(Dataset.of(data), workers=workers), loaded, None)
        step()
    return fitted
