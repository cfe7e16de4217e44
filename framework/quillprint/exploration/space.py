"""A corpus as points: its features, and the distances between its texts."""

from collections.abc import Iterator

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.errors import InputError
from quillprint.exploration.recipe import ExploreRecipe
from quillprint.features.extractor import FeatureExtractor, NgramExtractor
from quillprint.features.matrix import Features

# Distances are computed for this many rows at a time, to avoid large temporary arrays.
_ROWS = 1000


@attrs.frozen(eq=False)
class Space:
    """The measured texts, from which features and distances follow for any vocabulary size."""

    recipe: ExploreRecipe
    extractor: FeatureExtractor
    measured: Features

    def features(self) -> Features:
        _, features = self.extractor.fit_measured(self.measured)
        if not np.ptp(features.dense(), axis=0).any():
            raise InputError("no feature varies among these texts, so they cannot be compared.")
        return features

    def distances(self, features: Features) -> Floats:
        """Return the (texts, texts) matrix of distances: symmetric, with a zero diagonal."""
        values = features.dense()
        table = np.empty((len(values), len(values)))
        for first in range(0, len(values), _ROWS):
            own = slice(first, first + _ROWS)
            upper = np.triu(self.recipe.similarity.distances(values[own], values[first:]), 1)
            upper[:, :_ROWS] += upper[:, :_ROWS].T.copy()
            table[own, first:], table[first:, own] = upper, upper.T
        return table

    def distances_by_size(self) -> Iterator[Floats]:
        """Yield a distance matrix for each vocabulary size of the consensus tree."""
        sizes = self.recipe.consensus.sizes
        if not sizes or not isinstance(self.extractor, NgramExtractor):
            return
        columns = attrs.evolve(self.extractor, top=max(sizes)).select(self.measured)
        widest = self.measured.columns(columns)
        # Sizes beyond the vocabulary give one and the same tree, which must not vote twice.
        for size in sorted({min(size, len(columns)) for size in sizes}):
            _, features = attrs.evolve(self.extractor, top=max(size, 1)).fit_measured(widest)
            if len(features.names):
                yield self.distances(features)
