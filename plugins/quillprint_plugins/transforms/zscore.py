"""Z-scores, as in Burrows's Delta."""

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats, Ints
from quillprint.features.matrix import Features
from quillprint.features.transform import Transform
from quillprint.storage import stored

# A standard deviation this small relative to the mean is rounding error in a constant column.
_ROUNDING = 1e-12


@attrs.frozen
class ZScore(Transform):
    """Z-scores: relative frequencies minus their mean, divided by their standard deviation.

    A feature that is the same in every text is dropped.
    """

    sample: bool = option(False, "Divide the variance by n - 1, as R does, and not by n.")

    def fit(self, features: Features) -> "Standardization":
        values = features.relative().dense()
        means = values.mean(axis=0)
        deviations = values.std(axis=0, ddof=int(self.sample and len(values) > 1))
        varying = np.flatnonzero(deviations > _ROUNDING * np.abs(means))
        return Standardization(varying, means[varying], deviations[varying])

    def gives_negative(self, given_negative: bool) -> bool:
        return True


@stored("zscore")
@attrs.frozen(eq=False)
class Standardization:
    columns: Ints
    means: Floats
    deviations: Floats

    def apply(self, features: Features) -> Features:
        if len(self.columns) < len(features.names):
            features = features.columns(self.columns)
        return Features(
            (features.relative().dense() - self.means) / self.deviations, features.names
        )
