"""The self-similarity matrix of a text's blocks, in units of its own noise."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.features.similarity import Similarity

Places: TypeAlias = int | Ints

# Added to each feature's variance, so that the rarest features do not drown the rest.
_SMOOTHING = 0.02
_NEWTON_STEPS = 4
# With fewer blocks the noise cannot be estimated.
FEWEST_BLOCKS = 5


@attrs.frozen(eq=False)
class SelfSimilarity:
    """A symmetric (blocks, blocks) matrix with a zero diagonal, row means of 0 and noise of 1."""

    values: Floats

    @classmethod
    def of(cls, products: Floats) -> "SelfSimilarity":
        return cls(_standardised(products))

    @classmethod
    def of_rows(cls, rows: Floats, measure: Similarity | None = None) -> "SelfSimilarity":
        """Compare centred rows by a measure, or else by their cosines."""
        return cls.of(_compared(rows, measure) if measure else _cosines(rows @ rows.T))

    @classmethod
    def of_presence(
        cls, views: Sequence[Bools], lengths: Ints, measure: Similarity | None = None
    ) -> list["SelfSimilarity"]:
        """Compare blocks in each view, by their features less those expected at their length.

        A view is (blocks, features), and each of its features occurs in some block.
        """
        size = len(lengths)
        expected = _chances(np.arange(1, size), lengths / lengths.mean()).astype(np.float32)
        scale = 1 / np.sqrt((expected * (1 - expected)).mean(axis=0) + np.float32(_SMOOTHING))
        products = np.empty((len(views), size, size), np.float32)
        for present, product in zip(views, products, strict=True):
            spreads = present.sum(axis=0, dtype=np.int16)
            kept = np.flatnonzero(spreads < size)
            if measure:  # Some measures weigh features by their rank.
                kept = kept[np.argsort(-spreads[kept], kind="stable")]
            kinds = spreads.take(kept) - 1
            rows = present.take(kept, axis=1) - expected.take(kinds, axis=1)
            rows *= scale.take(kinds)
            product[:] = _compared(rows, measure) if measure else rows @ rows.T
        return list(map(cls, _standardised(products if measure else _cosines(products))))

    def __len__(self) -> int:
        return len(self.values)

    def without(self, trait: Floats) -> "SelfSimilarity":
        """Regress out the similarity of two blocks that are both high, or low, in a trait."""
        pattern = SelfSimilarity.of(np.outer(trait, trait)).values
        overlap, size = float(np.vdot(self.values, pattern)), float(np.vdot(pattern, pattern))
        weight = max(overlap, 0) / max(size, 1e-9)
        return SelfSimilarity.of(self.values - weight * pattern)

    @cached_property
    def sums(self) -> Floats:
        """The summed-area table of the values, of shape (blocks + 1, blocks + 1)."""
        sums = np.zeros((len(self) + 1, len(self) + 1))
        sums[1:, 1:] = self.values.cumsum(axis=0).cumsum(axis=1)
        return sums

    def across(self, start: Places, cut: Places, end: Places) -> Floats:
        """Return the mean similarity of a block in [start, cut) to one in [cut, end)."""
        sums = self.sums
        total = sums[cut, end] - sums[start, end] - sums[cut, cut] + sums[start, cut]
        return np.asarray(total / ((cut - start) * (end - cut)))

    def within(self, start: Places, end: Places) -> Floats:
        """Return the mean similarity of two blocks in [start, end); 0 for a single block."""
        total = self.sums[end, end] - 2 * self.sums[start, end] + self.sums[start, start]
        return np.asarray(total / np.maximum((end - start) * (end - start - 1), 1))

    def contrast(self, start: Places, cut: Places, end: Places) -> Floats:
        """Return how much more alike blocks are on one side of a cut than across it."""
        inside = (self.within(start, cut) + self.within(cut, end)) / 2
        return inside - self.across(start, cut, end)

    def partition(self, allowed: Bools, penalty: float, shortest: int) -> list[int]:
        """Find the best segmentation by dynamic programming, and return its bounds and ends.

        A segment scores its summed similarities over one more than its length, less the penalty.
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


def _compared(rows: Floats, measure: Similarity) -> Floats:
    """Compare all rows by a measure, in any unit: `_standardised` takes the unit out."""
    if not rows.shape[1]:
        return np.zeros((len(rows), len(rows)))
    rows = np.maximum(rows, 0) if measure.needs_non_negative else rows
    return measure.compare_all(rows, rows)


def _cosines(products: Floats) -> Floats:
    """Turn (..., blocks, blocks) dot products into cosines."""
    norms = np.maximum(np.sqrt(products.diagonal(0, -2, -1)), 1e-6)
    return np.asarray(products / norms[..., None, :] / norms[..., None])


def _standardised(products: Floats) -> Floats:
    """Centre (..., blocks, blocks) matrices, and divide each by its noise.

    The noise is estimated from second differences, in which the segments' own levels cancel.
    """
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
    """Return the (blocks, spreads) chances that a block has a feature found in so many blocks.

    A chance is 1 - exp(-rate * length), at the rate that makes them sum to the spread.
    """
    rates = -np.log1p(-spreads / len(lengths))
    for _ in range(_NEWTON_STEPS):
        absent = np.exp(-lengths[:, None] * rates)
        rates = rates + (spreads - (1 - absent).sum(axis=0)) / (lengths @ absent)
    return -np.expm1(-lengths[:, None] * rates)
