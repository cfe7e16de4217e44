"""One view of the slices: an extractor's features, scaled by the reference and kept sparse.

A count becomes x = √count, and then z = (x - mean) / √(variance + smoothing), clipped. Less the
z of an absent feature, that is zero wherever the count is, so every feature can be kept. The
shift is the same for every slice, and centring the products undoes it.
"""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np
from scipy import sparse

from quillprint import option
from quillprint.arrays import Floats, Ints
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.features.matrix import Features, Ngrams
from quillprint.storage import stored
from quillprint.text.tokens import Tokens

# The most numbers made dense at a time.
_BLOCK = 2**22
# Keeps a measure that never varies in the reference from dividing by zero.
_LEAST_VARIANCE = 1e-12


@attrs.frozen
class View:
    features: FeatureExtractor = attrs.field(metadata={"help": "What is measured."})
    weight: float = option(1.0, "Its share in the fusion, beside the other views'.", above=0)
    explain: bool = option(False, "Whether a person can read its features as reasons.")

    def fit(self, slices: Sequence[Tokens], smoothing: float, clip: float) -> "FittedView":
        extractor, vectorizer = self.features.adapt(slices), None
        features = extractor.measure(slices)
        # Unless the extractor chooses or transforms columns, features unseen here count too.
        if extractor.steps or len(extractor.select(features)) < len(features.names):
            vectorizer, features = extractor.fit_measured(features)
        total = None if features.totals is None else float(features.totals.mean())
        roots = _roots(features, total)
        means = _sums(roots, roots.data) / len(slices)
        variances = np.maximum(_sums(roots, roots.data**2) / len(slices) - means**2, 0)
        floor = _LEAST_VARIANCE if total is None else smoothing
        deviations = np.sqrt(variances + floor)
        scaling = Scaling(total, means.astype("f4"), deviations.astype("f4"), floor**0.5, clip)
        values = scaling.apply(roots, slice(-1))
        return FittedView(
            self.weight, self.explain, extractor, vectorizer, features.names, scaling, values
        )


@stored("view scaling")
@attrs.frozen(eq=False)
class Scaling:
    # The n-grams in a mean slice; None where the features are no counts.
    total: float | None
    means: Floats
    deviations: Floats
    unseen_deviation: float
    clip: float

    def apply(self, roots: sparse.csr_array, places: Ints | slice) -> sparse.csr_array:
        """Scale (features, slices), given each feature's place in the reference's, or -1."""
        means, deviations = (column[places] for column in self._with_unseen)
        counts, shifts = np.diff(roots.indptr), means / deviations
        scaled = roots.data / np.repeat(deviations, counts)
        scaled -= np.repeat(shifts, counts)
        scaled.clip(-self.clip, self.clip, out=scaled)
        scaled += np.repeat(shifts.clip(-self.clip, self.clip), counts)
        return sparse.csr_array((scaled, roots.indices, roots.indptr), shape=roots.shape)

    @cached_property
    def usual(self) -> Floats:
        """Each feature's mean share in the reference, or its mean where it is no count."""
        if self.total is None:
            return self.means
        squares = self.means**2 + self.deviations**2 - self.unseen_deviation**2
        return np.asarray(np.maximum(squares, 0) / max(self.total, 1))

    @cached_property
    def _with_unseen(self) -> tuple[Floats, Floats]:
        unseen = np.array([0, self.unseen_deviation], np.float32)
        return np.append(self.means, unseen[0]), np.append(self.deviations, unseen[1])


@attrs.frozen(eq=False)
class Viewed:
    """New slices in one view, limited to the features that occur in them."""

    measured: Features  # (slices, features), before scaling
    values: sparse.csr_array  # (features, slices)
    places: Ints  # (features,): in the fitted view, or -1 for one that the reference lacks

    @property
    def squares(self) -> Floats:
        """Return each slice's squared norm, of shape (slices,)."""
        values = self.values
        return np.bincount(values.indices, values.data**2, values.shape[1]).astype(np.float64)

    def among(self, weights: Floats) -> Floats:
        """Return the slices' uncentred products with (sums, slices) weighted sums of them."""
        return np.asarray(self.values.T @ (self.values @ weights.T))


@stored("fitted view")
@attrs.frozen(eq=False)
class FittedView:
    weight: float
    explain: bool
    extractor: FeatureExtractor
    vectorizer: Vectorizer | None
    names: Sequence[str] = attrs.field(repr=False)
    scaling: Scaling
    values: sparse.csr_array  # (features, reference slices)

    def see(self, slices: Sequence[Tokens]) -> Viewed:
        measure = self.vectorizer.transform if self.vectorizer else self.extractor.measure
        measured = measure(slices)
        if isinstance(self.names, Ngrams) and isinstance(measured.names, Ngrams):
            places = self.names.find(measured.names)
        else:
            places = np.array([self._numbers.get(name, -1) for name in measured.names], np.intp)
        values = self.scaling.apply(_roots(measured, self.scaling.total), places)
        return Viewed(measured, values, places)

    def products(self, viewed: Viewed) -> Floats:
        """Return the uncentred products, of shape (new slices, reference slices)."""
        seen = np.flatnonzero(viewed.places >= 0)
        ours, theirs = self.values[viewed.places[seen]].T, viewed.values[seen]
        step = max(_BLOCK // max(len(seen), 1), 1)
        if theirs.shape[1] <= step:
            return np.asarray(ours @ theirs.toarray()).T
        firsts = range(0, theirs.shape[1], step)
        return np.hstack([ours @ theirs[:, first : first + step].toarray() for first in firsts]).T

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}


def _roots(features: Features, total: float | None) -> sparse.csr_array:
    """(features, slices): the roots of counts, as if each slice had `total`; other values as is."""
    rows = features.sparse()
    values = rows.data.astype(np.float32)
    if total is not None and features.totals is not None:
        factors = (total / np.maximum(features.totals, 1)).astype(np.float32)
        values *= np.repeat(factors, np.diff(rows.indptr))
        np.sqrt(values, out=values)
    return sparse.csr_array((values, rows.indices, rows.indptr), shape=rows.shape).T.tocsr()


def _sums(rows: sparse.csr_array, values: Floats) -> Floats:
    summed = sparse.csr_array((values, rows.indices, rows.indptr), shape=rows.shape)
    return np.asarray(summed @ np.ones(rows.shape[1], np.float32), np.float64)
