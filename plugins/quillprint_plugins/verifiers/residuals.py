"""What is left of slices once the reference has explained all it can, from the kernel alone.

Each slice is regressed on the reference's slices, as in kriging. That takes out whatever is
common or varies there: the language, the genre, dialogue against narration. The correlation of
two slices' residuals is their partial correlation given the reference.
"""

from collections.abc import Callable

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints

# Added to the kernel, it lets the regression move the centre, which few authors place badly.
_CENTRE = 0.13
_TINY = 1e-9


@attrs.frozen(eq=False)
class Cohort:
    """The reference's slices, author after author."""

    authors: Ints  # (slices,), numbered from 0
    inverse: Floats  # (slices, slices)
    # Block diagonal: the covariance of each author's slices, given all the other authors'.
    blocks: Floats
    variances: Floats  # (slices,): its diagonal, without the ridge

    @classmethod
    def of(cls, kernel: Floats, authors: Ints, ridge: float, author_ridge: float) -> "Cohort":
        authors = np.unique(authors, return_inverse=True)[1]
        noise = ridge * np.eye(len(authors)) + author_ridge * (authors[:, None] == authors)
        inverse = np.linalg.inv(kernel + _CENTRE + noise)
        blocks = np.zeros_like(inverse)
        ends = np.cumsum(np.bincount(authors)).tolist()
        for own in map(slice, [0, *ends], ends):
            blocks[own, own] = np.linalg.inv(inverse[own, own])
        return cls(authors, inverse, blocks, np.maximum((blocks - noise).diagonal(), _TINY))

    def compare(
        self, to_cohort: Floats, to_itself: Floats, among: Callable[[Floats], Floats]
    ) -> "Comparison":
        """Regress new slices on the cohort, given their kernel with it and with themselves."""
        to_cohort = to_cohort + _CENTRE
        weights = to_cohort @ self.inverse
        variances = np.maximum(to_itself + _CENTRE - (weights * to_cohort).sum(axis=1), _TINY)

        # The same correlation with each reference slice, as if its author were a stranger too.
        sizes = np.bincount(self.authors)
        firsts = np.cumsum(sizes) - sizes
        covariances = weights @ self.blocks
        regained = np.add.reduceat(covariances * weights, firsts, axis=1)[:, self.authors]
        strangers = covariances / np.sqrt((variances[:, None] + regained) * self.variances)
        return Comparison(to_cohort, among, weights, np.sqrt(variances), strangers)


@attrs.frozen(eq=False)
class Comparison:
    """Some slices' residuals. A text is a row of weights that averages its slices."""

    to_cohort: Floats  # (slices, cohort)
    # From (sums, slices) weights to the (slices, sums) kernel with those sums of slices.
    among: Callable[[Floats], Floats]
    weights: Floats  # (slices, cohort): of the regression
    deviations: Floats  # (slices,): the residuals' lengths
    strangers: Floats  # (slices, cohort): partial correlations

    def scores(self, questioned: Floats, known: Floats, kinship: float) -> tuple[Floats, Floats]:
        """Two (questioned texts, known texts) tables: scores, and the correlations behind them.

        A score is in deviations above what a stranger's slice would get. Two texts that lean on
        the same reference slices are of one school, and so alike in more than those slices show:
        they lose `kinship` times the cosine of their regression weights.
        """
        correlations = self._correlations(questioned / self.deviations, known / self.deviations)
        ours, theirs = questioned @ self.strangers, known @ self.strangers
        expected = (ours.mean(axis=1)[:, None] + theirs.mean(axis=1)) / 2
        spreads = np.sqrt((ours.var(axis=1)[:, None] + theirs.var(axis=1)) / 2 + _TINY)
        left, right = (_unit(rows @ self.weights) for rows in (questioned, known))
        return (correlations - expected) / spreads - kinship * left @ right.T, correlations

    def _correlations(self, left: Floats, right: Floats) -> Floats:
        whole = left @ (self.among(right) + _CENTRE * right.sum(axis=1))
        return np.asarray(whole - (left @ self.weights) @ (right @ self.to_cohort).T)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + _TINY))
