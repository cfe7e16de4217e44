"""Maps of a corpus: principal components, and classical multidimensional scaling (Gower 1966)."""

import attrs
import numpy as np

from quillprint.arrays import Floats

# An axis this much weaker than the first is rounding error, and its points are put at 0.
_NEGLIGIBLE = 1e-12
# Above this size, iterating towards a few axes is quicker than finding all of them.
_LARGEST_DENSE = 400


@attrs.frozen(eq=False)
class Map:
    """The coordinates of each text on a few axes."""

    coordinates: Floats  # (texts, axes)
    explained: Floats  # (axes,) each one's share of the whole variance
    loadings: Floats | None = None  # (features, axes); principal components only


def principal_components(values: Floats, axes: int) -> Map:
    """Project the rows of `values` on their first principal components."""
    centred = values - values.mean(axis=0)
    total = float(np.square(centred).sum())
    if len(centred) <= centred.shape[1]:
        variances, vectors = _leading(centred @ centred.T, axes)
        loadings = centred.T @ vectors / np.sqrt(np.where(variances > 0, variances, np.inf))
    else:
        variances, loadings = _leading(centred.T @ centred, axes)
    coordinates = centred @ loadings
    signs = _signs(coordinates)
    return Map(coordinates * signs, variances / (total or 1), loadings * signs)


def classical_scaling(distances: Floats, axes: int) -> Map:
    """Find coordinates whose Euclidean distances best match the given distances."""
    products = np.square(distances) / -2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    variances, vectors = _leading(products, axes)
    coordinates = vectors * np.sqrt(variances)
    # Non-Euclidean distances give negative eigenvalues, so a share of the trace could exceed 1.
    # Shares of the squared eigenvalues cannot (Mardia 1978).
    explained = np.square(variances) / (float(np.vdot(products, products)) or 1)
    return Map(coordinates * _signs(coordinates), explained)


def _leading(symmetric: Floats, axes: int) -> tuple[Floats, Floats]:
    """Return the largest eigenvalues and their vectors, padded with zeros if there are too few."""
    size = len(symmetric)
    if size > max(_LARGEST_DENSE, 4 * axes) and symmetric.any():
        from scipy.sparse.linalg import eigsh

        start = np.random.default_rng(0).random(size)
        values, vectors = eigsh(symmetric, axes, which="LA", v0=start)
    else:
        values, vectors = np.linalg.eigh(symmetric)
    order = np.argsort(-values)[:axes]
    order = order[values[order] > _NEGLIGIBLE * abs(values.max())]
    missing = (0, axes - len(order))
    return np.pad(values[order], missing), np.pad(vectors[:, order], ((0, 0), missing))


def _signs(coordinates: Floats) -> Floats:
    """Return the sign for each axis that puts its farthest text on the positive side."""
    farthest = np.abs(coordinates).round(9).argmax(axis=0)
    return np.where(coordinates[farthest, np.arange(coordinates.shape[1])] < 0, -1.0, 1.0)
