"""A view whose slices are compared by any similarity measure, in place of their dot product.

As in classical scaling (Gower 1966), the measure's distance is read as a squared distance in some
space. The negated distances then serve as products, since the kernel centres them. For every
bundled measure that space exists, so the kernel is positive semi-definite. Where it does not, a
constant is added to the diagonal (Lingoes 1971).
"""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.features.similarity import Similarity
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.kernel.views import FittedView, Viewed

# The table of distances is symmetric, so each panel of so many rows starts at the diagonal.
_PANEL = 64
# Eigenvalues this far below zero are rounding errors; the mean distance is 1.
_ROUNDING = 1e-4
# New slices can make the lowest eigenvalue lower, so the diagonal gets this many times its size.
_MARGIN = 2


@stored("measured view")
@attrs.frozen(eq=False)
class MeasuredView(FittedView):
    similarity: Similarity
    # The features that the measure gets, the most frequent first, as places among `names`.
    columns: Ints
    # What is subtracted from them: the mean, or the least value if none may be negative.
    origin: Floats
    # The mean distance between two of the reference's slices.
    unit: float
    diagonal: float

    @classmethod
    def of(
        cls, view: FittedView, similarity: Similarity, most: int
    ) -> tuple["MeasuredView", Floats]:
        """Return the view under a measure, and the (slices, slices) products of the reference."""
        columns = np.argsort(-view.scaling.usual, kind="stable")[:most]
        values = view.values[columns].toarray().astype(np.float64)
        origin = values.min(axis=1) if similarity.needs_non_negative else values.mean(axis=1)
        distances = _distances_among(similarity, np.ascontiguousarray(values.T - origin))
        unit = float(distances.mean()) or 1.0
        products = distances / -unit
        np.fill_diagonal(products, diagonal := _MARGIN * _deficit(products))
        # The kernel is no sum over the features, so none of them can be given as a reason.
        fields = attrs.asdict(view, recurse=False) | {"explain": False}
        own = {"columns": columns, "origin": origin, "unit": unit, "diagonal": diagonal}
        return cls(**fields, similarity=similarity, **own), products  # type: ignore[arg-type]

    def see(self, slices: Sequence[Tokens]) -> "MeasuredSlices":
        viewed = super().see(slices)
        _, ours, theirs = np.intersect1d(self.columns, viewed.places, return_indices=True)
        rows = np.zeros((len(slices), len(self.columns)))
        rows[:, ours] = viewed.values[theirs].toarray().T
        rows -= self.origin
        rows = np.maximum(rows, 0) if self.similarity.needs_non_negative else rows
        return MeasuredSlices(viewed.measured, viewed.values, viewed.places, self, rows)

    def products(self, viewed: Viewed) -> Floats:
        assert isinstance(viewed, MeasuredSlices)
        return _distances(self.similarity, viewed.rows, self._rows) / -self.unit

    @cached_property
    def _rows(self) -> Floats:
        return np.ascontiguousarray(self.values[self.columns].toarray().T - self.origin)


@attrs.frozen(eq=False)
class MeasuredSlices(Viewed):
    view: MeasuredView
    rows: Floats  # (slices, the view's columns)

    @property
    def squares(self) -> Floats:
        return np.full(len(self.rows), self.view.diagonal)

    def among(self, weights: Floats) -> Floats:
        return self._products @ weights.T

    @cached_property
    def _products(self) -> Floats:
        products = _distances_among(self.view.similarity, self.rows) / -self.view.unit
        np.fill_diagonal(products, self.view.diagonal)
        return products


def _distances(similarity: Similarity, a: Floats, b: Floats) -> Floats:
    return similarity.distances(a, b) if a.shape[1] else np.zeros((len(a), len(b)))


def _distances_among(similarity: Similarity, rows: Floats) -> Floats:
    upper = np.zeros((len(rows), len(rows)))
    for first in range(0, len(rows), _PANEL):
        panel = slice(first, first + _PANEL)
        upper[panel, first:] = _distances(similarity, rows[panel], rows[first:])
    upper = np.triu(upper, 1)
    return upper + upper.T


def _deficit(products: Floats) -> float:
    """Return how far the lowest eigenvalue of the centred products lies below zero."""
    means = products.mean(axis=0)
    centred = products - means - means[:, None] + means.mean()
    try:
        np.linalg.cholesky(centred + _ROUNDING * np.eye(len(centred)))
    except np.linalg.LinAlgError:
        return -float(np.linalg.eigvalsh(centred)[0])
    return 0.0
