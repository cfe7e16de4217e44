"""Naming the features that differ most between neighbouring segments."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.segmentation.result import FeatureChange
from quillprint.text.tokens import Tokens

_NAMED = 8
# Dunning's G² at p = 0.01: a smaller difference is not worth naming.
_LEAST_G2 = 6.63


def differences(
    extractor: FeatureExtractor, segments: Sequence[Tokens]
) -> list[tuple[FeatureChange, ...]]:
    """Rank what differs between neighbours: counts by Dunning's G², other values by ratio."""
    if len(segments) < 2:
        return []
    _, features = attrs.evolve(extractor, scale=None, transforms=()).fit(segments)
    rows = features.sparse()
    found = []
    for left in range(len(segments) - 1):
        first, middle, last = rows.indptr[left : left + 3]
        columns, places = np.unique(rows.indices[first:last], return_inverse=True)
        values = np.zeros((2, len(columns)))
        values[(np.arange(first, last) >= middle).astype(int), places] = rows.data[first:last]
        found.append(_most_telling(features, left, columns, values))
    return found


def _most_telling(
    features: Features, left: int, columns: Ints, values: Floats
) -> tuple[FeatureChange, ...]:
    if features.totals is None:
        weights = np.abs(values[0] - values[1]) / np.abs(values).sum(axis=0).clip(min=1e-12)
    else:
        totals = features.totals[left : left + 2, None].clip(min=1)
        expected = values.sum(axis=0) * totals / totals.sum()
        ratios = np.divide(values, expected, out=np.ones_like(values), where=values > 0)
        weights = 2 * (values * np.log(ratios)).sum(axis=0) - _LEAST_G2
        values = 1000 * values / totals
    return tuple(
        FeatureChange(features.names[int(columns[i])], *values[:, i].round(3).tolist())
        for i in np.argsort(-weights, kind="stable")[:_NAMED].tolist()
        if weights[i] > 0
    )
