"""95% confidence intervals, by a bootstrap that draws whole groups."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import attrs
import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from quillprint.arrays import Floats, Ints, ranges
from quillprint.evaluation.study import Outcome

Interval: TypeAlias = tuple[float, float]

# Enough to fix the ends of a 95% interval to within a tenth of its half width.
RESAMPLES = 1000
_AT_A_TIME = 200
# With fewer groups there are too few distinct resamples for their tails to mean anything.
FEWEST_GROUPS = 5
_LEVEL = 0.975


@attrs.frozen(eq=False)
class FromSums:
    """An outcome's `measure` that needs only sums over the items, and so resamples quickly."""

    counts: Any  # (items, counts), dense or sparse
    # From the sums, of shape (..., counts), to each metric. It may divide zero by zero.
    metrics_of: Callable[[Floats], Mapping[str, Floats]]

    def __call__(self, rows: Ints) -> dict[str, float]:
        metrics = self.weighted(np.bincount(rows, minlength=self.counts.shape[0]))
        return {name: float(value) for name, value in metrics.items()}

    def weighted(self, weights: Ints) -> Mapping[str, Floats]:
        """Return the metrics where each item counts so many times: (..., items)."""
        with np.errstate(invalid="ignore"):
            return self.metrics_of(np.asarray(weights @ self.counts))


def resample(outcome: Outcome, names: Sequence[str], seed: int) -> Floats:
    """Return the named metrics on each resample, in the shape (resamples, metrics).

    Two outcomes with the same groups get the same resamples, so their rows can be subtracted.
    """
    _, group_of = np.unique([str(group) for group in outcome.groups], return_inverse=True)
    sizes = np.bincount(group_of)
    if len(sizes) < FEWEST_GROUPS:
        return np.empty((0, len(names)))
    items, starts = np.argsort(group_of, kind="stable"), np.cumsum(sizes) - sizes
    random = np.random.default_rng(seed)
    rows = []
    for done in range(0, RESAMPLES, _AT_A_TIME):
        draws = random.integers(len(sizes), size=(min(_AT_A_TIME, RESAMPLES - done), len(sizes)))
        if isinstance(outcome.measure, FromSums):
            times = np.array([np.bincount(drawn, minlength=len(sizes)) for drawn in draws])
            columns = outcome.measure.weighted(times[:, group_of])
            rows += np.column_stack([columns[name] for name in names]).tolist()
            continue
        for drawn in draws:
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
