"""Allowing for the candidate's other work, which may lie in the reference under other names.

The regression then explains the candidate's own style away, and a true author scores as a stranger
does. What is left of their likeness is that both sides lean on the same reference authors. That
shows however many names the candidate has, whereas no single name need stand out from the rest.
"""

from collections.abc import Mapping

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.verification.verifier import Score

# An alias costs a true author twice: their likeness is explained away, and it is then discounted as
# a shared tradition. So at a correlation of 1 they lose up to twice a true author's usual score.
_LOSS = 2.0
_TINY = 1e-12


@attrs.frozen
class SharedNeighbours:
    """How far the two sides of a case resemble the same reference authors."""

    # Of the sides' regression weights, summed for each author.
    correlation: float
    # The number of the author whom both resemble most.
    author: int

    def allow_for(self, score: Score, true_author: float, texts: Mapping[int, str]) -> Score:
        """Add the score without an alias: higher in proportion to the correlation.

        `texts` names a text by each author.
        """
        if self.correlation <= 0:
            return score
        warning = (
            "Both sides resemble the same reference authors, most of all the author of "
            f"{texts[self.author]}. If the candidate is among them under another name, that lowers "
            'the score, so the verdict is not "different". Remove any work of theirs from the '
            "reference."
        )
        value = score.value + _LOSS * self.correlation * true_author
        return attrs.evolve(score, without_alias=Score(value, score.details, (warning,)))


def shared_neighbours(weights: Floats, authors: Ints, pairs: Ints) -> list[SharedNeighbours]:
    """Compare each pair of sides, given the (sides, slices) regression weights.

    `authors` has each reference slice's author; an author's slices are adjacent.
    """
    firsts = np.flatnonzero(np.diff(authors, prepend=-1))
    sums = np.add.reduceat(weights, firsts, axis=1)
    sums -= sums.mean(axis=1, keepdims=True)
    sums /= np.linalg.norm(sums, axis=1, keepdims=True) + _TINY
    questioned, known = sums[pairs[:, 0]], sums[pairs[:, 1]]
    nearest = authors[firsts[np.minimum(questioned, known).argmax(axis=1)]]
    correlations = (questioned * known).sum(axis=1).round(4)
    return list(map(SharedNeighbours, correlations.tolist(), nearest.tolist()))
