"""Kernel ridge fitted on slices of one length: scores for other slices, and their reasons."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors.findings import Evidence, Trials, strongest
from quillprint_plugins.attributors.least_squares import Omission
from quillprint_plugins.kernel.fusion import FittedKernel, lengths_of
from quillprint_plugins.kernel.views import Viewed

# Up to here, a weight for each feature and candidate is small, and much quicker than the kernel.
_MOST_CANDIDATES_SPELT_OUT = 100
# The lack of a feature counts as a reason only where most slices would have it.
_WIDESPREAD = 300


@attrs.frozen(eq=False)
class Scored:
    scores: Floats  # (slices, candidates)
    views: Sequence[Viewed]
    lengths: Floats  # (views, slices)


@stored("ridge model")
@attrs.frozen(eq=False)
class RidgeModel:
    words: int
    kernel: FittedKernel
    weights: Floats  # (reference slices, candidates)
    offsets: Floats  # (candidates,)
    trials: Trials | None
    omission: Omission | None
    warnings: tuple[str, ...]
    # A text shorter than a slice lacks most features, and that suits some candidates more than
    # others. These are the mean scores of short pieces of all the slices, by their length.
    short_scores: Mapping[int, Floats] = attrs.Factory(dict)

    def score(self, slices: Sequence[Tokens]) -> Scored:
        """Without the offsets."""
        if len(self.offsets) > _MOST_CANDIDATES_SPELT_OUT:
            seen = self.kernel.see(slices)
            scores = np.array([row @ self.weights for row in seen.to_reference])
            return Scored(scores, seen.views, seen.lengths)
        views = [view.see(slices) for view in self.kernel.views]
        scores, lengths = np.zeros((len(slices), len(self.offsets))), []
        for v, (view, viewed) in enumerate(zip(self.kernel.views, views, strict=True)):
            known, values = np.flatnonzero(viewed.places >= 0), viewed.values
            by_feature, at_centre = self._spelt_out[v]
            products = values[known].T @ by_feature[viewed.places[known]] - at_centre
            lengths.append(lengths_of(viewed.squares - 2 * products[:, -1] - at_centre[-1]))
            scores += view.weight * products[:, :-1] / lengths[-1][:, None]
        return Scored(scores, views, np.array(lengths))

    def offsets_for(self, words: int) -> Floats:
        lengths, offsets = sorted(self.short_scores), self.offsets
        if words >= self.words:
            return offsets
        knots = np.log([*lengths, self.words])
        for length, row in zip(lengths, np.eye(len(knots)), strict=False):
            if share := np.interp(np.log(words), knots, row):
                offsets = offsets - share * self.short_scores[length]
        return offsets

    def explain(
        self, scored: Scored, pooling: sparse.csr_array, pairs: Ints, most: int
    ) -> list[tuple[Evidence, ...]]:
        """What each feature adds to the margin between the (texts, 2) `pairs` of candidates.

        `pooling` is (texts, slices), and takes the mean of each text's slices.
        """
        views = [v for v, view in enumerate(self.kernel.views) if view.explain]
        if not (views and most):
            return [()] * len(pairs)
        involved, pairs = np.unique(pairs, return_inverse=True)
        by_feature = np.hstack([self._weights_of(v, involved) for v in views])
        excess = sparse.csr_array(sparse.hstack([self._excess(v, scored, pooling) for v in views]))
        name = cache(partial(self._name, views))
        found = []
        for (best, second), span in zip(pairs.tolist(), pairwise(excess.indptr), strict=True):
            features, amounts = excess.indices[slice(*span)], excess.data[slice(*span)]
            weights = amounts * (
                by_feature[best].take(features) - by_feature[second].take(features)
            )
            top = strongest(weights, most)
            rounded, more = weights[top].round(6).tolist(), (amounts[top] > 0).tolist()
            found.append(tuple(map(Evidence, map(name, features[top].tolist()), rounded, more)))
        return found

    def _excess(self, v: int, scored: Scored, pooling: sparse.csr_array) -> sparse.csr_array:
        """(texts, features): the lead over the centre, in what a text has and what most have."""
        view, viewed = self.kernel.views[v], scored.views[v]
        known = np.flatnonzero(viewed.places >= 0)
        scaled = pooling * (view.weight / scored.lengths[v])
        own, scales = sparse.csr_array(scaled @ viewed.values[known].T), scaled.sum(axis=1)
        centre, widespread = self._centres[v].copy(), self._widespread[v]
        usual = sparse.csr_array(
            (centre[widespread], widespread, [0, len(widespread)]), (1, len(centre))
        )
        centre[widespread] = 0
        features = viewed.places[known].take(own.indices)
        values = own.data - np.repeat(scales, np.diff(own.indptr)) * centre.take(features)
        present = sparse.csr_array((values, features, own.indptr), (len(scales), len(centre)))
        return sparse.csr_array(present - sparse.csr_array(scales[:, None]) @ usual)

    def _name(self, views: Sequence[int], feature: int) -> str:
        """Of a feature, numbered through these views."""
        for v in views:
            if feature < len(names := self.kernel.views[v].names):
                break
            feature -= len(names)
        return names[feature]

    def _weights_of(self, v: int, candidates: Ints) -> Floats:
        """(candidates, features)"""
        if len(self.offsets) > _MOST_CANDIDATES_SPELT_OUT:
            return self._by_feature(v, candidates).T.copy()
        return np.ascontiguousarray(self._spelt_out[v][0][:, candidates].T)

    def _by_feature(self, v: int, candidates: Ints) -> Floats:
        """(features, candidates): the weight vectors themselves, in one view."""
        weights = self.weights[:, candidates] / self.kernel.lengths[v][:, None]
        centred = (weights - weights.mean(axis=0)).astype(np.float32)
        return np.asarray(self.kernel.views[v].values @ centred)

    @cached_property
    def _spelt_out(self) -> list[tuple[Floats, Floats]]:
        """For each view: the weight vectors, then the centre; and their products with it."""
        everyone = np.arange(len(self.offsets))
        tables = [
            np.column_stack([self._by_feature(v, everyone), centre])
            for v, centre in enumerate(self._centres)
        ]
        return [(table, np.einsum("f,fc->c", table[:, -1], table, dtype=float)) for table in tables]

    @cached_property
    def _centres(self) -> list[Floats]:
        mean = np.full(len(self.weights), 1 / len(self.weights), np.float32)
        return [np.asarray(view.values @ mean) for view in self.kernel.views]

    @cached_property
    def _widespread(self) -> list[Ints]:
        spreads = (np.diff(view.values.indptr) for view in self.kernel.views)
        return [np.argsort(-spread, kind="stable")[:_WIDESPREAD] for spread in spreads]
