"""The distances of the Delta family, negated. They are meant for z-scores."""

from typing import ClassVar

import attrs
import numpy as np

from quillprint import RecipeError
from quillprint.arrays import Floats
from quillprint.features.extractor import FeatureExtractor, NgramExtractor
from quillprint.features.similarity import Similarity


@attrs.frozen
class Burrows(Similarity):
    """Burrows's Delta (2002): the mean absolute difference, negated."""

    identical: ClassVar[float] = 0.0

    def between(self, a: Floats, b: Floats) -> Floats:
        distances: Floats = np.abs(a - b).mean(axis=-1)
        return -distances


@attrs.frozen
class Eder(Similarity):
    """Eder's Delta: as Burrows's, with weights that fall evenly from the first column to the last.

    The columns must stand in order of frequency, as the option `top` puts them.
    """

    identical: ClassVar[float] = 0.0

    def check(self, features: FeatureExtractor) -> None:
        if isinstance(features, NgramExtractor) and features.top is None:
            raise RecipeError(
                "similarity: eder weighs features by their rank in frequency. Set features.top."
            )

    def between(self, a: Floats, b: Floats) -> Floats:
        weights = np.arange(a.shape[-1], 0, -1.0)
        distances: Floats = np.vecdot(np.abs(a - b), weights / weights.sum())
        return -distances


@attrs.frozen
class Quadratic(Similarity):
    """Argamon's quadratic Delta (2008): the sum of the squared differences, negated."""

    identical: ClassVar[float] = 0.0

    def between(self, a: Floats, b: Floats) -> Floats:
        differences = a - b
        distances: Floats = np.vecdot(differences, differences)
        return -distances
