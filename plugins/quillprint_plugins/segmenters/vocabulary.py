"""What a trained segmenter learns in one view: document frequencies, and latent subjects."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.storage import stored
from quillprint.text.tokens import Tokens

# The most widespread features are kept. Any other counts as found in one unit.
_MOST_FEATURES = 30_000


@stored("segmenter vocabulary")
@attrs.frozen(eq=False)
class Vocabulary:
    extractor: FeatureExtractor
    # One row: the number of training units with each feature, the most widespread first.
    spreads: Features
    units: int
    # Whether the extractor keeps only some features, as with `top`.
    is_closed: bool

    @classmethod
    def learn(
        cls, extractor: FeatureExtractor, texts: Sequence[Tokens]
    ) -> tuple["Vocabulary", Features]:
        """Learn the document frequencies; return the vocabulary and the texts' own counts."""
        adapted = extractor.adapt(texts)
        counts = adapted.measure(texts)
        spreads, chosen = counts.document_frequencies(), adapted.select(counts)
        order = chosen[np.argsort(-spreads[chosen], kind="stable")][:_MOST_FEATURES]
        row = Features(spreads[None].astype(np.float64), counts.names)
        is_closed = len(chosen) < len(spreads)
        return cls(adapted, row.columns(order[spreads[order] > 1]), len(texts), is_closed), counts

    def weigh(self, counts: Features) -> Features:
        """Return tf-idf rows of length 1. Unseen features are kept, as rare ones say the most."""
        counts = counts.aligned(self.spreads.names) if self.is_closed else counts
        spreads = self.spreads.aligned(counts.names).sparse().toarray()[0].clip(min=1)
        rows = counts.sparse().astype(np.float64)
        rows.data = np.log1p(np.abs(rows.data)) * np.log((self.units + 1) / spreads)[rows.indices]
        lengths = np.sqrt(rows.power(2).sum(axis=1)).clip(min=1e-12)
        return Features(rows, counts.names).scaled(1 / lengths)

    def known(self, features: Features) -> sparse.csr_array:
        return features.aligned(self.spreads.names).sparse()


def learn_subjects(rows: sparse.csr_array, dimensions: int, seed: int) -> Floats:
    """Return the (features, dimensions) axes of a latent semantic analysis of the units."""
    from sklearn.utils.extmath import randomized_svd

    if not (dimensions := min(dimensions, *rows.shape)):
        return np.zeros((rows.shape[1], 0), np.float32)
    _, _, axes = randomized_svd(rows.astype(np.float32), dimensions, n_iter=3, random_state=seed)
    return np.ascontiguousarray(axes.T)
