"""One view's ridge regression over the candidates' slices."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors.cosine_kernel import CosineKernel
from quillprint_plugins.attributors.layout import SliceLayout
from quillprint_plugins.attributors.least_squares import Ridge
from quillprint_plugins.kernel.fusion import FittedKernel, Kernel
from quillprint_plugins.kernel.gram import gram
from quillprint_plugins.kernel.views import FittedView, Viewed

# Up to here, a weight for each feature and candidate is small, and much quicker than the kernel.
_MOST_CANDIDATES_SPELT_OUT = 100
# For a feature in more than this share of the slices, a dense product is the faster.
_COMMON = 0.06
# A feature in fewer new slices than this does not repay being made dense; so many are at a time.
_FEWEST_FOR_DENSE, _BLOCK = 8, 2048
_NONE = np.zeros(0, np.intp)


@attrs.frozen(eq=False)
class HeldOut:
    """How one view treats the candidates' own slices when their work is left out."""

    # For each panel, the (tested slices, its candidates) scores.
    scores: list[Floats]
    # The deviation of the kernel between different authors' slices.
    spread: float
    # (slices,): the cosine of each with the mean of the other works' slices.
    typicality: Floats


@attrs.frozen(eq=False)
class Scored:
    """New slices in one view."""

    viewed: Viewed
    scores: Floats  # (slices, candidates)
    typicality: Floats  # (slices,): the cosine with the mean of the candidates' slices
    # As in `CosineKernel`.
    along: Floats
    lengths: Floats


@stored("view ridge")
@attrs.frozen(eq=False)
class ViewRidge:
    view: FittedView
    layout: SliceLayout
    penalty: float
    cosine: CosineKernel
    # Under another similarity measure: its kernel, and the values of that among the slices.
    other: tuple[FittedKernel, Floats] | None
    weights: list[Floats]  # for each panel: (its slices, its candidates)
    offsets: Floats  # (candidates,)
    # The regressions, which only leaving works out needs. They are too large to store.
    _ridges: list[Ridge] = attrs.field(factory=list, init=False, repr=False)

    @classmethod
    def fit(
        cls, options: Kernel, slices: Sequence[Tokens], layout: SliceLayout, penalty: float
    ) -> tuple["ViewRidge", HeldOut]:
        """Fit on the candidates' slices. `options` has one view."""
        view = options.views[0].fit(slices, options.smoothing, options.clip)
        other = None if options.is_linear else options.fit(slices)
        offsets = np.zeros(layout.candidates)
        self = cls(view, layout, penalty, CosineKernel.fit(view), other, [], offsets)
        scores, spreads, typicality = [], [], np.zeros(len(layout.authors))
        for panel, (products, kernel, ridge) in zip(layout.panels, self._fits(), strict=True):
            weights, offsets[panel.members] = ridge.solution(_NONE)
            self.weights.append(weights)
            held = [ridge.held_out(rows) for rows in panel.tested]
            scores.append(np.vstack([np.zeros((0, len(panel.members))), *held]))
            spreads.append(kernel[panel.authors[:, None] != panel.authors].std())
            others = layout.groups[panel.rows, None] != layout.groups[panel.rows]
            norms = np.hypot(self.cosine.along, self.cosine.lengths)[panel.rows]
            typicality[panel.rows] = products.mean(axis=1, where=others) / norms / self.cosine.reach
            if len(layout.panels) == 1:
                self._ridges.append(ridge)
        return self, HeldOut(scores, float(np.mean(spreads)), typicality)

    def score(self, slices: Sequence[Tokens], without: Sequence[tuple[slice, Ints]] = ()) -> Scored:
        """Score new slices; `without` pairs runs of them with the fitted slices to leave out."""
        viewed = self.view.see(slices)
        along, lengths = self.cosine.place(viewed)
        norms = np.hypot(along, lengths)
        typicality = along / norms
        if not without and self._spelt_out is not None:
            known = np.flatnonzero(viewed.places >= 0)
            scores = viewed.values[known].T @ self._spelt_out[viewed.places[known]]
            scores = scores / lengths[:, None] + self.offsets
            return Scored(viewed, scores, typicality, along, lengths)

        products, everyone = _products(self.view, viewed), np.arange(len(self.layout.authors))
        kernel = (
            self.other[0].see(slices).to_reference
            if self.other
            else self.cosine.between(products, along, lengths, everyone)
        )
        scores = np.zeros((len(kernel), self.layout.candidates))
        for panel, weights in zip(self.layout.panels, self.weights, strict=True):
            scores[:, panel.members] = kernel[:, panel.rows] @ weights + self.offsets[panel.members]
        for run, left_out in without:
            for panel, ridge in zip(self.layout.panels, self._all_ridges(), strict=True):
                if len(rows := np.flatnonzero(np.isin(panel.rows, left_out, kind="table"))):
                    weights, offsets = ridge.solution(rows)
                    scores[run, panel.members] = kernel[run, panel.rows] @ weights + offsets
            kept = np.delete(products[run], left_out, axis=1).mean(axis=1)
            typicality[run] = kept / norms[run] / self.cosine.reach
        return Scored(viewed, scores, typicality, along, lengths)

    def by_feature(self, candidates: Ints) -> Floats:
        """Return these candidates' (features, candidates) weight vectors under the cosine."""
        if self._spelt_out is not None:
            return self._spelt_out[:, candidates]
        weights, count = np.zeros((len(self.layout.authors), len(candidates))), len(self.weights)
        for column, candidate in zip(weights.T, candidates.tolist(), strict=True):
            place, panel = divmod(candidate, count)
            column[self.layout.panels[panel].rows] = self.weights[panel][:, place]
        return self.cosine.by_feature(self.view, weights)

    def by_feature_without(self, candidates: Ints, without: Sequence[Ints]) -> Floats:
        """The same for (texts, k) candidates, with each text's slices left out of the one panel."""
        (ridge,) = self._all_ridges()
        pairs = zip(candidates, without, strict=True)
        weights = np.hstack([ridge.solution(rows)[0][:, own] for own, rows in pairs])
        return self.cosine.by_feature(self.view, weights)

    @cached_property
    def _spelt_out(self) -> Floats | None:
        if self.other or len(self.weights) > 1 or len(self.offsets) > _MOST_CANDIDATES_SPELT_OUT:
            return None
        return self.cosine.by_feature(self.view, self.weights[0])

    def _all_ridges(self) -> list[Ridge]:
        if not self._ridges:
            self._ridges[:] = [ridge for _, _, ridge in self._fits()]
        return self._ridges

    def _fits(self) -> Iterator[tuple[Floats, Floats, Ridge]]:
        """Yield for each panel its slices' products, their kernel, and the regression on that."""
        values, cosine, panels = self.view.values, self.cosine, self.layout.panels
        by_slice = values.tocsc() if len(panels) > 1 else None
        for panel in panels:
            rows = panel.rows
            products = gram(values if by_slice is None else by_slice[:, rows].tocsr())
            kernel = (
                self.other[1][np.ix_(rows, rows)]
                if self.other
                else cosine.between(products, cosine.along[rows], cosine.lengths[rows], rows)
            )
            yield products, kernel, Ridge.fit(kernel, panel.authors, self.penalty)


def _products(view: FittedView, viewed: Viewed) -> Floats:
    """Return the (new slices, fitted slices) products.

    They are summed in double precision, so that a text's scores do not depend on its batch.
    """
    known = np.flatnonzero(viewed.places >= 0)
    ours, theirs = view.values[viewed.places[known]], viewed.values[known].astype(float)
    is_dense = np.diff(ours.indptr) > _COMMON * ours.shape[1]
    is_dense &= np.diff(theirs.indptr) > max(_COMMON * theirs.shape[1], _FEWEST_FOR_DENSE)
    products = (theirs[~is_dense].T @ ours[~is_dense]).toarray()
    dense = np.flatnonzero(is_dense)
    for first in range(0, len(dense), _BLOCK):
        block = dense[first : first + _BLOCK]
        products += theirs[block].toarray().T @ ours[block].toarray()
    return np.asarray(products)
