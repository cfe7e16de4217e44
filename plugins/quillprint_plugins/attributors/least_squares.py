"""Ridge regression of each candidate's indicator on a kernel, and its exact cross-validation.

Plain ridge favours the candidates with the most text, in two ways. Their weight vectors are
longer, so each score is divided by its vector's length. And their intercepts are higher, so the
intercept is taken out.
"""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored

# Without any intercept a border runs through the centre of all slices, which lies among those of
# the largest candidate. With all of it, the border runs halfway between the candidates' own
# slices, and a text from a new work gets only a part of the way there: this part at most, and
# half of it where the smallest candidate has this many slices.
_MOST_REACH, _SLICES_FOR_HALF = 0.25, 5
# A weight vector this short is rounding error: its candidate looks like all the others.
_LEAST_SQUARED_LENGTH = 1e-9


@attrs.frozen(eq=False)
class Solution:
    """Scores are `kernel @ weights + offsets`."""

    weights: Floats  # (slices, candidates)
    offsets: Floats  # (candidates,)
    # The slices whose author has another group, and their scores from a fit without their own.
    tested: Ints
    held_out: Floats  # (tested, candidates)
    # (slices, slices): it maps targets to weights.
    inverse: Floats


def solve(kernel: Floats, authors: Ints, groups: Ints, penalty: float) -> Solution:
    """The slices of one group, such as a work, are neighbours, and have one author."""
    sizes = np.bincount(authors)
    inverse, shares = _inverse(kernel, penalty)
    firsts = np.flatnonzero(np.diff(authors, prepend=-1))
    weights = np.add.reduceat(inverse, firsts, axis=1)
    intercepts = np.bincount(authors, shares)
    fitted = np.add.reduceat(weights, firsts).diagonal()  # weights · targets
    squares = np.einsum("sc,sc->c", weights, weights)
    lengths = _lengths(fitted, squares, penalty)

    # Leaving a group out is the same as fitting with its targets moved by its held-out errors.
    twice = inverse @ weights
    tested, scores = [np.zeros(0, int)], [np.zeros((0, len(sizes)))]
    for rows in np.split(np.arange(len(groups)), np.flatnonzero(np.diff(groups)) + 1):
        own = np.arange(len(sizes)) == authors[rows[0]]
        if len(rows) == sizes[own]:
            continue
        block = inverse[rows]
        errors = np.linalg.solve(block[:, rows], weights[rows])
        moved = (errors * (block @ block.T @ errors - 2 * twice[rows])).sum(axis=0)
        left = _lengths(fitted - (errors * weights[rows]).sum(axis=0), squares + moved, penalty)
        tested.append(rows)
        scores.append((own - errors - _borders(sizes - len(rows) * own)) / left)
    offsets = (intercepts - _borders(sizes)) / lengths
    held_out = np.concatenate(scores)
    return Solution(weights / lengths, offsets, np.concatenate(tested), held_out, inverse)


@stored("ridge omission")
@attrs.frozen(eq=False)
class Omission:
    """What it takes to score a text as if a few works had not been fitted on."""

    inverse: Floats
    works: sparse.csr_array  # (works, slices)
    authors: Ints

    def scores(self, kernel: Floats, weights: Floats, works: Sequence[int]) -> Floats | None:
        """For one row of the kernel. None unless most of every candidate's slices are left.

        So few go that the weight vectors' lengths and the offsets can stay as they are.
        """
        rows = np.unique(self.works[list(works)].indices)
        sizes = np.bincount(self.authors)
        if (2 * np.bincount(self.authors[rows], minlength=len(sizes)) >= sizes).any():
            return None
        block = self.inverse[rows].astype(np.float64)
        errors = np.linalg.solve(block[:, rows], weights[rows])
        scores: Floats = kernel @ weights - block @ kernel @ errors
        return scores


def _inverse(kernel: Floats, penalty: float) -> tuple[Floats, Floats]:
    """The matrix that maps targets to weights, and the row that maps them to the intercept."""
    inverse = np.array(kernel, np.float64, order="F")
    inverse[np.diag_indices(len(kernel))] += penalty
    inverse, failed = lapack.dpotrf(inverse, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("the kernel is not positive definite")
    inverse = lapack.dpotri(inverse, lower=True, overwrite_c=True)[0].T
    # LAPACK fills one triangle. Row by row, as a second matrix of this size may not fit.
    for row in range(1, len(inverse)):
        inverse[row, :row] = inverse[:row, row]
    sums = inverse.sum(axis=1)
    shares = sums / sums.sum()
    for row, share in zip(inverse, shares, strict=True):
        row -= share * sums
    return inverse, shares


def _lengths(fitted: Floats, squares: Floats, penalty: float) -> Floats:
    """Of the weight vectors among the features: wᵀKw = wᵀy - penalty · wᵀw."""
    return np.sqrt(np.maximum(fitted - penalty * squares, _LEAST_SQUARED_LENGTH))


def _borders(sizes: Ints) -> Floats:
    reach = _MOST_REACH * sizes.min() / (sizes.min() + _SLICES_FOR_HALF)
    borders: Floats = (1 - reach) * sizes / sizes.sum() + reach / len(sizes)
    return borders
