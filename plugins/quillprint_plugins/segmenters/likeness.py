"""How alike each two blocks are, in units of the noise in such figures."""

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
        """Second differences cancel whole segments' levels, and so show the noise alone."""
        size = len(products)
        values = products.astype(np.float64)
        np.fill_diagonal(values, 0)
        means = values.sum(axis=1) / (size - 2)
        values += means.sum() / (size - 1) - means - means[:, None]
        np.fill_diagonal(values, 0)
        steps = np.triu(np.diff(np.diff(values, axis=0), axis=1), 2)
        noise = np.sqrt(np.square(steps).sum() / ((size - 2) * (size - 3) / 2)) / 2
        # Blocks that are all the same differ by rounding errors only.
        return cls(values / noise if noise > 1e-6 else np.zeros_like(values))

    @classmethod
    def of_rows(cls, rows: Floats) -> "Likeness":
        """From the cosines between centred rows."""
        products = rows @ rows.T
        norms = np.sqrt(np.diag(products)).clip(min=1e-6)
        return cls.of(products / norms / norms[:, None])

    @classmethod
    def of_presence(cls, present: Bools, lengths: Ints) -> "Likeness":
        """Compare which features occur in each block with which its length leads one to expect."""
        spread = present.sum(axis=0)
        kept = np.flatnonzero(spread < len(present))
        spreads, kinds = np.unique(spread[kept], return_inverse=True)
        expected = _chances(spreads, lengths / lengths.mean()).astype(np.float32)
        scale = 1 / np.sqrt((expected * (1 - expected)).mean(axis=0) + np.float32(_SMOOTHING))
        rows = present.take(kept, axis=1) - expected.take(kinds, axis=1)
        rows *= scale.take(kinds)
        return cls.of_rows(rows)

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


def _chances(spreads: Ints, lengths: Floats) -> Floats:
    """(blocks, spreads): 1 - exp(-rate * length), at the rate that gives each spread in all."""
    rates = -np.log1p(-spreads / len(lengths))
    for _ in range(_NEWTON_STEPS):
        absent = np.exp(-lengths[:, None] * rates)
        rates = rates + (spreads - (1 - absent).sum(axis=0)) / (lengths @ absent)
    return -np.expm1(-lengths[:, None] * rates)
