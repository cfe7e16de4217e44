"""The default calibration: a hierarchical model of scores, with heavy tails for look-alikes.

Scores vary at three levels: from corpus to corpus (the prior), within the user's reference (its
trials), and from case to case. The prior and the trials together give a logistic line, and so a
ratio L for each score. But some strangers write much like the candidate, and some authors unlike
themselves, so

    ratio = e + (1 - e) L / ((1 - p) + p L^k)

where p is the share of look-alikes and e that of authors who are unlike themselves.

The constants were fitted together for the least Cllr on novels, news, fan fiction, essays and
messages in eleven languages, with a penalty on false verdicts under narrow references.
"""

import math
from statistics import NormalDist

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats
from quillprint.storage import stored
from quillprint.verification.calibrator import (
    DECISIVE,
    Bounded,
    Calibration,
    Line,
    ScorePrior,
    TrialScores,
)
from quillprint.verification.verifier import Case, Lengths, Score
from quillprint_plugins.calibrators.logistic import Logistic

# How many reference authors a verifier's prior is worth, for the strangers' mean and for the true
# authors' distance from it. A verifier without a prior gets a vague one.
_STRANGERS_PRIOR, _DISTANCE_PRIOR, _VAGUE_PRIOR = 10, 4, 1
# True authors' scores spread more than strangers', and more still as their distance grows.
_SLOPE, _GROWING_SPREAD = 0.78, 0.1
_UNLIKE_THEMSELVES = 0.01
# The odds of a look-alike are 3.5 / A^1.5, as a reference of few authors lacks more kinds of them.
_LOOK_ALIKE_ODDS, _FALL_WITH_AUTHORS = 3.5, 1.5
# The exponent k. Look-alikes score a little lower than the author, so the ratio keeps rising.
_LIKENESS = 0.85
# What the two sides may share by kind rather than by author, in deviations: for each unit of
# strangeness, for each unit beyond the usual, and for each deviation by which the known works are
# more alike than an author's works usually are.
_PER_STRANGENESS, _PER_UNUSUAL, _PER_KNOWN_LIKENESS = 0.3, 3.0, 0.3
_USUAL_STRANGENESS, _SIGN_LIMITS = 0.5, (-2.0, 2.5)
# Each such deviation also adds this to the log odds of a look-alike.
_LOOK_ALIKES_PER_LIFT = 2.2
# The chance that the candidate is in the reference under another name. At a fifth, a score that
# would be even without the alias cannot give `different`.
_ALIASES = 0.2
# A heavy tail in the trials counts by half where they hold this many independent pairs.
_PRIOR_PAIRS = 100
# Without same-author trials the distance is not measured, and no ratio passes 20 or a twentieth.
_UNMEASURED_BOUND = math.log10(20)
# A reference is said to allow hardly any `same` where fewer true authors than this would get it.
_HARDLY_EVER = 0.1
# If this many authors would mend that, more authors are the remedy.
_ENOUGH_AUTHORS = 30
_NO_SAME_TRIALS = (
    "No author of the reference has two works long enough for a trial, so the ratio comes from a "
    "built-in line, is bounded more tightly, and only the different-author error was measured."
)


@stored("look-alike curve")
@attrs.frozen
class LookAlikeCurve:
    """The model for one reference and one pair of lengths, and through `lift` for one case."""

    line: Line
    # The mean score of true authors, and the standard deviation of strangers' scores.
    typical: float
    deviation: float
    # In the reference.
    authors: int
    lift: float = 0.0

    def log10_lr(self, scores: Floats) -> Floats:
        plain, lifted = (
            self.line.log10_lr(scores - shift) * math.log(10)
            for shift in (0, self.lift * self.deviation)
        )
        # A lift explains away support for one author. It never speaks against the candidate.
        line = np.maximum(lifted, np.minimum(plain, 0))
        odds = _LOOK_ALIKE_ODDS / self.authors**_FALL_WITH_AUTHORS
        odds *= math.exp(_LOOK_ALIKES_PER_LIFT * self.lift)
        ratios = line - _log_mixture(0.0, _LIKENESS * line, odds / (1 + odds))
        return _log_mixture(ratios, 0.0, _UNLIKE_THEMSELVES) / math.log(10)

    def lifted(self, strangeness: float, known_score: float | None) -> "LookAlikeCurve":
        """Allow for what a case's sides share and the reference lacks, such as a subject.

        It lifts a stranger's score, and no trial within the reference can show it. Its signs are
        that the texts are unlike the reference, and that the known works are unusually alike.
        """
        likeness = 0.0 if known_score is None else (known_score - self.typical) / self.deviation
        signs = np.clip([strangeness, likeness], *_SIGN_LIMITS)
        lift = _PER_STRANGENESS * signs[0] + _PER_KNOWN_LIKENESS * signs[1]
        unusual = _PER_UNUSUAL * max(signs[0] - _USUAL_STRANGENESS, 0)
        return attrs.evolve(self, lift=float(lift + unusual))


@attrs.frozen
class Hierarchical(Logistic):
    """A line in the log ratio, drawn towards a prior, with heavy tails for look-alike authors.

    It also allows for a reference that is small or unlike the case, and gives a ratio where no
    reference author has two works.
    """

    revision = 2

    def calibrate(
        self, trials: TrialScores, lengths: Lengths, prior: ScorePrior | None = None
    ) -> Calibration | None:
        same, different = trials.same, trials.different
        mean = float(different.mean())
        measured = float(same.mean()) - mean if len(same) else 0.0
        # Strangers may all get one score, such as 0.
        if not (deviation := max(float(different.std()), abs(measured) / 100)):
            return None
        worth = _DISTANCE_PRIOR if prior else _VAGUE_PRIOR
        weight = trials.same_authors / (trials.same_authors + worth)
        if prior:
            # A trial holds two authors out, and among few others every score is too high.
            trust = (trials.authors - 2) / (trials.authors - 2 + _STRANGERS_PRIOR)
            mean = trust * mean + (1 - trust) * prior.different
            gap = max(weight * measured + (1 - weight) * (prior.same - prior.different), 0)
            line = _normal_line(mean, deviation, gap)
        else:
            # Such scores may be far from normal, so their line is fitted. The vague prior is 0.6
            # deviations at 100 words, 1.2 at 1,000 and 1.8 at 10,000.
            gap = deviation * 0.6 * math.log10(max(lengths.shorter, 20) / 10)
            line = _normal_line(mean, deviation, gap)
            if weight:
                lines = [attrs.astuple(one) for one in (self.learn(same, different), line)]
                line, gap = Line(*np.average(lines, 0, [weight, 1 - weight]).tolist()), measured
        curve = LookAlikeCurve(line, mean + gap, deviation, trials.authors)
        return Calibration.of(Bounded(curve, *_bounds(trials, deviation)), trials, lengths, weight)

    def rate(self, calibration: Calibration, score: Score, case: Case) -> tuple[float, list[str]]:
        usual = calibration.curve
        assert isinstance(usual.curve, LookAlikeCurve)
        known_score = getattr(score.details, "known_score", None)
        own = attrs.evolve(usual, curve=usual.curve.lifted(case.strangeness, known_score))
        ratio = float(own.log10_lr(score.value))
        warnings = [] if calibration.same_trials else [_NO_SAME_TRIALS]
        if ratio < 0 and (alias := score.without_alias):
            # The supposed alias may be a look-alike who wrote the questioned text, so the score
            # without them is never evidence for the candidate.
            other = min(float(own.log10_lr(alias.value)), 0.0)
            plain, ratio = ratio, math.log10((1 - _ALIASES) * 10**ratio + _ALIASES * 10**other)
            if plain <= -DECISIVE < ratio:
                warnings += alias.warnings
        if ratio < DECISIVE <= usual.log10_lr(score.value):
            warnings.append(_lowered(score.value, known_score))
        elif abs(ratio) < DECISIVE:
            warnings += _hardly_ever_same(calibration, usual.curve)
        return ratio, warnings


def _normal_line(mean: float, deviation: float, gap: float) -> Line:
    """The log ratio of two normal distributions: the strangers', and one that is `gap` higher."""
    distance = gap / math.hypot(deviation, _GROWING_SPREAD * gap)
    slope = _SLOPE * distance / deviation / math.log(10)
    return Line(slope, -slope * (mean + deviation * distance / 2))


def _log_mixture(first: Floats | float, second: Floats | float, share: float) -> Floats:
    """Mix two densities that are given as logarithms, the second with this share."""
    return np.asarray(np.logaddexp(math.log1p(-share) + first, math.log(share) + second))


def _bounds(trials: TrialScores, deviation: float) -> tuple[float, float]:
    """Bound the log ratio by the number of independent trials, and by the tails that they show.

    Where one trial in n scores as the other kind does, no ratio can pass n. Half of those trials
    lie beyond the other kind's median, on top of the share that a normal distribution puts there.
    """
    same, different = trials.same, trials.different
    if not len(same):
        return -_UNMEASURED_BOUND, _UNMEASURED_BOUND
    medians = float(np.median(same)), float(np.median(different))
    usual = NormalDist(medians[0], deviation).cdf(medians[1])

    def bound(by_number: float, beyond: Bools, pairs: int) -> float:
        share = 2 * (float(beyond.mean()) - usual) * pairs / (pairs + _PRIOR_PAIRS)
        by_tail = -math.log10(min(share, 1)) if share > 0 else math.inf
        return min(max(by_number, _UNMEASURED_BOUND), by_tail)

    lowest, highest = trials.bounds
    return (
        -bound(-lowest, same <= medians[1], trials.same_pairs),
        bound(highest, different >= medians[0], math.comb(trials.authors, 2)),
    )


def _lowered(score: float, known_score: float | None) -> str:
    warning = (
        "The texts may be alike in a subject or a kind of writing that the reference lacks, so the "
        "ratio was lowered. A closer reference would say more."
    )
    if known_score is not None and known_score > score:
        warning += (
            f" The known texts score {known_score:.1f} with one another, and the questioned text "
            f"only {score:.1f}; if they are parts of one work, put them in one file."
        )
    return warning


def _hardly_ever_same(calibration: Calibration, curve: LookAlikeCurve) -> list[str]:
    """Warn where even a true author would seldom get `same`, and say what to add."""
    if (calibration.true_same_rate or 0) >= _HARDLY_EVER or not calibration.same_trials:
        return []
    wider = attrs.evolve(curve, authors=_ENOUGH_AUTHORS).log10_lr(calibration.trials.same)
    if curve.authors < _ENOUGH_AUTHORS and np.mean(wider >= DECISIVE) >= _HARDLY_EVER:
        remedy = f"It has {calibration.authors} authors; add more of the same kind."
    else:
        remedy = (
            "Add longer texts to the case and to the reference, and see that no person stands in "
            "the reference under two names."
        )
    return [
        'With this reference and texts of this length, even a true author hardly ever gets "same" '
        f"({calibration.true_same_rate:.0%} of the trials). {remedy}"
    ]
