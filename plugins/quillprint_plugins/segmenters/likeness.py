"""How alike each two blocks are, in units of the noise in such figures."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints

Places: TypeAlias = int | Ints

# Added to each feature's variance, so that the rarest features do not drown the rest.
_SMOOTHING = 0.02
_NEWTON_STEPS = 4
# With fewer blocks the noise cannot be estimated.
FEWEST_BLOCKS = 5


@attrs.frozen(eq=False)
class Likeness:
    """A symmetric (blocks, blocks) matrix with a zero diagonal, row means of 0 and noise of 1."""

    values: Floats

    @classmethod
    def of(cls, products: Floats) -> "Likeness":
        return cls(_standardised(products))

    @classmethod
    def of_rows(cls, rows: Floats) -> "Likeness":
        """From the cosines between centred rows."""
        return cls.of(_cosines(rows @ rows.T))

    @classmethod
    def of_presence(cls, views: Sequence[Bools], lengths: Ints) -> list["Likeness"]:
        """In each view, set a block's features against those that its length leads one to expect.

        A view is (blocks, features), and each of its features occurs in some block.
        """
        size = len(lengths)
        expected = _chances(np.arange(1, size), lengths / lengths.mean()).astype(np.float32)
        scale = 1 / np.sqrt((expected * (1 - expected)).mean(axis=0) + np.float32(_SMOOTHING))
        products = np.empty((len(views), size, size), np.float32)
        for present, product in zip(views, products, strict=True):
            spreads = present.sum(axis=0, dtype=np.int16)
            kept = np.flatnonzero(spreads < size)
            kinds = spreads.take(kept) - 1
            rows = present.take(kept, axis=1) - expected.take(kinds, axis=1)
            rows *= scale.take(kinds)
            np.matmul(rows, rows.T, out=product)
        return list(map(cls, _standardised(_cosines(products))))

    def __len__(self) -> int:
        return len(self.values)

    def without(self, trait: Floats) -> "Likeness":
        """Take out the likeness that comes of two blocks both being high, or low, in a trait."""
        pattern = Likeness.of(np.outer(trait, trait)).values
        overlap, size = float(np.vdot(self.values, pattern)), float(np.vdot(pattern, pattern))
        weight = max(overlap, 0) / max(size, 1e-9)
        return Likeness.of(self.values - weight * pattern)

    @cached_property
    def sums(self) -> Floats:
        """(blocks + 1, blocks + 1): the sum of all the values above and to the left."""
        sums = np.zeros((len(self) + 1, len(self) + 1))
        sums[1:, 1:] = self.values.cumsum(axis=0).cumsum(axis=1)
        return sums

    def across(self, start: Places, cut: Places, end: Places) -> Floats:
        """The mean likeness of a block in [start, cut) to one in [cut, end)."""
        sums = self.sums
        total = sums[cut, end] - sums[start, end] - sums[cut, cut] + sums[start, cut]
        return np.asarray(total / ((cut - start) * (end - cut)))

    def within(self, start: Places, end: Places) -> Floats:
        """The mean likeness of two blocks in [start, end); 0 for a single block."""
        total = self.sums[end, end] - 2 * self.sums[start, end] + self.sums[start, start]
        return np.asarray(total / np.maximum((end - start) * (end - start - 1), 1))

    def contrast(self, start: Places, cut: Places, end: Places) -> Floats:
        """How much more alike blocks are on one side of a cut than across it."""
        inside = (self.within(start, cut) + self.within(cut, end)) / 2
        return inside - self.across(start, cut, end)

    def partition(self, allowed: Bools, penalty: float, shortest: int) -> list[int]:
        """The bounds, ends included, that best gather like blocks, by dynamic programming.

        A segment earns the sum of its likenesses over one more than its length, less the penalty.
        """
        places, corners = np.arange(len(self) + 1), np.diag(self.sums)
        lengths = places[:, None] - places  # (end, start)
        gains = (corners[:, None] + corners - 2 * self.sums) / (np.abs(lengths) + 1) - penalty
        gains[lengths < shortest] = -np.inf
        gains[:, 1:][:, ~allowed[1:]] = -np.inf
        best, previous = np.zeros(len(places)), [0]
        for end in range(1, len(places)):
            totals = best[:end] + gains[end, :end]
            previous.append(int(totals.argmax()))
            best[end] = totals[previous[-1]]
        bounds = [len(self)]
        while bounds[-1]:
            bounds.append(previous[bounds[-1]])
        return bounds[::-1]


def _cosines(products: Floats) -> Floats:
    """(..., blocks, blocks)"""
    norms = np.maximum(np.sqrt(products.diagonal(0, -2, -1)), 1e-6)
    return np.asarray(products / norms[..., None, :] / norms[..., None])


def _standardised(products: Floats) -> Floats:
    """(..., blocks, blocks). Second differences cancel segments' levels, and so show the noise."""
    size = products.shape[-1]
    places = np.arange(size)
    values = products.astype(np.float64)
    values[..., places, places] = 0
    means = values.sum(axis=-1, keepdims=True) / (size - 2)
    values += means.sum(axis=-2, keepdims=True) / (size - 1) - means.mT - means
    values[..., places, places] = 0
    down = values[..., 1:, :] - values[..., :-1, :]
    steps = (down[..., 1:] - down[..., :-1]) * (places[:-1] > places[1:, None])
    squares = np.square(steps).sum(axis=(-2, -1), keepdims=True)
    noise = np.sqrt(squares / ((size - 2) * (size - 3) / 2)) / 2
    # Blocks that are all the same differ by rounding errors only.
    return np.asarray(values / np.where(noise > 1e-6, noise, np.inf))


def _chances(spreads: Ints, lengths: Floats) -> Floats:
    """(blocks, spreads): 1 - exp(-rate * length), at the rate that gives each spread in all."""
    rates = -np.log1p(-spreads / len(lengths))
    for _ in range(_NEWTON_STEPS):
        absent = np.exp(-lengths[:, None] * rates)
        rates = rates + (spreads - (1 - absent).sum(axis=0)) / (lengths @ absent)
    return -np.expm1(-lengths[:, None] * rates)
