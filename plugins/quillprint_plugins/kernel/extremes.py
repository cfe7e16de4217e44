"""Picking the few features that weigh most on each side, out of many thousands."""

import numpy as np

from quillprint.arrays import Floats, Ints


def extremes(weights: Floats, above: int, below: int) -> Ints:
    """Find the positions of the highest positive weights, then of the lowest negative ones.

    Each part has its strongest first, and of equal weights the earlier.
    """
    return np.concatenate([_highest(weights, above), _highest(-weights, below)])


def _highest(weights: Floats, most: int) -> Ints:
    bar = np.partition(weights, -most)[-most] if 0 < most < len(weights) else 0
    places = (weights >= bar if bar > 0 else weights > 0).nonzero()[0]
    return places[(-weights[places]).argsort(kind="stable")[:most]]
