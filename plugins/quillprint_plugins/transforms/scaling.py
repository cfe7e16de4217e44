"""Scalings that depend on one row alone, and so need no fitting."""

from typing import ClassVar, Self

import attrs
import numpy as np

from quillprint.features.matrix import Features
from quillprint.features.transform import Transform


class _RowScaling(Transform):
    def fit(self, features: Features) -> Self:
        return self

    def apply(self, features: Features) -> Features:
        return features.relative()


@attrs.frozen
class Relative(_RowScaling):
    """Relative frequencies: each count divided by the text's total."""


@attrs.frozen
class Root(_RowScaling):
    """The square root of the relative frequency, which stabilises the variance of counts."""

    needs_non_negative: ClassVar[bool] = True

    def apply(self, features: Features) -> Features:
        values = features.relative().values
        return Features(
            np.sqrt(values) if isinstance(values, np.ndarray) else values.sqrt(), features.names
        )


@attrs.frozen
class Binary(_RowScaling):
    """1 where a feature occurs, and 0 where it does not."""

    needs_non_negative: ClassVar[bool] = True

    def apply(self, features: Features) -> Features:
        return Features((features.values > 0).astype(np.float64), features.names)
