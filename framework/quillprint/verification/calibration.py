"""The trials behind a likelihood ratio, the curve learnt from them, and its error rates."""

import math
from typing import Literal

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.results import NOT_IN_JSON
from quillprint.storage import stored
from quillprint.verification.curves import Bounded
from quillprint.verification.lengths import Lengths
from quillprint.verification.verdicts import DECISIVE


@attrs.frozen
class ScorePrior:
    """The mean scores that a verifier gives on other corpora, for texts of some lengths."""

    different: float
    same: float


@stored("trial scores")
@attrs.frozen(eq=False)
class TrialScores:
    """The scores of same-author and of different-author trials."""

    same: Floats
    different: Floats
    # Trials reuse texts, so what they can show goes by the distinct pairs of works in them.
    same_pairs: int
    different_pairs: int
    # The authors behind the same-author trials, and behind all.
    same_authors: int
    authors: int

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest log10 ratio that this many independent pairs can show."""
        # More works by the same few authors show no more of how alike two strangers can be.
        strangers = min(self.different_pairs, math.comb(self.authors, 2))
        return -math.log10(max(self.same_pairs, 1)), math.log10(max(strangers, 1))

    def of_strangers(self) -> "TrialScores":
        """Return a copy with the different-author trials alone."""
        return attrs.evolve(self, same=self.same[:0], same_pairs=0, same_authors=0)


@stored("calibration")
@attrs.frozen(eq=False)
class Calibration:
    """What a ratio rests on, and how the same curve did on the trials."""

    basis: Literal["trials", "trials and built-in line", "built-in line"]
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

    @classmethod
    def of(
        cls, curve: Bounded, trials: TrialScores, lengths: Lengths, weight: float = 1.0
    ) -> "Calibration":
        """Measure a curve on its trials. `weight` is 0 where none of them is same-author."""
        same, different = curve.log10_lr(trials.same), curve.log10_lr(trials.different)
        costs = [np.log2(1 + 10**ratios).mean() for ratios in (-same, different) if weight]
        return cls(
            basis="trials"
            if weight == 1
            else "trials and built-in line"
            if weight
            else "built-in line",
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

    @property
    def summary(self) -> str:
        """The error rates in the trials, as a sentence."""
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


def _decisive(ratios: Floats) -> float:
    return round(float(np.mean(ratios >= DECISIVE)), 4)
