"""What is left of slices once the reference has explained all it can, from the kernel alone.

Each slice is regressed on the reference's slices, as in kriging. That takes out whatever is
common or varies there: the language, the genre, dialogue against narration. The correlation of
two slices' residuals is their partial correlation given the reference.
"""

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints

# Added to the kernel, it lets the regression move the centre, which few authors place badly.
_CENTRE = 0.03
# The least variance between authors, as a share of the whole: few authors can show none.
_LEAST_BETWEEN = 0.1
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
        about_all = strangers - means[:, None]
        about_own = (
            strangers - (np.add.reduceat(strangers, firsts, axis=1) / sizes)[:, self.authors]
        )
        return Comparison(
            left / np.sqrt(variances[:, None] * variances),
            means,
            about_all @ about_all.T / len(self.authors),
            about_own @ about_own.T / max(len(self.authors) - len(sizes), 1),
            weights,
        )


@attrs.frozen(eq=False)
class Comparison:
    """Some slices' partial correlations, and how those with strangers' slices are spread."""

    correlations: Floats  # (slices, slices)
    means: Floats  # (slices,)
    total: Floats  # (slices, slices): their covariance over the strangers' slices
    within: Floats  # the part of it that lies within authors
    weights: Floats  # (slices, cohort): of the regression

    def scores(self, questioned: Floats, known: Floats) -> Floats:
        """(questioned texts, known texts): deviations above what a stranger's text would get.

        A text is a row that gives each slice its share of a whole slice's evidence: 1, or less
        where slices overlap. The longer one text, the less of the strangers' variation within
        authors is left in the other's mean, so that 0 ± 1 is a stranger at any length.
        """
        (q, q_size, q_between, q_within), (k, k_size, k_between, k_within) = (
            self._spread(texts) for texts in (questioned, known)
        )
        expected = (q @ self.means)[:, None] + k @ self.means
        variance = q_between[:, None] + k_between
        variance += q_within[:, None] / k_size + k_within / q_size[:, None]
        scores: Floats = (q @ self.correlations @ k.T - expected / 2) / np.sqrt(
            variance / 2 + _TINY
        )
        return scores

    def _spread(self, texts: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        sizes = texts.sum(axis=1)
        means = texts / sizes[:, None]
        total, within = (((means @ part) * means).sum(axis=1) for part in (self.total, self.within))
        return means, sizes, np.maximum(total - within, _LEAST_BETWEEN * total), within
