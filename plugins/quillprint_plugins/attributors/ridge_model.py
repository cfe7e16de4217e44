"""Kernel ridge fitted on slices of one length: scores for other slices, and their reasons."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors.findings import Evidence, Trials, strongest
from quillprint_plugins.attributors.least_squares import Omission
from quillprint_plugins.kernel.fusion import FittedKernel
from quillprint_plugins.kernel.views import Viewed

# Up to here, a weight for each feature and candidate is small, and much quicker than the kernel.
_MOST_CANDIDATES_SPELT_OUT = 100
# The lack of a feature counts as a reason only where most slices would have it.
_WIDESPREAD = 300
# A slice this near to the centre has no direction in the view, only rounding error.
_LEAST_SQUARED_LENGTH = 1e-2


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
            squares = np.bincount(values.indices, values.data**2, len(slices))
            squares = squares - 2 * products[:, -1] - at_centre[-1]
            lengths.append(np.sqrt(np.maximum(squares, _LEAST_SQUARED_LENGTH)))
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
        involved, pairs = np.unique(pairs, return_inverse=True)
        found: list[list[tuple[float, int, int, bool]]] = [[] for _ in pairs]
        for v, (view, viewed) in enumerate(zip(self.kernel.views, scored.views, strict=True)):
            if not view.explain or not most:
                continue
            known = np.flatnonzero(viewed.places >= 0)
            places, scaled = viewed.places[known], pooling * (view.weight / scored.lengths[v])
            rows, scales = (scaled @ viewed.values[known].T).tocsr(), scaled.sum(axis=1)
            by_feature = self._by_feature(v, involved).T.copy()
            centre, widespread = self._centres[v], self._widespread[v]
            values = np.zeros(len(centre))
            for text, (best, second) in enumerate(pairs.tolist()):
                span = slice(*rows.indptr[text : text + 2])
                present = places[rows.indices[span]]
                values[present] = rows.data[span]
                these = np.sort(np.append(present, widespread[values[widespread] == 0]))
                excess = values[these] - scales[text] * centre[these]
                values[present] = 0
                weights = excess * (by_feature[best, these] - by_feature[second, these])
                top = strongest(weights, most)
                columns = weights[top], np.full(len(top), v), these[top], excess[top] > 0
                found[text] += zip(*(column.tolist() for column in columns), strict=True)
        return [self._named(entries, most) for entries in found]

    def _named(
        self, entries: list[tuple[float, int, int, bool]], most: int
    ) -> tuple[Evidence, ...]:
        chosen = strongest(np.array([entry[0] for entry in entries]), most)
        return tuple(
            Evidence(self.kernel.views[v].names[place], round(weight, 6), more)
            for weight, v, place, more in map(entries.__getitem__, chosen.tolist())
        )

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
