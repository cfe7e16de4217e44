"""Ridge regression of each candidate's indicator on a kernel, with exact leaving out.

Plain ridge favours the candidates with the most text, in two ways. Their weight vectors are
longer, so each score is divided by its vector's length. And their intercepts are higher, so the
intercept is taken out.
"""

from functools import cached_property

import attrs
import numpy as np
from scipy.linalg import lapack

from quillprint.arrays import Floats, Ints

# Without any intercept a border runs through the centre of all slices, which lies among those of
# the largest candidate. With all of it, the border runs halfway between the candidates' own
# slices, and a text from a new work gets only a part of the way there: this part at most, and
# half of it where the smallest candidate has this many slices.
_MOST_REACH, _SLICES_FOR_HALF = 0.25, 5
# A weight vector this short is rounding error: its candidate looks like all the others.
_LEAST_SQUARED_LENGTH = 1e-9


@attrs.frozen(eq=False)
class Ridge:
    """A fitted regression. Leaving slices out equals moving their targets by their errors."""

    inverse: Floats  # (slices, slices): it maps targets to weights
    shares: Floats  # (slices,): it maps targets to the intercept
    authors: Ints  # (slices,), ascending
    penalty: float

    @classmethod
    def fit(cls, kernel: Floats, authors: Ints, penalty: float) -> "Ridge":
        inverse = np.array(kernel.T, np.float64, order="F")
        inverse[np.diag_indices(len(kernel))] += penalty
        inverse, failed = lapack.dpotrf(inverse, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("the kernel is not positive definite")
        # LAPACK fills one triangle, and leaves zeros in the other.
        inverse = lapack.dpotri(inverse, lower=True, overwrite_c=True)[0].T
        inverse += np.triu(inverse, 1).T
        sums = inverse.sum(axis=1)
        inverse -= np.outer(sums / sums.sum(), sums)
        return cls(inverse, sums / sums.sum(), authors, penalty)

    def solution(self, without: Ints) -> tuple[Floats, Floats]:
        """Return the (slices, candidates) weights and the offsets of a fit without these slices.

        Scores are `kernel @ weights + offsets`. Every candidate must keep a slice.
        """
        errors, lengths, borders = self._left_out(without)
        intercepts = np.bincount(self.authors, self.shares) - self.shares[without] @ errors
        weights = self._weights - self.inverse[without].T @ errors
        return weights / lengths, (intercepts - borders) / lengths

    def held_out(self, rows: Ints) -> Floats:
        """Return the (rows, candidates) scores of these slices from a fit without them."""
        errors, lengths, borders = self._left_out(rows)
        targets = self.authors[rows, None] == np.arange(len(borders))
        return np.asarray((targets - errors - borders) / lengths)

    def _left_out(self, rows: Ints) -> tuple[Floats, Floats, Floats]:
        """Return the rows' held-out errors, the weight vectors' lengths, and the borders."""
        block, weights, (sizes, fitted, squares) = (
            self.inverse[rows],
            self._weights[rows],
            self._sums,
        )
        errors = np.linalg.solve(block[:, rows], weights)
        moved = errors * (block @ block.T @ errors - 2 * block @ self._weights)
        # Among the features, a weight vector's squared length is wᵀKw = wᵀy - penalty · wᵀw.
        squared = fitted - (errors * weights).sum(axis=0)
        squared -= self.penalty * (squares + moved.sum(axis=0))
        sizes = sizes - np.bincount(self.authors[rows], minlength=len(sizes))
        reach = _MOST_REACH * sizes.min() / (sizes.min() + _SLICES_FOR_HALF)
        borders = (1 - reach) * sizes / sizes.sum() + reach / len(sizes)
        return errors, np.sqrt(np.maximum(squared, _LEAST_SQUARED_LENGTH)), borders

    @cached_property
    def _weights(self) -> Floats:
        firsts = np.flatnonzero(np.diff(self.authors, prepend=-1))
        return np.add.reduceat(self.inverse, firsts, axis=1)

    @cached_property
    def _sums(self) -> tuple[Ints, Floats, Floats]:
        """Return each candidate's number of slices, wᵀy and wᵀw."""
        own = self._weights[np.arange(len(self.authors)), self.authors]
        squares = (self._weights**2).sum(axis=0)
        return np.bincount(self.authors), np.bincount(self.authors, own).astype(float), squares
