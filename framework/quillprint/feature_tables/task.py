"""A table of features in one call."""

from collections.abc import Mapping
from typing import Any

from quillprint.feature_tables.recipe import FeaturesRecipe, FittedFeatures
from quillprint.feature_tables.result import FeatureTable
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.workers import Workers


def extract_features(
    texts: Texts,
    *,
    recipe: RecipeLike = "features",
    overrides: Mapping[str, Any] | None = None,
    workers: Workers | None = None,
) -> FeatureTable:
    """Return a table of features, by default the commonest words' relative frequencies.

    The columns are chosen from these texts, unless the recipe is a fitted one.
    """
    loaded: FeaturesRecipe | FittedFeatures = resolve(recipe, "features", overrides)
    with (workers or Workers(1)).running(steps=2) as step:
        documents = as_documents(texts, "text")
        step()
        table = loaded.extract(documents)
        step()
    return table
