"""The calibrator kind: from the scores of trials to likelihood ratios."""

import math
from abc import abstractmethod
from typing import ClassVar, Protocol

import attrs
import numpy as np
from numpy.typing import ArrayLike

from quillprint.arrays import Floats
from quillprint.components import Component
from quillprint.errors import InputError
from quillprint.storage import stored


class Curve(Protocol):
    """A `@stored` class."""

    def log10_lr(self, scores: Floats) -> Floats:
        """Never lower for a higher score."""


class Calibrator(Component):
    """A subclass writes `learn`; checking the trials and bounding the ratios are done here."""

    kind: ClassVar[str] = "calibrator"

    @abstractmethod
    def learn(self, same: Floats, different: Floats) -> Curve:
        """The two kinds of trial must weigh the same, or the ratio would hold their prior."""

    def fit(self, same: ArrayLike, different: ArrayLike) -> "Bounded":
        """Learn from the scores of same-author and of different-author trials.

        A ratio of n says that one different-author trial in n scores so high, at most. Fewer
        than n trials cannot show that, so their number bounds it (Vergeer and others 2016).
        """
        hits, misses = (np.asarray(scores, np.float64).ravel() for scores in (same, different))
        if not (len(hits) and len(misses) and np.isfinite(np.append(hits, misses)).all()):
            raise InputError("calibration needs finite scores, of both kinds of trial.")
        return Bounded(self.learn(hits, misses), -math.log10(len(hits)), math.log10(len(misses)))


@stored("bounded curve")
@attrs.frozen(eq=False)
class Bounded:
    curve: Curve
    lowest: float
    highest: float

    def log10_lr(self, scores: ArrayLike) -> Floats:
        ratios = self.curve.log10_lr(np.asarray(scores, np.float64))
        return np.clip(ratios, self.lowest, self.highest)


@stored("line")
@attrs.frozen
class Line:
    slope: float
    intercept: float

    def log10_lr(self, scores: Floats) -> Floats:
        return self.slope * scores + self.intercept
