"""Merging the cores of one pair, which are dense clusters of matched words, into passages."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from quillprint_plugins.reuse.clusters import Block

# A passage starts from a core of at least this weight.
_LIGHTEST_START = 5
# What a word between a passage and a core costs, in weight, in each document.
_GAP_COST = 0.12
# However heavy two cores are, more unmatched words than this between them are the writer's own.
_LONGEST_GAP = 60
# A passage yields to heavier ones that cover this much of it, in `a` or in `b`.
_OVERLAP_IN_A, _OVERLAP_IN_B = 0.3, 0.5
# But one this close in weight to the passage that took its source is a second copy of it.
_SECOND_COPY = 0.9


def merge_cores(cores: Sequence[Block], lightest: float) -> list[Block]:
    """From the heaviest core down, absorb the cores that weigh more than their distance costs."""
    cores = sorted(cores, key=_heaviest_first)
    by_start = sorted((core.a_start, number) for number, core in enumerate(cores))
    by_end = sorted((core.a_end, number) for number, core in enumerate(cores))
    used = [False] * len(cores)
    passages = []
    for first, passage in enumerate(cores):
        if passage.weight < min(_LIGHTEST_START, lightest):
            break
        if used[first]:
            continue
        best: int | None = first
        while best is not None:
            used[best] = True
            most, best, grown = 0.0, None, passage
            for _, number in _near(by_start, passage.a_end) + _near(by_end, passage.a_start):
                if not used[number] and (gap := _gap(passage, cores[number])) is not None:
                    joined = _join(passage, cores[number])
                    if (gain := joined.weight - passage.weight - _GAP_COST * gap) > most:
                        most, best, grown = gain, number, joined
            passage = grown
        if passage.weight >= lightest:
            passages.append(passage)
    return _without_overlaps(passages) if len(passages) > 1 else passages


def overlap(start: int, end: int, other_start: int, other_end: int) -> int:
    """Return the number of places that two ranges have in common."""
    return max(0, min(end, other_end) - max(start, other_start))


def _heaviest_first(block: Block) -> tuple[float, int, Block]:
    return -block.weight, block.a_start - block.a_end, block


def _near(edges: list[tuple[int, int]], place: int) -> list[tuple[int, int]]:
    first = bisect_left(edges, (place - _LONGEST_GAP,))
    return edges[first : bisect_right(edges, (place + _LONGEST_GAP + 1,))]


def _gap(passage: Block, core: Block) -> int | None:
    """Count the words between two blocks in both documents, or return None if they are too far."""
    in_b = max(0, core.b_start - passage.b_end, passage.b_start - core.b_end)
    if in_b > _LONGEST_GAP or in_b * _GAP_COST >= core.weight:
        return None
    return in_b + max(0, core.a_start - passage.a_end, passage.a_start - core.a_end)


def _join(passage: Block, core: Block) -> Block:
    """Return the block around both. Only the core's part outside the passage adds weight."""
    weight, a_start, a_end, b_start, b_end = core
    inside = overlap(a_start, a_end, passage.a_start, passage.a_end) / (a_end - a_start)
    inside += overlap(b_start, b_end, passage.b_start, passage.b_end) / (b_end - b_start)
    return Block(
        passage.weight + weight * (1 - inside / 2),
        min(a_start, passage.a_start),
        max(a_end, passage.a_end),
        min(b_start, passage.b_start),
        max(b_end, passage.b_end),
    )


def _without_overlaps(passages: list[Block]) -> list[Block]:
    """Drop each passage that overlaps heavier ones too much."""
    # For each word, the weight of the passage that has taken it.
    in_a = np.zeros(max(passage.a_end for passage in passages))
    in_b = np.zeros(max(passage.b_end for passage in passages))
    kept = []
    for passage in sorted(passages, key=_heaviest_first):
        a, b = in_a[passage.a_start : passage.a_end], in_b[passage.b_start : passage.b_end]
        taken_in_b = np.count_nonzero(b * _SECOND_COPY > passage.weight)
        if np.count_nonzero(a) < _OVERLAP_IN_A * len(a) and taken_in_b < _OVERLAP_IN_B * len(b):
            a[:] = passage.weight
            np.maximum(b, passage.weight, out=b)
            kept.append(passage)
    return kept
