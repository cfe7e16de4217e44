"""The products of many sparse slices with one another: most of the cost of a large fit."""

import numpy as np
from scipy import sparse

from quillprint.arrays import Floats

# For a feature in more than this share of the slices, a dense product is the faster.
_COMMON = 0.06
# The features that are made dense at a time.
_BLOCK = 2048
# The result is symmetric, so each panel of so many rows is worked out from the diagonal on.
_PANEL = 512


def gram(values: sparse.csr_array) -> Floats:
    """The products of the columns of (features, slices) with one another."""
    size, counts = values.shape[1], np.diff(values.indptr)
    products = np.zeros((size, size), np.float32)
    panels = [
        (slice(first, first + _PANEL), slice(first, None)) for first in range(0, size, _PANEL)
    ]
    is_common = counts > max(_COMMON * size, 1)
    common = np.flatnonzero(is_common)
    for first in range(0, len(common), _BLOCK):
        block = values[common[first : first + _BLOCK]].toarray()
        for rows, columns in panels:
            products[rows, columns] += block[:, rows].T @ block[:, columns]
    rare = values[np.flatnonzero((counts > 1) & ~is_common)]
    by_slice = rare.T.tocsr()
    for rows, columns in panels:
        products[rows, columns] += (by_slice[rows] @ rare[:, columns]).toarray()
        products[rows.stop :, rows] = products[rows, rows.stop :].T
    alone = values.indptr[:-1][counts == 1]
    products[np.diag_indices(size)] += np.bincount(
        values.indices[alone], values.data[alone] ** 2, size
    )
    return products
