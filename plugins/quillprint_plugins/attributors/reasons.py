"""The features that set one candidate above another in a ridge model.

The model is linear, so the gap between two scores is a sum over features. A feature counts by how
far the text's use of it lies from the usual, so that its lack can be a reason too.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat

import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint_plugins.attributors.findings import Evidence, strongest
from quillprint_plugins.attributors.ridge_model import RidgeModel, Scores

# The lack of a feature counts as a reason only where most slices would have it.
_WIDESPREAD = 300
# A text that leaves works out needs its own weight vectors, whose cost grows with the slices.
_MOST_SLICES_TO_EXPLAIN_WITHOUT = 1000
_TEXTS_AT_A_TIME = 16
_DECIMALS = 4


def reasons(
    model: RidgeModel, scores: Scores, words: Ints, pairs: Ints, most: int
) -> list[list[tuple[Evidence, ...]]]:
    """List each text's strongest features for each of its (texts, pairs, 2) pairs of candidates."""
    views = [v for v, ridge in enumerate(model.ridges) if ridge.view.explain and not ridge.other]
    layout = model.layout
    is_dear = layout.panel_count > 1 or len(layout.authors) > _MOST_SLICES_TO_EXPLAIN_WITHOUT
    if not (views and most) or (scores.without and is_dear):
        return [[() for _ in own] for own in pairs]
    excess, counts = (
        sparse.csr_array(sparse.hstack([part(model, scores, v) for v in views]))
        for part in (_excess, _counts)
    )
    name = cache(partial(_name, model, views))
    found: list[list[tuple[Evidence, ...]]] = []
    rates = np.zeros(excess.shape[1])
    spans = (map(slice, rows.indptr, rows.indptr[1:]) for rows in (excess, counts))
    vectors = _weight_vectors(model, views, pairs, scores.without)
    for (table, own), span, counted, size in zip(vectors, *spans, words.tolist(), strict=True):
        features, amounts = excess.indices[span], excess.data[span]
        rates[counts.indices[counted]] = counts.data[counted] * (1000 / size)
        found.append([])
        for first, second in own:
            weights = amounts * (table[first].take(features) - table[second].take(features))
            top = strongest(weights, most)
            columns = (
                map(name, features[top].tolist()),
                weights[top].round(_DECIMALS).tolist(),
                (amounts[top] > 0).tolist(),
                rates[features[top]].round(2).tolist(),
            )
            found[-1].append(tuple(map(Evidence, *columns)))
        rates[counts.indices[counted]] = 0
    return found


def _weight_vectors(
    model: RidgeModel, views: Sequence[int], pairs: Ints, without: Sequence[Ints]
) -> Iterator[tuple[Floats, list[list[int]]]]:
    """Yield for each text a table of weight vectors over these views, and its pairs' rows in it."""

    def stacked(candidates: Ints, tables: Iterable[Floats]) -> Floats:
        factors = model.factors[list(views)][:, candidates.ravel()].astype(np.float32)
        scaled = ((table * own).T for own, table in zip(factors, tables, strict=True))
        return np.ascontiguousarray(np.hstack(list(scaled)))

    ridges = [model.ridges[v] for v in views]
    if not without:
        involved, places = np.unique(pairs, return_inverse=True)
        table = stacked(involved, (ridge.by_feature(involved) for ridge in ridges))
        yield from zip(repeat(table), places.tolist())
    for first in range(0, len(without), _TEXTS_AT_A_TIME):
        some = slice(first, first + _TEXTS_AT_A_TIME)
        candidates = pairs[some].reshape(len(pairs[some]), -1)
        tables = (ridge.by_feature_without(candidates, without[some]) for ridge in ridges)
        table = stacked(candidates, tables)
        rows: Ints = np.arange(len(table)).reshape(pairs[some].shape)
        yield from zip(repeat(table), rows.tolist())


def _excess(model: RidgeModel, scores: Scores, v: int) -> sparse.csr_array:
    """Return the (texts, features) lead over the mean slice, in what a text or most slices have."""
    ridge, scored = model.ridges[v], scores.views[v]
    scaled = sparse.csr_array(scores.pooling * (1 / scored.lengths))
    own, along = _placed(model, scores, v, scaled @ scored.viewed.values.T), scaled @ scored.along
    centre = ridge.cosine.centre.copy()
    widespread = np.sort(np.argsort(-centre, kind="stable")[:_WIDESPREAD])
    usual = sparse.csr_array((centre[widespread], widespread, [0, len(widespread)]), own[[0]].shape)
    centre[widespread] = 0
    own.data -= np.repeat(along, np.diff(own.indptr)) * centre.take(own.indices)
    return sparse.csr_array(own - sparse.csr_array(along[:, None]) @ usual)


def _counts(model: RidgeModel, scores: Scores, v: int) -> sparse.csr_array:
    """Return the (texts, features) uses of each feature; NaN where the features are no counts."""
    measured = scores.views[v].viewed.measured
    counts = _placed(model, scores, v, (scores.pooling > 0) @ measured.sparse())
    return counts if measured.totals is not None else counts * np.nan


def _placed(model: RidgeModel, scores: Scores, v: int, table: sparse.csr_array) -> sparse.csr_array:
    """Renumber columns over the new slices' features as the fitted view's, dropping the others."""
    places = scores.views[v].viewed.places
    known = np.flatnonzero(places >= 0)
    table = sparse.csr_array(table)[:, known]
    shape = table.shape[0], len(model.ridges[v].view.names)
    return sparse.csr_array((table.data, places[known].take(table.indices), table.indptr), shape)


def _name(model: RidgeModel, views: Sequence[int], feature: int) -> str:
    """Name a feature, numbered through these views."""
    for v in views:
        if feature < len(names := model.ridges[v].view.names):
            break
        feature -= len(names)
    return names[feature]
