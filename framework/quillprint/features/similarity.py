"""The similarity measure kind: how alike two rows are. Higher is more alike."""

from abc import abstractmethod
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from quillprint.arrays import Floats
from quillprint.components import Component
from quillprint.errors import RecipeError

if TYPE_CHECKING:  # Every recipe imports this module, and not every task needs SciPy.
    from quillprint.features.extractor import FeatureExtractor

# `table` works on blocks of at most this many numbers, which fit in the processor's cache.
_BLOCK = 2**18


class Similarity(Component):
    """The base class of similarity measures. A subclass writes `between`."""

    kind: ClassVar[str] = "similarity_measure"
    # Whether the measure is undefined on negative values, such as z-scores.
    needs_non_negative: ClassVar[bool] = False
    # The similarity of a row to itself: 1 for a ratio, 0 for a negated distance.
    identical: ClassVar[float] = 1.0

    @abstractmethod
    def between(self, a: Floats, b: Floats) -> Floats:
        """Return the similarity of rows. Features lie on the last axis; the others broadcast."""

    def table(self, a: Floats, b: Floats) -> Floats:
        """Compare every row of a (..., m, features) with every row of b (..., n, features)."""
        step = max(_BLOCK // max(b.size, 1), 1)
        blocks = [
            self.between(a[..., first : first + step, None, :], b[..., None, :, :])
            for first in range(0, max(a.shape[-2], 1), step)
        ]
        return np.concatenate(blocks, axis=-2)

    def compare(self, a: Floats, b: Floats) -> Floats:
        """Call `between` and refuse NaN and infinity, which would skew a score unseen."""
        return self._defined(self.between(a, b))

    def compare_all(self, a: Floats, b: Floats) -> Floats:
        """Call `table` and refuse NaN and infinity."""
        return self._defined(self.table(a, b))

    def distances(self, a: Floats, b: Floats) -> Floats:
        """Return `table` as distances: zero for equal rows, and higher for less alike ones."""
        distances: Floats = np.maximum(self.identical - self.compare_all(a, b), 0)
        return distances

    def check(self, features: "FeatureExtractor") -> None:
        """Refuse features that this measure is not defined on."""
        if self.needs_non_negative and features.gives_negative:
            raise RecipeError(
                f"similarity: {type(self).__name__.lower()} is not defined on negative values, "
                'such as z-scores. Set features.scale to "relative", or choose "cosine".'
            )

    def _defined(self, values: Floats) -> Floats:
        if not np.isfinite(values).all():
            value = "NaN" if np.isnan(values).any() else "infinity"
            raise RecipeError(
                f"similarity: {type(self).__name__} gave {value} for these features, so no score "
                "can be trusted. Choose another measure, or make it handle zeros and negative "
                "values."
            )
        return values
