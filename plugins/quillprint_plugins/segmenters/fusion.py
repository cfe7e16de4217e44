"""Fusing families of features of any size and unit into one space."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from quillprint.arrays import Bools, Floats
from quillprint.features.matrix import Features

# A variance this small relative to the mean square is rounding error in a constant column.
_ROUNDING = 1e-12
# A family's scale is taken from this many evenly spaced rows at most, as its cost is quadratic.
_MOST_SAMPLED = 500
# Units up to this far apart are compared, which keeps the pairs linear in the document's length.
_REACH = 8


def rescaled(family: Features) -> sparse.csr_array:
    """Scale a family so that its covariance matrix has a Frobenius norm of 1.

    Distances then vary about as much in each family. With equal total variances instead, a family
    of one column would have all of its own in one direction, and K-means would split along it.
    """
    rows = family.relative().sparse()
    sample = rows[:: math.ceil(len(family) / _MOST_SAMPLED)].toarray()
    centred = sample - sample.mean(axis=0)
    spread = np.linalg.norm(centred @ centred.T)
    varies = spread > _ROUNDING * (sample**2).sum()
    return rows * (math.sqrt(len(sample) / spread) if varies else 0.0)


def fuse(families: Sequence[Features], weights: Sequence[float]) -> sparse.csr_array:
    """Return rows whose squared distance is the weighted mean of the scaled families' own."""
    scaled = [
        rescaled(family) * (weight / sum(weights)) ** 0.5
        for family, weight in zip(families, weights, strict=True)
    ]
    return sparse.csr_array(sparse.hstack(scaled, "csr"))


def pair_distances(families: Sequence[Features], changes: Bools) -> tuple[Floats, Floats]:
    """Return squared distances, (pairs, families), within segments and across exactly one change.

    Across two changes the first author may be back, so those pairs are left out.
    """
    segments = np.append(0, np.cumsum(changes))
    first, step = np.nonzero(np.ones((len(segments), _REACH), bool))
    second = first + step + 1
    first, second = first[second < len(segments)], second[second < len(segments)]
    differences = (rows[first] - rows[second] for rows in map(rescaled, families))
    distances = np.column_stack([(apart**2).sum(axis=1) for apart in differences])
    crossed = segments[second] - segments[first]
    return distances[crossed == 0], distances[crossed == 1]
