"""Fusing families of features of any size and unit into one space."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from quillprint.arrays import Bools, Floats
from quillprint.features.matrix import Features

# A variance this small beside the mean square is the rounding of equal values.
_ROUNDING = 1e-12
# Units up to this far apart are compared, which keeps the pairs linear in the document's length.
_REACH = 8


def evened(family: Features) -> sparse.csr_array:
    """Scale a family to a total variance of 1 over these rows, so that only its weight counts."""
    rows = family.relative().sparse()
    mean_square = (rows.data**2).sum() / len(family)
    variance = mean_square - ((rows.sum(axis=0) / len(family)) ** 2).sum()
    return rows * (variance**-0.5 if variance > _ROUNDING * mean_square else 0.0)


def fuse(families: Sequence[Features], weights: Sequence[float]) -> sparse.csr_array:
    """Rows whose squared distance is the weighted mean of the evened families' own."""
    scaled = [
        evened(family) * (weight / sum(weights)) ** 0.5
        for family, weight in zip(families, weights, strict=True)
    ]
    return sparse.csr_array(sparse.hstack(scaled, "csr"))


def pair_distances(families: Sequence[Features], changes: Bools) -> tuple[Floats, Floats]:
    """Squared distances, (pairs, families), within segments and across exactly one change.

    Across two changes the first author may be back, so those pairs are left out.
    """
    segments = np.append(0, np.cumsum(changes))
    first, step = np.nonzero(np.ones((len(segments), _REACH), bool))
    second = first + step + 1
    first, second = first[second < len(segments)], second[second < len(segments)]
    differences = (rows[first] - rows[second] for rows in map(evened, families))
    distances = np.column_stack([(apart**2).sum(axis=1) for apart in differences])
    crossed = segments[second] - segments[first]
    return distances[crossed == 0], distances[crossed == 1]
