"""K-means with the seeding of Arthur and Vassilvitskii (2007), on sparse rows.

All restarts advance together, one sparse product a step. A document's paragraphs are clustered in
less time than it takes to import scikit-learn, and the result does not depend on a thread count.
"""

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints

# Lloyd's algorithm usually converges within a few dozen steps. The cap bounds it on huge input.
_MOST_STEPS = 50
# Squared distances below this share of a row's squared length are rounding errors.
_ROUNDING = 1e-12


@attrs.frozen(eq=False)
class Clusters:
    """The cluster of each row, and the clusters' centres."""

    labels: Ints  # (rows,)
    centres: Floats  # (clusters, columns)


def kmeans(rows: sparse.csr_array, k: int, restarts: int, rng: np.random.Generator) -> Clusters:
    """Return the best of several runs. With fewer than `k` distinct rows, clusters stay empty."""
    count = rows.shape[0]
    norms = np.asarray(rows.multiply(rows).sum(axis=1))  # (rows,)
    centres = _spread_seeds(rows, norms, k, restarts, rng)  # (restarts * k, columns)
    columns = rows.T
    labels, errors = np.full((count, restarts), -1), np.zeros((count, restarts))
    moving = np.arange(restarts)  # A run whose labels stay the same has ended.
    for _ in range(_MOST_STEPS):
        own = (moving[:, None] * k + np.arange(k)).ravel()
        distances = _squared_distances(rows, norms, centres[own]).reshape(count, -1, k)
        nearest = distances.argmin(axis=2)
        errors[:, moving] = np.take_along_axis(distances, nearest[..., None], axis=2)[..., 0]
        moved = (nearest != labels[:, moving]).any(axis=0)
        labels[:, moving] = nearest
        moving, own = moving[moved], own[moved.repeat(k)]
        if not len(moving):
            break
        members = (nearest[:, moved, None] == np.arange(k)).reshape(count, -1).astype(np.float64)
        sizes = members.sum(axis=0)
        filled = sizes > 0
        centres[own[filled]] = (columns @ members).T[filled] / sizes[filled, None]
    best = int(errors.sum(axis=0).argmin())
    return Clusters(labels[:, best], centres[best * k : (best + 1) * k])


def contiguity(labels: Ints) -> tuple[float, float]:
    """Measure how contiguous the clusters are, by the Wald-Wolfowitz runs test.

    Returns the z-score by which the label changes less often than in a shuffled order, and the
    share of the shuffled order's changes that are avoided.
    """
    n, sizes = len(labels), np.bincount(labels).astype(np.float64)
    squares, cubes = (sizes**2).sum(), (sizes**3).sum()
    expected = n - squares / n
    variance = (squares * (squares + n * (n + 1)) - 2 * n * cubes - n**3) / (n**2 * max(n - 1, 1))
    if sizes.max() in (1, n) or variance <= 0:
        return 0.0, 0.0
    saved = expected - np.count_nonzero(np.diff(labels))
    return float(saved / np.sqrt(variance)), float(saved / expected)


def _spread_seeds(
    rows: sparse.csr_array,
    norms: Floats,
    k: int,
    restarts: int,
    rng: np.random.Generator,
) -> Floats:
    """Draw each seed with a chance that grows with its squared distance from those before it."""
    seeds = [rows[rng.integers(rows.shape[0], size=restarts)].toarray()]
    nearest = np.full((rows.shape[0], restarts), np.inf)
    while len(seeds) < k:
        nearest = np.minimum(nearest, _squared_distances(rows, norms, seeds[-1]))
        cumulative = nearest.cumsum(axis=0)
        drawn = (cumulative < rng.random(restarts) * cumulative[-1]).sum(axis=0)
        seeds.append(rows[drawn].toarray())
    return np.stack(seeds, axis=1).reshape(restarts * k, rows.shape[1])


def _squared_distances(rows: sparse.csr_array, norms: Floats, centres: Floats) -> Floats:
    distances = norms[:, None] - 2 * (rows @ centres.T) + (centres**2).sum(axis=1)
    return np.where(distances > _ROUNDING * norms[:, None], distances, 0.0)  # (rows, centres)
