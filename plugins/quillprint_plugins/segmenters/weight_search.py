"""The search for a weight for each family of features, one weight at a time (Liu and others)."""

import numpy as np

from quillprint.arrays import Floats

# The paper's grid, and its starting point.
GRID = np.arange(1, 100) / 100
START = 0.5
# The paper drops the families of "too small" a weight; here, below this share of the largest.
LEAST_SHARE = 0.05
# A weight moves only for a gain above rounding error, so the search ends.
_LEAST_GAIN = 1e-9


def search_weights(same: Floats, different: Floats) -> Floats:
    """Weigh the families so that different authors come out least alike; 0 drops a family.

    Both arguments are (pairs, families) squared distances. The objective is the gap between the
    mean fused distances of the two kinds of pair, in pooled standard deviations. Distance alone
    would drive every weight to 0.99, and a ratio of means all but one to 0.01.
    """
    gap = different.mean(axis=0) - same.mean(axis=0)
    spread = np.atleast_2d(np.cov(same.T, bias=True) + np.cov(different.T, bias=True)) / 2

    def separation(trials: Floats) -> Floats:
        variances = np.einsum("ti,ij,tj->t", trials, spread, trials)
        separations: Floats = trials @ gap / np.sqrt(np.maximum(variances, np.finfo(float).eps))
        return separations

    # A constant family is left out, or it would keep its starting weight.
    varying = np.flatnonzero(same.any(axis=0) | different.any(axis=0))
    weights = np.zeros(len(gap))
    weights[varying] = START
    reached, moved = separation(weights[None])[0], True
    while moved:
        moved = False
        for family in varying:
            trials = np.tile(weights, (len(GRID), 1))
            trials[:, family] = GRID
            scores = separation(trials)
            if scores.max() > reached + _LEAST_GAIN * max(abs(reached), 1):
                weights, reached, moved = trials[scores.argmax()], scores.max(), True
    return np.where(weights >= LEAST_SHARE * weights.max(), weights, 0.0)
