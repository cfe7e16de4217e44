"""Coordinates in which K-means follows any similarity measure.

The measure's distances are read as squared distances, as in classical scaling. K-means then finds
the clusters with the least distance among their members. The axes come from a sample of the rows,
as in the landmark scaling of de Silva and Tenenbaum (2004), so the time is linear.
"""

import math

import numpy as np
from scipy import sparse

from quillprint.features.similarity import Similarity

_MOST_LANDMARKS = 200
# The measure is given this many features, in order of decreasing variance.
_MOST_FEATURES = 1000
# An axis with less than this share of the first one's variance is rounding error.
_ROUNDING = 1e-9


def embedded(fused: sparse.csr_array, similarity: Similarity) -> sparse.csr_array:
    """Return rows whose squared Euclidean distances are the measure's distances."""
    if not fused.shape[1]:
        return fused
    spreads = fused.power(2).mean(axis=0) - fused.mean(axis=0) ** 2
    rows = fused[:, np.argsort(-spreads, kind="stable")[:_MOST_FEATURES]].toarray()
    rows -= rows.min(axis=0) if similarity.needs_non_negative else rows.mean(axis=0)
    step = math.ceil(len(rows) / _MOST_LANDMARKS)
    products = similarity.distances(rows, rows[::step]) / -2  # (rows, landmarks)
    products -= products[::step].mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(products[::step])
    kept = variances > _ROUNDING * abs(variances[-1])
    return sparse.csr_array(products @ (axes[:, kept] / np.sqrt(variances[kept])))
