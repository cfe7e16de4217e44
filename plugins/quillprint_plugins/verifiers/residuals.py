"""What is left of slices once the reference has explained all it can, from the kernel alone.

Each slice is regressed on the reference's slices, as in kriging. That takes out whatever is
common or varies there: the language, the genre, dialogue against narration. The correlation of
two slices' residuals is their partial correlation given the reference.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints

# Added to the kernel, it lets the regression move the centre, which few authors place badly.
_CENTRE = 0.13
_TINY = 1e-9

# From (sums, slices) weights to the (slices, sums) kernel with those sums of the slices.
Among: TypeAlias = Callable[[Floats], Floats]


@attrs.frozen(eq=False)
class Cohort:
    """The reference's slices that new slices are regressed on: all of them, or all but some."""

    kernel: Floats  # (slices, slices)
    authors: Ints  # (slices,); an author's slices are adjacent
    ridges: tuple[float, float]  # for each slice, and for each author
    inverse: Floats  # (slices, slices): of the whole kernel with its ridges
    # The slices that are in the cohort. Their own inverse is `inverse - left @ right`.
    members: Ints
    left: Floats  # (slices, rank of the update)
    right: Floats  # (rank of the update, slices)
    # Where slices are left out: each slice's shift, which centres the kernel on the members.
    shifts: Floats | None = None

    @classmethod
    def of(cls, kernel: Floats, authors: Ints, ridge: float, author_ridge: float) -> "Cohort":
        size = len(authors)
        noise = ridge * np.eye(size) + author_ridge * (authors[:, None] == authors)
        inverse, none = np.linalg.inv(kernel + _CENTRE + noise), np.zeros((size, 0))
        return cls(kernel, authors, (ridge, author_ridge), inverse, np.arange(size), none, none.T)

    def without(self, removed: Bools) -> "Cohort":
        """Leave slices out of the whole cohort, by a low-rank update of its inverse.

        The kernel is centred anew, or the sum of the members would give the removed slices away.
        """
        if not removed.any():
            return self
        # Removing rows and columns leaves the Schur complement of the inverse.
        right = self.inverse[removed]
        left = right.T @ np.linalg.inv(right[:, removed])
        # Centring subtracts `shifts` from each row and each column: Woodbury's identity, rank two.
        kept = ~removed
        means = (self.kernel @ kept.astype(self.kernel.dtype)).astype(np.float64) / kept.sum()
        sides = np.stack([means - means[kept].mean() / 2, np.ones(len(means))])
        solved = sides @ self.inverse - sides @ left @ right
        core = np.linalg.inv(solved @ sides.T - [[0, 1], [1, 0]])
        left, right = np.hstack([left, solved.T @ core]), np.vstack([right, solved])
        members = np.flatnonzero(kept)
        return attrs.evolve(self, members=members, left=left, right=right, shifts=sides[0])

    def compare(self, to_reference: Floats, to_itself: Floats, among: Among) -> "Comparison":
        """Regress new slices on the cohort, given their kernel with all slices and themselves."""
        members, own = self.members, np.zeros(len(to_itself))
        if self.shifts is not None:
            own = to_reference[:, members].mean(axis=1) - self.shifts[members].mean()
            to_reference = to_reference - own[:, None] - self.shifts
        to_reference = to_reference + _CENTRE
        weights = (to_reference @ self.inverse - to_reference @ self.left @ self.right)[:, members]
        to_cohort = to_reference[:, members]
        variances = to_itself - 2 * own + _CENTRE - (weights * to_cohort).sum(axis=1)
        variances = np.maximum(variances, _TINY)

        # The same correlation with each reference slice, as if its author were a stranger too.
        strangers = np.empty_like(weights)
        for places, blocks, theirs in self._authors_given_the_rest:
            parts = weights[:, places].transpose(1, 0, 2)  # (authors, new slices, their slices)
            covariances = parts @ blocks
            ours = variances[:, None] + (covariances * parts).sum(axis=2, keepdims=True)
            covariances /= np.sqrt(ours * theirs[:, None])
            strangers[:, places] = covariances.transpose(1, 0, 2)

        def centred(sums: Floats) -> Floats:
            return np.asarray(among(sums) - sums @ own + np.outer(_CENTRE - own, sums.sum(axis=1)))

        return Comparison(to_cohort, centred, weights, np.sqrt(variances), strangers)

    def about_whole_centre(self, weights: Floats) -> Floats:
        """Restate (texts, members) regression weights for all slices, about their centre."""
        whole = np.zeros((len(weights), len(self.authors)))
        whole[:, self.members] = weights
        if self.shifts is not None:
            whole[:, self.members] += (1 - weights.sum(axis=1, keepdims=True)) / len(self.members)
        return whole

    @cached_property
    def _authors_given_the_rest(self) -> list[tuple[Ints, Floats, Floats]]:
        """The covariance of each author's slices, given all the other authors' slices.

        Authors with equally many slices go together: their (authors, slices) places among the
        members, their (authors, slices, slices) covariances, and the variances without the ridges.
        """
        _, firsts, sizes = np.unique(
            self.authors[self.members], return_index=True, return_counts=True
        )
        found: list[tuple[Ints, Floats, Floats]] = []
        for size in set(sizes.tolist()):
            places = firsts[sizes == size, None] + np.arange(size)
            own = self.members[places]
            inverses = self.inverse[own[:, :, None], own[:, None]]
            inverses -= self.left[own] @ self.right[:, own].transpose(1, 0, 2)
            blocks = np.linalg.inv(inverses)
            variances = blocks.diagonal(axis1=1, axis2=2) - sum(self.ridges)
            found.append((places, blocks, np.maximum(variances, _TINY)))
        return found


@attrs.frozen(eq=False)
class Comparison:
    """Some slices' residuals. A text is a row of weights that averages its slices."""

    to_cohort: Floats  # (slices, cohort)
    among: Among
    weights: Floats  # (slices, cohort): of the regression
    deviations: Floats  # (slices,): the residuals' lengths
    strangers: Floats  # (slices, cohort): partial correlations

    def scores(self, questioned: Floats, known: Floats, discount: float) -> tuple[Floats, Floats]:
        """Return the scores and the correlations behind them, each as (questioned, known).

        A score is in deviations above what a stranger's slice would get. Two texts that lean on
        the same reference slices share a tradition, and so are alike in more than those slices
        show: they lose `discount` times the cosine of their regression weights.
        """
        correlations = self._correlations(questioned / self.deviations, known / self.deviations)
        ours, theirs = questioned @ self.strangers, known @ self.strangers
        expected = (ours.mean(axis=1)[:, None] + theirs.mean(axis=1)) / 2
        spreads = np.sqrt((ours.var(axis=1)[:, None] + theirs.var(axis=1)) / 2 + _TINY)
        left, right = (_unit(rows @ self.weights) for rows in (questioned, known))
        return (correlations - expected) / spreads - discount * left @ right.T, correlations

    def _correlations(self, left: Floats, right: Floats) -> Floats:
        whole = left @ self.among(right)
        return np.asarray(whole - (left @ self.weights) @ (right @ self.to_cohort).T)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + _TINY))
