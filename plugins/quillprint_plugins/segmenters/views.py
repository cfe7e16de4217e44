"""Counting units in a segmenter's views, each of which is a feature extractor."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

import attrs
import numpy as np
from scipy import sparse

from quillprint import RecipeError
from quillprint.arrays import Bools, Ints, ranges
from quillprint.features.extractor import FeatureExtractor, NgramExtractor
from quillprint.text.tokens import Tokens


def require_unscaled(views: Mapping[str, FeatureExtractor]) -> None:
    for key, view in views.items():
        if view.steps:
            raise RecipeError(
                f"{key}: this segmenter weighs features itself; leave out `scale` and `transforms`."
            )


def counts_in(view: FeatureExtractor, texts: Sequence[Tokens]) -> sparse.csr_array:
    """Return a row for each text, over the columns that the view selects among these texts."""
    adapted = view.adapt(texts)
    measured = adapted.measure(texts)
    if _keeps_all(adapted):
        return measured.sparse()
    columns = adapted.select(measured)
    return (measured.columns(columns) if len(columns) < len(measured.names) else measured).sparse()


@attrs.frozen(eq=False)
class Presence:
    """The features that each text has, in CSR form. SciPy's slicing is slower on short texts."""

    features: Ints
    bounds: Ints  # (texts + 1,) into `features`

    @classmethod
    def of(cls, counts: sparse.csr_array) -> "Presence":
        if not counts.data.all():
            counts = counts.copy()
            counts.eliminate_zeros()
        return cls(counts.indices, counts.indptr)

    def matrix(self) -> sparse.csr_array:
        own = self.features[self.bounds[0] : self.bounds[-1]]
        shape = len(self.bounds) - 1, int(own.max(initial=0)) + 1
        return sparse.csr_array((np.ones(len(own), bool), own, self.bounds - self.bounds[0]), shape)

    def repeated(self, rows: Ints) -> Bools:
        """Return the (rows, features) presence of the features in two or more of these rows."""
        starts, bits = self.bounds[rows], len(rows).bit_length()
        sizes = self.bounds[rows + 1] - starts
        keys = self.features.take(ranges(starts, sizes)).astype(np.int64) << bits
        keys |= np.arange(len(rows)).repeat(sizes)
        keys.sort()  # by feature, then by row
        features, follows = keys >> bits, np.zeros(len(keys) + 1, bool)
        np.equal(features[1:], features[:-1], out=follows[1:-1])
        entries = np.flatnonzero(follows[1:] | follows[:-1])
        is_first = ~follows.take(entries)
        present = np.zeros((len(rows), np.count_nonzero(is_first)), bool)
        present[keys.take(entries) & ((1 << bits) - 1), is_first.cumsum() - 1] = True
        return present


def presence_in_each(
    view: FeatureExtractor, documents: Sequence[Sequence[Tokens]]
) -> list[Presence]:
    """Return each document's features, counted in one call where that gives the same result."""
    if not documents or not _keeps_all(view) or any(view.adapt(d) is not view for d in documents):
        return [Presence.of(counts_in(view, texts)) for texts in documents]
    whole = Presence.of(view.measure([text for texts in documents for text in texts]).sparse())
    spans = pairwise([0, *accumulate(map(len, documents))])
    return [Presence(whole.features, whole.bounds[first : end + 1]) for first, end in spans]


def _keeps_all(view: FeatureExtractor) -> bool:
    return isinstance(view, NgramExtractor) and view.top is None and not view.cull
