"""Breaks in lexical cohesion: boundaries where wording, names and punctuation all change.

Many cuts are proposed, and a linear model over `BlockWindow.measure` scores each. Backward
elimination then drops the weakest cut repeatedly, and the best of the resulting sets is kept, or
none.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Bools, Floats
from quillprint_plugins.segmenters.cut_measures import BlockFeatures, BlockWindow, CutMeasures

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
# Punctuation may be an editor's, so the habits add at most this share to the other evidence.
_MARKS_ADD = 0.5
# Punctuation also affects the character views, so the evidence is capped at this multiple of the
# contrast in words.
_BY_WORDS = 20.0
# The length in blocks at which `first_by_length` adds nothing to the threshold.
USUAL = 40
# The blocks on either side over which the contrast at a bound is taken.
_SIDE = 6

_coefficients = operator.attrgetter(*CutMeasures._fields)


@attrs.frozen
class CutWeights:
    """The linear model of a cut, fitted by tests/benchmarks/tune_segment.py in five languages."""

    # The coefficient of each of the `CutMeasures`.
    smaller_size: float = option(2.02, "The log of the smaller side's length in blocks.")
    window_size: float = option(-2.23, "The log of the window's length in blocks.")
    word_contrast: float = option(4.84, "How much more the words agree within a side than across.")
    thread_within: float = option(
        0.28, "How much more alike neighbouring blocks of one side are than blocks across the cut."
    )
    joint_contrast: float = option(0.11, "The same as `word_contrast`, in all views together.")
    thread_across: float = option(
        -1.31,
        "How much more alike the blocks next to the cut are than all blocks across it: whether "
        "the text carries on.",
    )
    few_names: float = option(4.69, "1 for a text without names, falling towards 0 with many.")
    names_shared: float = option(-4.01, "The names on both sides, against chance.")
    names_shared_within: float = option(
        0.73, "The names in both halves of the larger side, against chance."
    )
    cast_elsewhere: float = option(
        -1.69,
        "The share of the smaller side's recurring names that occur in the rest of the window, as"
        " a log.",
    )
    habits_shared: float = option(-3.68, "The clause shapes on both sides, against chance.")
    habit_peaks: float = option(0.83, "How far single clause shapes differ beyond chance.")
    wording_shared: float = option(
        -0.6, "The smaller side's 4-grams in the rest of the window, against chance."
    )
    letter_pairs_shared: float = option(4.79, "The same for pairs of letters.")

    each: float = option(-2.99, "The intercept, which is added to each cut's evidence.")
    first: float = option(-3.49, "Added once to a document with any cut.")
    first_by_length: float = option(-0.08, "The same, times the log of the document's length.")

    def evidence(self, measures: CutMeasures) -> float:
        """Return the evidence for a cut with these measures."""
        terms = CutMeasures._make(map(operator.mul, _coefficients(self), measures))
        marks = terms.habits_shared + terms.habit_peaks
        rest = sum(terms) - marks + self.each
        return min(rest + min(marks, _MARKS_ADD * max(rest, 0)), _BY_WORDS * measures.word_contrast)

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
