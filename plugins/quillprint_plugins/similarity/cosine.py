"""Cosine similarity."""

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.features.similarity import Similarity


@attrs.frozen
class Cosine(Similarity):
    """The cosine of the angle between two rows; 0 where either is all zeros."""

    def between(self, a: Floats, b: Floats) -> Floats:
        cosines: Floats = np.vecdot(a, b) / (_lengths(a) * _lengths(b))
        return cosines

    def table(self, a: Floats, b: Floats) -> Floats:
        return a @ b.mT / (_lengths(a)[..., :, None] * _lengths(b)[..., None, :])


def _lengths(rows: Floats) -> Floats:
    lengths = np.sqrt(np.vecdot(rows, rows))
    return np.where(lengths > 0, lengths, 1)
