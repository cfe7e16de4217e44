"""Moving a cut from a bound between blocks to the very gap between two units."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from quillprint.features.extractor import FeatureExtractor
from quillprint_plugins.segmenters.blocks import Blocks

# The blocks on each side that show how a segment is written.
_CONTEXT = 24
# The uses of a feature that each side is credited with beforehand.
_PRIOR = 0.5
REACH = 1


def place(blocks: Blocks, cuts: Sequence[int], views: Sequence[FeatureExtractor]) -> list[int]:
    """For each cut, the unit that the later segment starts with. They stay in order."""
    bounds = [0, *cuts, len(blocks)]
    return [
        _place(blocks, start, cut, end, views)
        for (start, cut), end in zip(pairwise(bounds), bounds[2:], strict=False)
    ]


def _place(
    blocks: Blocks, start: int, cut: int, end: int, views: Sequence[FeatureExtractor]
) -> int:
    """Give the units next to the cut to the sides that explain them best, by naive Bayes."""
    units = blocks.units
    first = blocks.bounds[cut - min(REACH, (cut - start) // 2)]
    last = blocks.bounds[cut + min(REACH, (end - cut) // 2)]
    choices = np.arange(*np.searchsorted(units.bounds, [first + 1, last]))
    if len(choices) == 1:
        return int(choices[0])
    before, after = blocks.bounds[[max(start, cut - _CONTEXT), min(end, cut + _CONTEXT)]]
    texts = units.tokens.split(np.array([before, first, *units.bounds[choices], last, after]))
    leanings = np.zeros(len(choices) + 1)
    for view in views:
        counts = view.adapt(texts).measure(texts).sparse()
        sides = np.abs(counts[[0, len(texts) - 1]].toarray())
        shares = (sides.sum(axis=1, keepdims=True) + 1) / (sides.sum() + 2)
        rates = np.log(sides / shares + 2 * _PRIOR)
        leanings += (counts[1:-1] != 0) @ (rates[0] - rates[1]) * WT.get(type(view).__name__, 1)
    return int(choices[np.cumsum(leanings)[:-1].argmax()])


WT = {}
