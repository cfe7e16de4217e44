"""Refining a cut: moving it from a bound between blocks to the best gap between two units."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from quillprint.features.extractor import FeatureExtractor
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.views import counts_in

WeightedViews: TypeAlias = Sequence[tuple[FeatureExtractor, float]]

# How many blocks a cut may move, and how many blocks of each side serve as its training data.
_REACH, _CONTEXT = 2, 24
# The blocks next to the cut count double, as do those where the same author resumes.
_NEAR, _RESUMED = 4, 8
# The pseudo-count that is added to each feature on each side.
_PRIOR = 6.0


def place(
    blocks: Blocks, cuts: Sequence[int], views: WeightedViews, groups: Sequence[int] | None = None
) -> list[int]:
    """Return the first unit after each cut. The cuts stay in order."""
    bounds = [0, *cuts, len(blocks)]
    places = []
    for n, (start, cut, end) in enumerate(zip(bounds, cuts, bounds[2:], strict=False)):
        first, last = cut - min(_REACH, (cut - start) // 2), cut + min(_REACH, (end - cut) // 2)
        before = [(max(start, cut - _CONTEXT), first), (max(start, first - _NEAR), first)]
        after = [(last, min(end, cut + _CONTEXT)), (last, min(end, last + _NEAR))]
        if groups and groups[n + 2 : n + 3] == groups[n : n + 1]:
            before += [(end + 1, min(end + 1 + _RESUMED, bounds[n + 3]))] * 2
        if groups and n and groups[n - 1] == groups[n + 1]:
            after += [(max(start - 1 - _RESUMED, bounds[n - 1]), start - 1)] * 2
        places.append(_best_gap(blocks, (first, last), (before, after), views))
    return places


def _best_gap(
    blocks: Blocks,
    zone: tuple[int, int],
    sides: tuple[list[tuple[int, int]], list[tuple[int, int]]],
    views: WeightedViews,
) -> int:
    """Return the gap in the zone that best divides its units between the sides, by naive Bayes."""
    units, (first, last) = blocks.units, blocks.bounds[list(zone)]
    choices = np.arange(*np.searchsorted(units.bounds, [first + 1, last]))
    if len(choices) == 1:
        return int(choices[0])
    samples = [
        units.tokens[np.concatenate([np.arange(*blocks.bounds[list(part)]) for part in side])]
        for side in sides
    ]
    texts = samples + units.tokens.split(np.array([first, *units.bounds[choices], last]))
    log_odds = np.zeros(len(choices) + 1)
    for view, weight in views:
        counts = counts_in(view, texts)
        uses = np.abs(counts[:2].toarray())
        shares = (uses.sum(axis=1, keepdims=True) + 1) / (uses.sum() + 2)
        rates = np.log(uses / shares + _PRIOR)
        log_odds += weight * (counts[2:].astype(bool) @ (rates[0] - rates[1]))
    return int(choices[np.cumsum(log_odds)[:-1].argmax()])
