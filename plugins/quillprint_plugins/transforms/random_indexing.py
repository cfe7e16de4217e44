"""Random indexing (Kanerva, Kristoferson and Holst 2000): a sparse random projection."""

import attrs
import numpy as np
from scipy import sparse

from quillprint import option
from quillprint.components import DEFAULT_SEED
from quillprint.features.matrix import Features
from quillprint.features.transform import Transform
from quillprint.storage import stored

# A result with more than this share of its cells filled is faster to work with as a dense one.
_DENSE = 0.1


@attrs.frozen
class RandomIndexing(Transform):
    """Gives each feature a sparse random vector of +1 and -1, and sums them for each text."""

    ratio: float = option(10.0, "The factor by which the number of columns is reduced.", at_least=1)
    ones: int = option(
        10, "The number of +1 entries in each vector, and of -1 entries.", at_least=1, at_most=1000
    )
    least_columns: int = option(
        2000,
        "The fewest columns. The error of a cosine is about one over their square root.",
        at_least=1,
        at_most=10**7,
    )
    seed: int = option(DEFAULT_SEED, "The seed of the random vectors.", at_least=0)

    def fit(self, features: Features) -> "IndexVectors":
        size, entries = len(features.names), 2 * self.ones
        columns = max(round(size / self.ratio), self.least_columns, entries)
        random = np.random.default_rng(self.seed)
        # The columns are split into one band for each entry, so that no two entries collide.
        bands = np.arange(entries + 1) * columns // entries
        places = random.integers(bands[:-1], bands[1:], (size, entries), np.int32)
        signs = np.tile(np.repeat(np.array([1, -1], np.int8), self.ones), (size, 1))
        arrays = (
            random.permuted(signs, axis=1).ravel(),
            places.ravel(),
            np.arange(size + 1) * entries,
        )
        return IndexVectors(sparse.csr_array(arrays, shape=(size, columns)), entries)

    def gives_negative(self, given_negative: bool) -> bool:
        return True


@stored("random indexing")
@attrs.frozen(eq=False)
class IndexVectors:
    vectors: sparse.csr_array  # (features, columns)
    entries: int

    def apply(self, features: Features) -> Features:
        values = features.values @ self.vectors / np.sqrt(self.entries)
        if not isinstance(values, np.ndarray) and values.nnz > _DENSE * np.prod(values.shape):
            values = values.toarray()
        return Features(values, [f"index {n}" for n in range(1, self.vectors.shape[1] + 1)])
