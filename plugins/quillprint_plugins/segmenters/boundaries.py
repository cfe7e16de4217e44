"""Breaks in lexical cohesion: boundaries where wording, names and punctuation all change.

Many cuts are proposed, and a linear model over `BlockWindow.measure` scores each. Backward
elimination then drops the weakest cut repeatedly, and the best of the resulting sets is kept, or
none.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats
from quillprint_plugins.segmenters.cut_measures import BlockFeatures, BlockWindow

# The penalty for each proposed segment. It is low, so that nearly every true cut is proposed.
_PENALTY = 3.0
SHORTEST = 2
# A document of up to this many blocks, about 16,000 words, is one window. Counts of a window's
# blocks must fit in a byte.
_WHOLE = 160
# Longer documents go through windows of this size. Only cuts in a window's middle count. The
# margins hold the other end of an insertion.
_WINDOW, _MARGIN = 128, 24
# The threshold rises by this much times the log of the number of windows.
_BY_WINDOWS = 2.5
# The positions of the punctuation measures. Punctuation may be an editor's, so it adds at most this
# share to the other evidence.
_HABITS, _MARKS_ADD = slice(10, 12), 0.5
# Punctuation also affects the character views, so the evidence is capped at this multiple of the
# contrast in words, which is the measure at this position.
_WORDS, _BY_WORDS = 2, 20.0
# The length in blocks at which `first_by_length` adds nothing to the threshold.
USUAL = 40
# The blocks on either side over which the contrast at a bound is taken.
_SIDE = 6


@attrs.frozen
class CutWeights:
    """The linear model of a cut, fitted by tests/benchmarks/tune_segment.py in five languages."""

    # The coefficient of each measure that `BlockWindow.measure` returns.
    smaller_size: float = 2.02
    window_size: float = -2.23
    word_contrast: float = 4.84
    thread_within: float = 0.28
    joint_contrast: float = 0.11
    thread_across: float = -1.31
    few_names: float = 4.69
    names_shared: float = -4.01
    names_shared_within: float = 0.73
    cast_elsewhere: float = -1.69
    habits_shared: float = -3.68
    habit_peaks: float = 0.83
    wording_shared: float = -0.6
    letter_pairs_shared: float = 4.79
    # The intercept, which is added to each cut's evidence.
    each: float = -2.99
    # Added once to a document with any cut; the second is multiplied by the log of its length.
    first: float = -3.49
    first_by_length: float = -0.08

    @cached_property
    def _values(self) -> tuple[float, ...]:
        return attrs.astuple(self)

    def evidence(self, measures: tuple[float, ...]) -> float:
        """Return the evidence for a cut with these measures."""
        terms = list(map(operator.mul, self._values, measures))
        marks = sum(terms[_HABITS])
        rest = sum(terms) - marks + self.each
        return min(rest + min(marks, _MARKS_ADD * max(rest, 0)), _BY_WORDS * measures[_WORDS])

    def of_cut(self, window: BlockWindow, start: int, cut: int, end: int) -> float:
        return self.evidence(window.measure(start, cut, end))

    def threshold(self, blocks: int) -> float:
        """Return the total evidence that a window's cuts need. It rises with the windows."""
        more_windows = _BY_WINDOWS * math.log(max(blocks / _WHOLE, 1))
        return more_windows - self.first - self.first_by_length * math.log(blocks / USUAL)


def eliminate(
    proposed: list[int], evidence: Callable[[int, int, int], float]
) -> Iterator[dict[int, float]]:
    """Yield ever smaller sets of cuts, each cut with its evidence between its neighbours."""
    bounds, weigh = list(proposed), cache(evidence)
    while len(bounds) > 2:
        cuts = dict(zip(bounds[1:], map(weigh, bounds, bounds[1:], bounds[2:]), strict=False))
        yield cuts
        bounds.remove(min(cuts, key=cuts.__getitem__))


def best(sets: Iterable[dict[int, float]], threshold: float) -> dict[int, float]:
    """Return the set of cuts with the most total evidence, or none if that is too little."""
    cuts = max(sets, key=lambda cuts: sum(cuts.values()), default={})
    return cuts if sum(cuts.values()) > threshold else {}


def propose(window: BlockWindow, allowed: Bools) -> list[int]:
    """Return candidate boundaries, from a segmentation with a low penalty."""
    return window.joint.partition(allowed, _PENALTY, SHORTEST)


def windows(blocks: int) -> Iterator[tuple[range, range]]:
    """Yield each window's blocks, and the bounds at which its cuts count."""
    if blocks <= _WHOLE:
        yield range(blocks), range(blocks)
        return
    count = math.ceil((blocks - _WINDOW) / (_WINDOW - 2 * _MARGIN)) + 1
    starts = np.linspace(0, blocks - _WINDOW, count).round().astype(int)
    edges = [0, *((starts[:-1] + starts[1:] + _WINDOW) // 2).tolist(), blocks]
    for start, first, end in zip(starts.tolist(), edges, edges[1:], strict=False):
        yield range(start, start + _WINDOW), range(first, end)


def find_boundaries(
    profile: BlockFeatures, weights: CutWeights, caution: float
) -> tuple[dict[int, float], Floats]:
    """Return the evidence for each boundary found, and the contrast at every block's bound."""
    blocks = profile.blocks
    found: dict[int, float] = {}
    contrasts = np.zeros(len(blocks) + 1)
    for rows, own in windows(len(blocks)):
        window = profile.window(np.array(rows))
        allowed = blocks.starts[rows.start : rows.stop + 1] >= 0
        allowed[-1] = True
        sets = eliminate(propose(window, allowed), partial(weights.of_cut, window))
        for cut, evidence in best(sets, weights.threshold(len(blocks)) + caution).items():
            # Two windows may place one boundary a block apart, each in the other's part.
            if own.start - 1 <= (bound := rows.start + cut) <= own.stop:
                duplicates = [near for near in (bound - 1, bound, bound + 1) if near in found]
                if all(found[other] < evidence for other in duplicates):
                    for other in duplicates:
                        del found[other]
                    found[bound] = evidence
        cuts = np.arange(max(own.start, 1), own.stop) - rows.start
        sides = (cuts - _SIDE).clip(min=0), (cuts + _SIDE).clip(max=len(window))
        contrasts[cuts + rows.start] = window.adjusted.contrast(sides[0], cuts, sides[1])
    return found, contrasts
