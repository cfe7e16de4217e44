"""Curves from a score to a log likelihood ratio."""

from typing import Protocol

import attrs
import numpy as np
from numpy.typing import ArrayLike

from quillprint.arrays import Floats
from quillprint.storage import stored


class Curve(Protocol):
    """Maps scores to log likelihood ratios. Mark it `@stored`, so that it can be saved."""

    def log10_lr(self, scores: Floats) -> Floats:
        """Return the log10 ratio of each score. It is never lower for a higher score."""


@stored("bounded curve")
@attrs.frozen(eq=False)
class Bounded:
    """A curve whose log10 ratios are clipped to what its trials can show."""

    curve: Curve
    lowest: float
    highest: float

    def log10_lr(self, scores: ArrayLike) -> Floats:
        """Return the curve's log10 ratio for each score, within the bounds."""
        ratios = self.curve.log10_lr(np.asarray(scores, np.float64))
        return np.clip(ratios, self.lowest, self.highest)


@stored("line")
@attrs.frozen
class Line:
    """A log10 ratio that is a linear function of the score, as logistic regression gives."""

    slope: float
    intercept: float

    def log10_lr(self, scores: Floats) -> Floats:
        """Return the log10 ratio of each score."""
        return self.slope * scores + self.intercept
