"""Hashes of words and phrases. Indexes store them, so a change needs a new `scheme`."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from quillprint.arrays import MULTIPLIER, Ints, ranges

Hashes: TypeAlias = NDArray[np.uint64]


def scramble(values: Ints) -> Hashes:
    """Spread each value over all 64 bits."""
    hashes = values.astype(np.uint64)
    hashes *= MULTIPLIER
    hashes ^= hashes >> np.uint64(29)
    hashes *= MULTIPLIER
    return hashes


def hash_ranges(values: Ints, starts: Ints, lengths: Ints) -> Ints:
    """Return a 32-bit hash of each `values[start : start + length]`."""
    positions = ranges(starts, lengths)
    places = positions - np.repeat(starts, lengths)
    sums = np.zeros(len(positions) + 1, np.uint64)
    np.cumsum(scramble(values[positions].astype(np.int64) + (places << 32)), out=sums[1:])
    ends = np.cumsum(lengths)
    return (scramble(sums[ends] - sums[ends - lengths]) >> np.uint64(32)).astype(np.uint32)


def hash_ngrams(hashes: Hashes, n: int) -> Hashes:
    """Hash the n-gram at each position of scrambled words. The high bits are the best mixed."""
    size = max(len(hashes) - n + 1, 0)
    keys = hashes[:size].copy()
    for step in range(1, n):
        keys *= MULTIPLIER
        keys += hashes[step : step + size]
    return keys
