"""Self-calibration: the curve from score to ratio for one reference and one pair of lengths.

The curve learnt from the reference's trials is blended with a built-in one, which weighs the more
the fewer authors have several works, and stands alone where none has.
"""

import math
from statistics import NormalDist
from typing import Literal

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.results import NOT_IN_JSON
from quillprint.storage import stored
from quillprint.verification.calibrator import Bounded, Calibrator, Curve
from quillprint.verification.lengths import Lengths
from quillprint.verification.trials import SelfTesting, TrialScores
from quillprint.verification.verdicts import DECISIVE
from quillprint.verification.verifier import Scorer

# How many authors' trials a built-in curve is worth: a verifier's own, and the general one.
_OWN_LINE_AUTHORS, _GENERAL_LINE_AUTHORS = 6, 1
# A built-in curve was not measured on this reference, so alone it never claims more than 20.
_BUILT_IN_BOUND = math.log10(20)
# No more than this share of the different-author trials may reach a ratio of 10.
_FALSE_SAME, _JUST_ABOVE = 0.01, 0.01
# Few authors may happen to hold no two alike, so this over their number is asked in addition.
_UNSEEN_AUTHORS = 1.5
# With fewer different-author trials, their errors cannot be told from none.
FEWEST_TRIALS = 20


@stored("calibration")
@attrs.frozen(eq=False)
class Calibration:
    """What a ratio rests on, and how the same curve did on the trials."""

    basis: Literal["trials and built-in line", "built-in line"]
    # The weight of the trials' own curve, beside the built-in one.
    trial_weight: float
    authors: int
    authors_with_several_works: int
    questioned_words: int
    known_words: int
    lowest_log10_lr: float
    highest_log10_lr: float
    same_trials: int
    different_trials: int
    # Shares of the trials of a kind that got a verdict; None where there were no such trials.
    false_same_rate: float
    true_different_rate: float
    false_different_rate: float | None
    true_same_rate: float | None
    cllr: float | None
    trials: TrialScores = attrs.field(repr=False, metadata=NOT_IN_JSON)
    curve: Bounded = attrs.field(repr=False, metadata=NOT_IN_JSON)

    def __attrs_post_init__(self) -> None:
        # A stored calibration may lack this bound.
        if self.curve.highest > (highest := _bound(math.comb(self.authors, 2))):
            object.__setattr__(self, "curve", attrs.evolve(self.curve, highest=highest))
            object.__setattr__(self, "highest_log10_lr", round(highest, 3))

    @property
    def summary(self) -> str:
        start = (
            f"In trials on {self.authors} reference authors, {self.false_same_rate:.1%} of "
            f"{self.different_trials:,} different-author pairs were called the same"
        )
        if self.false_different_rate is None:
            return f"{start}. The error on same-author pairs was not measured."
        return (
            f"{start}, and {self.false_different_rate:.1%} of {self.same_trials:,} same-author "
            "pairs different."
        )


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


def calibrate(
    scorer: Scorer, calibrator: Calibrator, trials: TrialScores, lengths: Lengths
) -> Calibration:
    built_in = scorer.built_in_curve(lengths) if isinstance(scorer, SelfTesting) else None
    worth = _OWN_LINE_AUTHORS
    if built_in is None:
        # Cautious: 0.6 deviations at 100 words, 1.2 at 1,000 and 1.8 at 10,000.
        distance = 0.6 * math.log10(max(lengths.shorter, 20) / 10)
        built_in, worth = RankLine(np.sort(trials.different), distance), _GENERAL_LINE_AUTHORS
    weight = trials.same_authors / (trials.same_authors + worth)
    blend = built_in
    if weight:
        learnt = calibrator.learn(trials.same, trials.different)
        blend = Blend((learnt, built_in), (weight, 1 - weight))

    rarest = float(np.quantile(blend.log10_lr(trials.different), 1 - _FALSE_SAME, method="higher"))
    tempered = Tempered(
        blend, max(rarest + _JUST_ABOVE, DECISIVE + _UNSEEN_AUTHORS / trials.authors)
    )
    # More works by the same few authors show no more of how alike two strangers can be.
    strangers = min(trials.different_pairs, math.comb(trials.authors, 2))
    lowest, highest = (_bound(pairs if weight else 0) for pairs in (trials.same_pairs, strangers))
    curve = Bounded(tempered, -lowest, highest)
    same, different = curve.log10_lr(trials.same), curve.log10_lr(trials.different)
    costs = [np.log2(1 + 10**ratios).mean() for ratios in (-same, different) if weight]
    return Calibration(
        basis="trials and built-in line" if weight else "built-in line",
        trial_weight=round(weight, 3),
        authors=trials.authors,
        authors_with_several_works=trials.same_authors,
        questioned_words=lengths.questioned,
        known_words=lengths.known,
        lowest_log10_lr=round(curve.lowest, 3),
        highest_log10_lr=round(curve.highest, 3),
        same_trials=len(same),
        different_trials=len(different),
        false_same_rate=_decisive(different),
        true_different_rate=_decisive(-different),
        false_different_rate=_decisive(-same) if weight else None,
        true_same_rate=_decisive(same) if weight else None,
        cllr=round(float(np.mean(costs)), 3) if weight else None,
        trials=trials,
        curve=curve,
    )


def _bound(pairs: int) -> float:
    return max(math.log10(max(pairs, 1)), _BUILT_IN_BOUND)


def _decisive(ratios: Floats) -> float:
    return round(float(np.mean(ratios >= DECISIVE)), 4)
