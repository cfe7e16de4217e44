"""The default calibration: a learnt curve, blended, tempered, bounded, discounted and faded.

The curve learnt from the reference's trials is blended with a built-in one, which weighs the more
the fewer authors have several works, and stands alone where none has.
"""

import math
from statistics import NormalDist
from typing import Protocol, runtime_checkable

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats
from quillprint.storage import stored
from quillprint.verification.calibrator import (
    DECISIVE,
    DIGITS,
    Bounded,
    Calibration,
    Calibrator,
    Curve,
    TrialScores,
    verdict_of,
)
from quillprint.verification.verifier import Case, Lengths, Score
from quillprint_plugins.calibrators.logistic import Logistic

# How many authors' trials a built-in curve is worth: a verifier's own, and the general one.
_OWN_LINE_AUTHORS, _GENERAL_LINE_AUTHORS = 6, 1
# A built-in curve was not measured on this reference, so alone it never claims more than 20.
_BUILT_IN_BOUND = math.log10(20)
# No more than this share of the different-author trials may reach a ratio of 10.
_FALSE_SAME, _JUST_ABOVE = 0.01, 0.01
# Few authors may happen to hold no two alike, so this over their number is asked in addition.
_UNSEEN_AUTHORS = 1.5
# A ratio of about 3. Parts of one work are very alike too, so no ratio is discounted below it.
_WEAK = DECISIVE / 2
# From this share of the limit of strangeness on, a ratio fades, so that there is no cliff.
_FADES_FROM = 0.6
_NO_SAME_TRIALS = (
    "No author of the reference has two works long enough for a trial, so the ratio comes from a "
    "built-in line, is bounded more tightly, and only the different-author error was measured."
)


@attrs.frozen
class Cautious(Calibrator):
    """A learnt curve, held back where the reference is small or unlike the case.

    It also gives a ratio where no reference author has two works.
    """

    curve: Calibrator = option(Logistic(), "Learns the curve from the trials.")

    def learn(self, same: Floats, different: Floats) -> Curve:
        return self.curve.learn(same, different)

    def calibrate(
        self, trials: TrialScores, lengths: Lengths, built_in: Curve | None = None
    ) -> Calibration:
        worth = _OWN_LINE_AUTHORS
        if built_in is None:
            # Cautious: 0.6 deviations at 100 words, 1.2 at 1,000 and 1.8 at 10,000.
            distance = 0.6 * math.log10(max(lengths.shorter, 20) / 10)
            built_in, worth = RankLine(np.sort(trials.different), distance), _GENERAL_LINE_AUTHORS
        weight = trials.same_authors / (trials.same_authors + worth)
        blend = built_in
        if weight:
            learnt = self.learn(trials.same, trials.different)
            blend = Blend((learnt, built_in), (weight, 1 - weight))
        ratios = blend.log10_lr(trials.different)
        rarest = float(np.quantile(ratios, 1 - _FALSE_SAME, method="higher"))
        threshold = max(rarest + _JUST_ABOVE, DECISIVE + _UNSEEN_AUTHORS / trials.authors)
        lowest, highest = trials.bounds if weight else (0.0, 0.0)
        bounds = min(lowest, -_BUILT_IN_BOUND), max(highest, _BUILT_IN_BOUND)
        return Calibration.of(Bounded(Tempered(blend, threshold), *bounds), trials, lengths, weight)

    def rate(self, calibration: Calibration, score: Score, case: Case) -> tuple[float, list[str]]:
        ratio, discounts = _discounted(calibration, score, case.strangeness)
        warnings = [_NO_SAME_TRIALS] * (not calibration.same_trials) + discounts
        room = 1 - case.strangeness / (case.max_strangeness or math.inf)
        trust = min(max(room / (1 - _FADES_FROM), 0), 1)
        if trust == 1 or ratio <= 0:
            return ratio, warnings
        warnings.append(
            "The case's texts are rather unlike the reference, which makes any two authors look "
            f"more alike, so the log ratio was cut to {trust:.0%}. A closer reference would say "
            "more."
        )
        return trust * ratio, warnings


@runtime_checkable
class ComparesKnownWorks(Protocol):
    """The details of a verifier that also scores each known work against the other known works."""

    @property
    def known_score(self) -> float | None:
        """The mean of those scores, at the questioned text's length; None for a single work."""


def _discounted(
    calibration: Calibration, score: Score, strangeness: float
) -> tuple[float, list[str]]:
    """Rate a high score less the part of it that may be no one author's.

    Whatever the case's texts share and the reference lacks, such as a country or a subject, lifts
    a stranger's score, and no trial within the reference can show that. It has two signs:

    - The texts are strange to the reference. Strangers gain about one deviation of the
      different-author trials for each unit of strangeness.
    - The score falls short of the known works' with one another. Theirs is lifted too, and a
      further work by their author would reach it.
    """
    ratio, details = round(float(calibration.curve.log10_lr(score.value)), DIGITS), score.details
    if ratio <= _WEAK:
        return ratio, []
    lift = max(strangeness, 0) * float(calibration.trials.different.std())
    own = details.known_score if isinstance(details, ComparesKnownWorks) else None
    shortfall = 0 if own is None else max(own - score.value, 0)
    lowered = float(calibration.curve.log10_lr(score.value - lift - shortfall))
    lowered = round(max(lowered, _WEAK), DIGITS)
    if verdict_of(lowered) == verdict_of(ratio):
        return lowered, []
    warning = (
        "The texts may be alike in a subject or a kind of writing that the reference lacks, so the "
        "ratio was lowered. A closer reference would say more."
    )
    if shortfall > lift:
        warning += (
            f" The known texts score {own:.1f} with one another, and the questioned text only "
            f"{score.value:.1f}; if they are parts of one work, put them in one file."
        )
    return lowered, [warning]


@stored("blend")
@attrs.frozen(eq=False)
class Blend:
    curves: tuple[Curve, ...]
    weights: tuple[float, ...]

    def log10_lr(self, scores: Floats) -> Floats:
        parts = zip(self.curves, self.weights, strict=True)
        return np.asarray(sum(weight * curve.log10_lr(scores) for curve, weight in parts))


@stored("rank line")
@attrs.frozen(eq=False)
class RankLine:
    """The built-in curve for a verifier that brings none.

    A score's rank among the different-author trials is read as a normal deviate, and same-author
    scores are taken to lie `distance` deviations higher. Whatever that is, fewer than 2% of the
    different-author trials reach a ratio of 10.
    """

    different: Floats  # sorted
    distance: float

    def log10_lr(self, scores: Floats) -> Floats:
        ranks = sum(np.searchsorted(self.different, scores, side) for side in ("left", "right"))
        shares = (np.ravel(ranks) + 1) / (2 * len(self.different) + 2)
        deviates = np.reshape([NormalDist().inv_cdf(p) for p in shares.tolist()], np.shape(scores))
        return np.asarray((self.distance * deviates - self.distance**2 / 2) / math.log(10))


@stored("tempered curve")
@attrs.frozen(eq=False)
class Tempered:
    """A curve that reaches a ratio of 10 only where another reaches `threshold`.

    Some different authors are much alike, more often than a smooth curve allows, and a false
    "same" is the worst error. Ratios up to about 3 stay as they are.
    """

    curve: Curve
    threshold: float

    def log10_lr(self, scores: Floats) -> Floats:
        ratios = self.curve.log10_lr(scores)
        return ratios - np.interp(
            ratios, [DECISIVE / 2, self.threshold], [0, self.threshold - DECISIVE]
        )
