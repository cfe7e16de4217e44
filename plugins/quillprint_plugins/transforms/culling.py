"""Culling: dropping the features that too few or too many texts have."""

from typing import ClassVar

import attrs
import numpy as np

from quillprint import RecipeError, option
from quillprint.arrays import Ints
from quillprint.features.matrix import Features
from quillprint.features.transform import Transform
from quillprint.storage import stored


@attrs.frozen
class Cull(Transform):
    """Keep the features that occur in a given share of the texts."""

    needs_non_negative: ClassVar[bool] = True

    least: float = option(0.5, "The smallest share of the texts.", at_least=0, at_most=1)
    most: float = option(1.0, "The largest share of the texts.", at_least=0, at_most=1)

    def __attrs_post_init__(self) -> None:
        if self.least > self.most:
            raise RecipeError(f"least: must be at most `most` ({self.most}), not {self.least}.")

    def fit(self, features: Features) -> "Selection":
        shares = features.document_frequencies() / max(len(features), 1)
        return Selection(np.flatnonzero((shares >= self.least) & (shares <= self.most)))


@stored("cull")
@attrs.frozen(eq=False)
class Selection:
    columns: Ints

    def apply(self, features: Features) -> Features:
        return features.columns(self.columns)
