"""Measures of a segmenter. Each takes the truth first: a 0 or 1 for each gap."""

import math

import numpy as np
from numpy.typing import ArrayLike

from quillprint.errors import InputError


def match_changes(truth: ArrayLike, found: ArrayLike, tolerance: int = 0) -> int:
    """Count the most pairs of a true and a found change at most `tolerance` gaps apart.

    No change is in two pairs. On a line, pairing from the left finds that most.
    """
    if np.shape(truth) != np.shape(found):
        raise InputError(f"expected an answer for each of {np.size(truth)} gaps: {np.size(found)}")
    wanted, given = np.flatnonzero(truth).tolist(), np.flatnonzero(found).tolist()
    pairs = i = j = 0
    while i < len(wanted) and j < len(given):
        if abs(wanted[i] - given[j]) <= tolerance:
            pairs, i, j = pairs + 1, i + 1, j + 1
        elif wanted[i] < given[j]:
            i += 1
        else:
            j += 1
    return pairs


def f1(matched: float, true: float, found: float) -> float:
    """Compute F1 from counts of changes. It is NaN if there are no true and no found ones."""
    return 2 * matched / (true + found) if true + found else math.nan


def macro_f1(matched: float, true: float, found: float, gaps: float) -> float:
    """PAN's measure: the mean F1 of "change" and "no change", over the answers that occur."""
    both = f1(matched, true, found), f1(gaps - true - found + matched, gaps - true, gaps - found)
    defined = [value for value in both if not math.isnan(value)]
    return sum(defined) / len(defined) if defined else math.nan
