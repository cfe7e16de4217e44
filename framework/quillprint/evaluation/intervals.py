"""95% confidence intervals, by a bootstrap that draws whole groups."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from quillprint.arrays import Floats, ranges
from quillprint.evaluation.study import Outcome

Interval: TypeAlias = tuple[float, float]

# Enough to fix the ends of a 95% interval to within a tenth of its half width.
RESAMPLES = 1000
# With fewer groups there are too few distinct resamples for their tails to mean anything.
FEWEST_GROUPS = 5
_LEVEL = 0.975


def resample(outcome: Outcome, names: Sequence[str], seed: int) -> Floats:
    """The named metrics on each resample: (resamples, metrics).

    Two outcomes with the same groups get the same resamples, so their rows can be subtracted.
    """
    _, group_of = np.unique([str(group) for group in outcome.groups], return_inverse=True)
    sizes = np.bincount(group_of)
    if len(sizes) < FEWEST_GROUPS:
        return np.empty((0, len(names)))
    items, starts = np.argsort(group_of, kind="stable"), np.cumsum(sizes) - sizes
    random = np.random.default_rng(seed)
    rows = []
    for _ in range(RESAMPLES):
        drawn = random.integers(len(sizes), size=len(sizes))
        metrics = outcome.measure(items[ranges(starts[drawn], sizes[drawn])])
        rows.append([metrics.get(name, math.nan) for name in names])
    return np.array(rows, np.float64)


def percentile_interval(values: Floats, groups: int) -> Interval | None:
    """Return the bootstrap interval, or None if the metric is undefined in most resamples.

    Resamples of few groups vary too little, so the tails are moved out as far as Student's t
    asks: the expanded percentile interval.
    """
    defined = values[np.isfinite(values)]
    if 2 * len(defined) <= len(values):
        return None
    tail = float(ndtr(-math.sqrt(groups / (groups - 1)) * stdtrit(groups - 1, _LEVEL)))
    low, high = np.quantile(defined, (tail, 1 - tail)).tolist()
    return low, high


def widened(interval: Interval, share: float, items: int) -> Interval:
    """Make the interval of a share at least as wide as Wilson's.

    Resampling cannot produce an error that was never seen: alone, it would claim that no error in
    twenty trials proves a rate of exactly 0.
    """
    weight = float(ndtri(_LEVEL)) ** 2 / items
    centre = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(min(interval[0], centre - reach), 0), min(max(interval[1], centre + reach), 1)
