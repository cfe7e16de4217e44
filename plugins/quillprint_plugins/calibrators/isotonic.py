"""Isotonic calibration by pooling adjacent violators (Brümmer and du Preez 2006)."""

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.storage import stored
from quillprint.verification.calibrator import Calibrator


@attrs.frozen
class Isotonic(Calibrator):
    """Any rising curve from the score to the ratio. It needs more trials than a line does."""

    def learn(self, same: Floats, different: Floats) -> "Polyline":
        from scipy.optimize import isotonic_regression

        scores, places = np.unique(np.append(same, different), return_inverse=True)
        hits = np.bincount(places[: len(same)], minlength=len(scores)) / len(same)
        misses = np.bincount(places[len(same) :], minlength=len(scores)) / len(different)
        mass = hits + misses
        firsts = isotonic_regression(hits / mass, weights=mass).blocks[:-1]
        hits, mass, moments = (np.add.reduceat(x, firsts) for x in (hits, mass, mass * scores))
        # The outermost pools hold one kind of trial, even on noise. Two more trials of each kind
        # in every pool draw the small ones towards a ratio of 1.
        extra = 2 / min(len(same), len(different))
        chances = isotonic_regression((hits + extra) / (mass + 2 * extra), weights=mass).x
        return Polyline(moments / mass, np.log10(chances / (1 - chances)))


@stored("polyline")
@attrs.frozen(eq=False)
class Polyline:
    scores: Floats
    ratios: Floats

    def log10_lr(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(scores, self.scores, self.ratios))
