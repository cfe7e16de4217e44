"""Clustering the matched words of many pairs at once: into cores, and into summaries."""

from typing import NamedTuple

import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint_plugins.reuse.seeds import Matches

# Words between two matches of one core, at most, in either document.
_CORE_GAP = 8
# Lighter cores are mostly chance.
_LIGHTEST_CORE = 3
# Splitting settles in a few rounds on prose; contrived input could take one for each match.
_MOST_ROUNDS = 24
# Text that only repeats a few words still weighs one for this many matches.
_REPEATS = 20

# A summary is a dense stretch of `a` whose matches lie all over a longer stretch of `b`.
_SUMMARY_GAP = 15
_LIGHTEST_SUMMARY = 36
_SUMMARY_DENSITY = 0.3  # weight for each word of `a`
_SOURCE_DENSITY = 0.05  # matches for each word of `b`; chance matches with a book are sparser
_SUMMARY_SPREAD = 1.6  # the middle three fifths of its matches in `b`, over its length in `a`
_MOST_CONDENSED = 15  # beyond this ratio of lengths, stray matches have stretched the source
_SUMMARY_CORE = 0.65  # a core with more of its weight than this is a copy, and no summary


class Block(NamedTuple):
    """A range of words in each document. Its weight is the number of distinct stems matched."""

    weight: float
    a_start: int
    a_end: int
    b_start: int
    b_end: int


def cluster(matches: Matches, pairs: int) -> tuple[list[list[Block]], list[list[Block]]]:
    """Return the cores of each pair, and its summaries."""
    cores: list[list[Block]] = [[] for _ in range(pairs)]
    summaries: list[list[Block]] = [[] for _ in range(pairs)]
    if not len(matches.pair):
        return cores, summaries

    order, labels = _split_by_turns(matches)
    table = _blocks(matches, order, labels)
    _append_by_pair(cores, table, table[:, 1] >= _LIGHTEST_CORE)
    core_weights = np.empty(len(order), np.int64)
    core_weights[order] = table[labels, 1]

    labels = _split(matches.pair << 32 | matches.a, _SUMMARY_GAP)
    order = np.flatnonzero(np.bincount(labels)[labels] >= _LIGHTEST_SUMMARY)
    if len(order):
        labels = _split(labels[order], 0)
        table = _blocks(matches, order, labels)
        _, weight, a_start, a_end, b_start, b_end = table.T
        sizes = np.bincount(labels)
        firsts = np.cumsum(sizes) - sizes
        in_b = np.sort(labels << 32 | matches.b[order])
        spread = in_b[firsts + sizes * 4 // 5] - in_b[firsts + sizes // 5]
        is_summary = (
            (weight >= np.maximum(_LIGHTEST_SUMMARY, _SUMMARY_DENSITY * (a_end - a_start)))
            & (sizes >= _SOURCE_DENSITY * (b_end - b_start))
            & (b_end - b_start <= _MOST_CONDENSED * (a_end - a_start))
            & (spread >= _SUMMARY_SPREAD * (a_end - a_start))
            & (np.maximum.reduceat(core_weights[order], firsts) <= _SUMMARY_CORE * weight)
        )
        _append_by_pair(summaries, table, is_summary)
    return cores, summaries


def _split(places: Ints, gap: int) -> Ints:
    """Number the runs of sorted places in which no step is longer than the gap."""
    labels = np.zeros(len(places), np.int64)
    np.cumsum(np.diff(places) > gap, out=labels[1:])
    return labels


def _split_by_turns(matches: Matches) -> tuple[Ints, Ints]:
    """Split at gaps in each document by turns. Return the matches' order and their cores."""
    order = np.arange(len(matches.pair))
    labels = _split(matches.pair << 32 | matches.a, _CORE_GAP)
    active = order.copy()
    next_label = int(labels[-1]) + 1
    for turn in range(_MOST_ROUNDS):
        # Only a cluster that the last turn made can split in this one.
        places = labels[active] << 32 | (matches.a if turn % 2 else matches.b)[active]
        by_place = np.argsort(places, kind="stable")
        active, places = active[by_place], places[by_place]
        parts, wholes = _split(places, _CORE_GAP), _split(places >> 32, 0)
        labels[active] = parts + next_label
        next_label += int(parts[-1]) + 1
        sizes = np.bincount(parts)[parts]
        active = active[(sizes < np.bincount(wholes)[wholes]) & (sizes >= _LIGHTEST_CORE)]
        if not len(active):
            break
    order = np.argsort(labels, kind="stable")
    return order, _split(labels[order], 0)


def _blocks(matches: Matches, order: Ints, labels: Ints) -> Ints:
    """Return a table with a row for each label, which holds the pair and a `Block`'s fields."""
    sizes = np.bincount(labels)
    firsts = np.cumsum(sizes) - sizes
    stems = np.sort(labels << 32 | matches.stems[order])
    distinct = np.add.reduceat(np.append(True, stems[1:] != stems[:-1]), firsts, dtype=np.int64)
    columns = [matches.pair[order[firsts]], np.maximum(distinct, sizes // _REPEATS)]
    for places in matches.a[order], matches.b[order]:
        columns += [np.minimum.reduceat(places, firsts), np.maximum.reduceat(places, firsts) + 1]
    return np.column_stack(columns)


def _append_by_pair(lists: list[list[Block]], table: Ints, kept: Bools) -> None:
    for pair, *fields in table[kept].tolist():
        lists[pair].append(Block(*fields))
