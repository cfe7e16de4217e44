"""Measures of a verifier: PAN's, and the cost of likelihood ratios.

Every measure takes the truth first, as booleans that are true for one author, and returns NaN
where the trials cannot define the measure, as when they are all of one kind.

PAN's measures (Kestemont and others 2020) take answers between 0 and 1, where exactly 0.5 means
"no answer". Cllr is from Brümmer and du Preez 2006.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from quillprint.arrays import Bools, Floats
from quillprint.errors import InputError

NO_ANSWER = 0.5


def auc(same: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a same-author trial outscores a different-author one; a tie counts half."""
    hits, misses = _tally(same, scores)
    below = np.cumsum(misses) - misses / 2
    return _ratio(float(hits @ below), hits.sum() * misses.sum())


def equal_error_rate(same: ArrayLike, scores: ArrayLike) -> float:
    """The error at the threshold where both kinds of trial are wrong equally often."""
    hits, misses = _tally(same, scores)
    if not (hits.any() and misses.any()):
        return math.nan
    rejected = np.append(0, np.cumsum(hits)) / hits.sum()
    accepted = 1 - np.append(0, np.cumsum(misses)) / misses.sum()
    return float(np.interp(0, rejected - accepted, rejected))


def c_at_1(same: ArrayLike, answers: ArrayLike) -> float:
    """Accuracy, in which each unanswered trial earns the accuracy of the whole."""
    true_yes, false_yes, false_no, true_no, silent = _confusion(same, answers)
    total = true_yes + false_yes + false_no + true_no + silent
    return _ratio((true_yes + true_no) * (total + silent), total**2)


def f1(same: ArrayLike, answers: ArrayLike) -> float:
    """F1 of the answer "same author", over the answered trials."""
    true_yes, false_yes, false_no, _, _ = _confusion(same, answers)
    return _ratio(2 * true_yes, 2 * true_yes + false_yes + false_no)


def f05u(same: ArrayLike, answers: ArrayLike) -> float:
    """F0.5, in which an unanswered trial counts as a missed one (Bevendorff and others 2019)."""
    true_yes, false_yes, false_no, _, silent = _confusion(same, answers)
    return _ratio(1.25 * true_yes, 1.25 * true_yes + 0.25 * (false_no + silent) + false_yes)


def brier(same: ArrayLike, answers: ArrayLike) -> float:
    """One less the mean squared error of the answers: higher is better, as PAN reports it."""
    truth, values = _paired(same, answers)
    return 1 - _ratio(np.square(values - truth).sum(), len(truth))


def cllr(same: ArrayLike, log10_lrs: ArrayLike) -> float:
    """The cost of the ratios in bits: 0 is perfect, and always answering 1 costs 1."""
    truth, values = _paired(same, log10_lrs)
    cost = np.logaddexp2(0, np.where(truth, -values, values) * math.log2(10))
    return sum(_ratio(cost[kind].sum(), kind.sum()) for kind in (truth, ~truth)) / 2


def cllr_min(same: ArrayLike, scores: ArrayLike) -> float:
    """The cost that is left after the best calibration that keeps the order of the scores."""
    from scipy.optimize import isotonic_regression

    hits, misses = _tally(same, scores)
    if not (hits.any() and misses.any()):
        return math.nan
    hits, misses = hits / hits.sum(), misses / misses.sum()
    chance = isotonic_regression(hits / (hits + misses), weights=hits + misses).x
    return float(
        hits[hits > 0] @ np.log2(1 / chance[hits > 0]) / 2
        + misses[misses > 0] @ np.log2(1 / (1 - chance[misses > 0])) / 2
    )


def retrieval(right: float, found: float, true: float) -> dict[str, float]:
    """F1, precision and recall, from the numbers of right findings, all findings and true cases."""
    return {
        "f1": _ratio(2 * right, found + true),
        "precision": _ratio(right, found),
        "recall": _ratio(right, true),
    }


def chances_of(log10_lrs: Floats) -> Floats:
    """LR / (1 + LR), the chance of one author at even odds, with no overflow."""
    return np.asarray(0.5 + np.tanh(log10_lrs * np.log(10) / 2) / 2)


def share(flags: Bools) -> float:
    """The share of the trials that are flagged."""
    return _ratio(int(flags.sum()), len(flags))


def _paired(same: ArrayLike, values: ArrayLike) -> tuple[Bools, Floats]:
    truth, numbers = np.asarray(same, dtype=bool), np.asarray(values, dtype=np.float64)
    if truth.ndim != 1 or truth.shape != numbers.shape:
        raise InputError(f"expected one value a trial, got {numbers.shape} for {truth.shape}")
    if np.isnan(numbers).any():
        raise InputError("a trial's value is NaN")
    return truth, numbers


def _tally(same: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """Count the same-author and the different-author trials at each score, lowest first."""
    truth, values = _paired(same, scores)
    _, rank = np.unique(values, return_inverse=True)
    return np.bincount(rank, truth).astype(float), np.bincount(rank, ~truth).astype(float)


def _confusion(same: ArrayLike, answers: ArrayLike) -> tuple[int, ...]:
    truth, values = _paired(same, answers)
    yes, no = values > NO_ANSWER, values < NO_ANSWER
    cells = (yes & truth, yes & ~truth, no & truth, no & ~truth, ~yes & ~no)
    return tuple(int(cell.sum()) for cell in cells)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
