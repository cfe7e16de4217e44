"""The calibrator kind: from the scores of trials to likelihood ratios."""

import math
from abc import abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from quillprint.arrays import Floats
from quillprint.components import Component
from quillprint.errors import InputError
from quillprint.verification.calibration import Calibration as Calibration
from quillprint.verification.calibration import ScorePrior as ScorePrior
from quillprint.verification.calibration import TrialScores as TrialScores
from quillprint.verification.curves import Bounded as Bounded
from quillprint.verification.curves import Curve as Curve
from quillprint.verification.curves import Line as Line
from quillprint.verification.lengths import Lengths
from quillprint.verification.portfolios import ClassCalibrator as ClassCalibrator
from quillprint.verification.portfolios import ClassRatings as ClassRatings
from quillprint.verification.portfolios import OwnScore as OwnScore
from quillprint.verification.portfolios import Rating as Rating
from quillprint.verification.trials import KNOWN_PIECE as KNOWN_PIECE
from quillprint.verification.trials import Excerpt as Excerpt
from quillprint.verification.trials import Trials as Trials
from quillprint.verification.trials import TrialSample as TrialSample
from quillprint.verification.trials import draw_groups as draw_groups
from quillprint.verification.trials import pair_up as pair_up
from quillprint.verification.verdicts import DECISIVE as DECISIVE
from quillprint.verification.verifier import Case, Score


class Calibrator(Component):
    """A subclass writes `learn`. For more than a curve, it overrides `calibrate` and `rate`."""

    kind: ClassVar[str] = "calibrator"

    @abstractmethod
    def learn(self, same: Floats, different: Floats) -> Curve:
        """Fit a curve. Weigh both kinds of trial equally, or the ratio would hold their prior."""

    def fit(self, same: ArrayLike, different: ArrayLike) -> Bounded:
        """Learn from the scores of same-author and of different-author trials.

        A ratio of n says that one different-author trial in n scores so high, at most. Fewer
        than n trials cannot show that, so their number bounds it (Vergeer and others 2016).
        """
        hits, misses = (np.asarray(scores, np.float64).ravel() for scores in (same, different))
        if not (len(hits) and len(misses) and np.isfinite(np.append(hits, misses)).all()):
            raise InputError("calibration needs finite scores, of both kinds of trial.")
        return Bounded(self.learn(hits, misses), -math.log10(len(hits)), math.log10(len(misses)))

    def calibrate(
        self, trials: TrialScores, lengths: Lengths, prior: ScorePrior | None = None
    ) -> Calibration | None:
        """Calibrate on a reference's trials of these lengths; None if they do not suffice.

        `prior` is what the verifier knows of its scores from other corpora, if anything.
        """
        if not len(trials.same):
            return None
        curve = Bounded(self.learn(trials.same, trials.different), *trials.bounds)
        return Calibration.of(curve, trials, lengths)

    def rate(self, calibration: Calibration, score: Score, case: Case) -> tuple[float, list[str]]:
        """Return one case's log10 likelihood ratio, and warnings."""
        return float(calibration.curve.log10_lr(score.value)), []
