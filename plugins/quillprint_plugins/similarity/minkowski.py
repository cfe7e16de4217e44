"""Euclidean and Manhattan distances, negated so that higher is more alike."""

from typing import ClassVar

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.features.similarity import Similarity


@attrs.frozen
class Euclidean(Similarity):
    """The straight-line distance, negated."""

    identical: ClassVar[float] = 0.0

    def between(self, a: Floats, b: Floats) -> Floats:
        differences = a - b
        distances: Floats = np.sqrt(np.vecdot(differences, differences))
        return -distances


@attrs.frozen
class Manhattan(Similarity):
    """The sum of the absolute differences, negated."""

    identical: ClassVar[float] = 0.0

    def between(self, a: Floats, b: Floats) -> Floats:
        distances: Floats = np.abs(a - b).sum(axis=-1)
        return -distances
