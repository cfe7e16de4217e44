"""What is left of slices once the reference has explained all it can, from the kernel alone.

Each slice is regressed on the reference's slices, as in kriging. That takes out whatever is
common or varies there: the language, the genre, dialogue against narration. The correlation of
two slices' residuals is their partial correlation given the reference.
"""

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

    def compare(self, to_cohort: Floats, among: Floats) -> "Comparison":
        """Given other slices' kernel with the cohort, and with one another."""
        to_cohort = to_cohort + _CENTRE
        weights = to_cohort @ self.inverse
        left = among + _CENTRE - weights @ to_cohort.T
        variances = np.maximum(left.diagonal(), _TINY)

        # The same correlation with each reference slice, as if its author were a stranger too.
        sizes = np.bincount(self.authors)
        firsts = np.cumsum(sizes) - sizes
        covariances = weights @ self.blocks
        regained = np.add.reduceat(covariances * weights, firsts, axis=1)[:, self.authors]
        strangers = covariances / np.sqrt((variances[:, None] + regained) * self.variances)

        means = strangers.mean(axis=1)
        strangers -= means[:, None]
        correlations = left / np.sqrt(variances[:, None] * variances)
        return Comparison(correlations, means, strangers @ strangers.T / len(self.authors), weights)


@attrs.frozen(eq=False)
class Comparison:
    """Some slices' partial correlations, and how those with strangers' slices are spread."""

    correlations: Floats  # (slices, slices)
    means: Floats  # (slices,)
    spreads: Floats  # (slices, slices): their covariance over the strangers' slices
    weights: Floats  # (slices, cohort): of the regression

    def scores(self, questioned: Floats, known: Floats, kinship: float) -> Floats:
        """(questioned texts, known texts): deviations above what a stranger's slice would get.

        A text is a row of weights that averages its slices. Two texts that lean on the same
        reference slices are of one school, and so alike in more than those slices show: they
        lose `kinship` times the cosine of their regression weights.
        """
        ours, theirs = (((rows @ self.spreads) * rows).sum(axis=1) for rows in (questioned, known))
        expected = ((questioned @ self.means)[:, None] + known @ self.means) / 2
        deviations = np.sqrt((ours[:, None] + theirs) / 2 + _TINY)
        scores: Floats = (questioned @ self.correlations @ known.T - expected) / deviations
        left, right = (_unit(rows @ self.weights) for rows in (questioned, known))
        scores -= kinship * left @ right.T
        return scores


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + _TINY))
