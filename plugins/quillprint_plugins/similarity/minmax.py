"""Min-max similarity (Ružička's), as in Koppel and Winter 2014."""

from typing import ClassVar

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.features.similarity import Similarity


@attrs.frozen
class MinMax(Similarity):
    """The sum of the minima divided by the sum of the maxima. Values must not be negative."""

    needs_non_negative: ClassVar[bool] = True

    def between(self, a: Floats, b: Floats) -> Floats:
        smaller = np.minimum(a, b).sum(axis=-1)
        larger = a.sum(axis=-1) + b.sum(axis=-1) - smaller
        ratios: Floats = smaller / np.where(larger > 0, larger, 1)
        return ratios
