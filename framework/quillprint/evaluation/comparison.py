"""Comparing every run with the best one, by paired tests that are corrected for their number.

The best run is chosen after the figures are seen, so any pair of runs might have been tested. The
correction is therefore for all pairs, as in Tukey's test. It uses the runs' own correlations, as
in the single-step procedure of Hothorn, Bretz and Westfall (2008).
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np
from scipy.special import ndtri, stdtr

from quillprint.arrays import Floats

LEVEL = 0.05
# With so many, a p-value near 0.05 is right to about 0.003.
_SIMULATIONS = 4000
# A standard error or a difference this small is rounding.
_ROUNDING = 1e-12


@attrs.frozen
class AgainstBest:
    """How a run's main metric compares with the highest one, on the same items."""

    # The label of the run with the highest figure, which may owe its place to chance.
    best: str
    is_best: bool
    metric: str
    # This run's figure less the highest.
    difference: float
    # Corrected for the number of runs. None for the best run, and where no test can be made.
    p_value: float | None
    # How many runs were compared, and the swept options of the design that they have in common.
    runs: int
    among: Mapping[str, Any] = attrs.Factory(dict)

    @property
    def beyond_chance(self) -> bool | None:
        """Whether this run is worse than the best at the 5% level; None without a test."""
        return None if self.p_value is None else self.p_value < LEVEL

    @property
    def p_figure(self) -> str:
        """The p-value as a table shows it."""
        if self.p_value is None:
            return "-"
        return f"{self.p_value:.3f}" if self.p_value >= 0.001 else "<0.001"


def corrected_p_values(
    values: Floats, draws: Floats, best: int, groups: int, seed: int
) -> Sequence[float | None]:
    """Test each run's value against that of the run `best`.

    `draws` is (resamples, runs), from the same resamples of so many independent `groups`.
    """
    draws = draws[np.isfinite(draws).all(axis=1)]
    if len(draws) < 2:
        return [None] * len(values)
    centred = (draws - draws.mean(axis=0)) / math.sqrt(len(draws) - 1)
    gaps = np.abs(values - values[best])
    errors = np.linalg.norm(centred - centred[:, [best]], axis=0) * math.sqrt(groups / (groups - 1))
    single = 2 * stdtr(groups - 1, -gaps / np.maximum(errors, _ROUNDING))
    # A difference that is the same in every group has no standard error, but has a sign test.
    single = np.where(errors > _ROUNDING, single, 2.0 ** (1 - groups))
    single[gaps < _ROUNDING] = 1
    largest = np.sort(_largest_differences(centred, seed))
    simulated = 1 - np.searchsorted(largest, -ndtri(single / 2)) / len(largest)
    # The simulation is coarse in the tail, where Bonferroni's bound is close.
    bound = np.minimum(single * math.comb(len(values), 2), 1)
    floor = np.maximum(single, 1 / len(largest))
    corrected = np.minimum(np.maximum(simulated, floor), bound).tolist()
    return [None if run == best else p for run, p in enumerate(corrected)]


def _largest_differences(centred: Floats, seed: int) -> Floats:
    """Simulate the largest difference between any two runs, in standard errors, if all are equal.

    The normal errors have the covariance of the (resamples, runs) bootstrap.
    """
    noise = np.random.default_rng(seed).standard_normal((len(centred), _SIMULATIONS))
    simulated, products = centred.T @ noise, centred.T @ centred
    squares = products.diagonal() + products.diagonal()[:, None] - 2 * products
    errors = np.where(squares > _ROUNDING, np.sqrt(np.abs(squares)), np.inf)
    largest = np.zeros(_SIMULATIONS)
    for run in range(1, len(simulated)):
        differences = np.abs(simulated[:run] - simulated[run]) / errors[run, :run, None]
        np.maximum(largest, differences.max(axis=0), out=largest)
    return largest
