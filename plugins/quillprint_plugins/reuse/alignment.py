"""Text alignment: the passages that two documents share, as ranges of words.

Seeds are matched, clustered into cores and merged into passages. A passage that is one exact run
is cut to that run; a reworded one is extended to the nearest sentence ends.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint_plugins.reuse.clusters import Block, cluster
from quillprint_plugins.reuse.core_merging import merge_cores, overlap
from quillprint_plugins.reuse.seeds import match
from quillprint_plugins.reuse.words import ASIDE, CONTENT, OPENS_SENTENCE, Words

# Documents this short in words get a lower bar, as they could never reach the usual one.
_SHARE_OF_LONGER, _SHARE_OF_SHORTER, _LIGHTEST_IN_LONG = 0.6, 0.7, 8
# A passage is its exact run, where that is this much of it and leaves out only so many words.
_EXACT_SHARE, _EXACT_REST = 0.8, 16
# But a copy with this many matched words for each word of its source repeats that source.
_REPEATED = 1.5
# An exact run may go on this far past its seeds, through words that repeat too often to be seeds.
_EXACT_MARGIN = 30
# A reworded passage grows or shrinks by up to this many words to end with a sentence.
_EXTEND, _SHRINK = 10, 2
# A summary has this many times the share of its source's words that the rest of its text has.
# The rest needs so many content words to tell. In PAN 2013 the ratio is about 3; in essays, 1.2.
_SUMMARY_CONTRAST, _LEAST_BACKGROUND = 2, 50


@attrs.frozen(eq=False)
class AlignedPassage:
    """A passage as a range of words in each document."""

    block: Block
    verbatim: bool
    # The share of its words in `a` that are matched.
    similarity: float
    # The positions of the matched words in each document.
    a_matched: Ints
    b_matched: Ints

    @property
    def least_share(self) -> float:
        """The share of the words on its longer side that have a match of their own."""
        _, a_start, a_end, b_start, b_end = self.block
        matched = min(len(set(side.tolist())) for side in (self.a_matched, self.b_matched))
        return matched / max(a_end - a_start, b_end - b_start)

    def turned(self) -> "AlignedPassage":
        """Return the same passage with the two documents exchanged."""
        weight, a_start, a_end, b_start, b_end = self.block
        block = Block(weight, b_start, b_end, a_start, a_end)
        return AlignedPassage(block, self.verbatim, self.similarity, self.b_matched, self.a_matched)


def align(pairs: Sequence[tuple[Words, Words]], lightest: float) -> list[list[AlignedPassage]]:
    """Return each pair's passages that weigh at least `lightest`, in the order of `a`."""
    if not pairs:
        return []
    matches = match(pairs)
    bounds = np.searchsorted(matches.pair, np.arange(len(pairs) + 1)).tolist()
    found = []
    for number, (cores, summaries) in enumerate(zip(*cluster(matches, len(pairs)), strict=True)):
        a, b = pairs[number]
        shorter, longer = sorted((len(a), len(b)))
        bar = max(_LIGHTEST_IN_LONG, _SHARE_OF_SHORTER * shorter)
        blocks = merge_cores(cores, min(lightest, bar, _SHARE_OF_LONGER * longer))
        summaries = [summary for summary in summaries if _stands_out(summary, a, b)]
        for summary in summaries:
            blocks = [block for block in blocks if not overlap(*block[1:3], *summary[1:3])]
        own = slice(bounds[number], bounds[number + 1])
        blocks = sorted(blocks + summaries, key=lambda block: block[1:])
        found.append([_finish(block, a, b, matches.a[own], matches.b[own]) for block in blocks])
    return found


def _stands_out(summary: Block, a: Words, b: Words) -> bool:
    """Return whether a stretch has far more of the source's vocabulary than the rest of its text.

    Two essays on one subject share their vocabulary throughout, which makes neither a summary.
    """
    _, a_start, a_end, b_start, b_end = summary
    content = np.flatnonzero(a.flags & (CONTENT | ASIDE) == CONTENT)
    inside = (content >= a_start) & (content < a_end)
    if np.count_nonzero(~inside) < _LEAST_BACKGROUND or not inside.any():
        return False
    stems, in_source = a.stems[content], np.sort(b.stems[b_start:b_end])
    shared = in_source.take(in_source.searchsorted(stems), mode="clip") == stems
    return bool(shared[inside].mean() >= _SUMMARY_CONTRAST * shared[~inside].mean())


def _finish(block: Block, a: Words, b: Words, in_a: Ints, in_b: Ints) -> AlignedPassage:
    """Set a block's edges, to its exact run if it is nearly one, and else to sentence bounds."""
    weight, a_start, a_end, b_start, b_end = block
    first, last = in_a.searchsorted((a_start, a_end)).tolist()
    in_a, in_b = in_a[first:last], in_b[first:last]
    inside = (in_b >= b_start) & (in_b < b_end)
    in_a, in_b = in_a[inside], in_b[inside]
    shifts = in_b - in_a
    lowest = int(shifts.min())
    shift = int(np.bincount(shifts - lowest).argmax()) + lowest
    start, end = _longest_run(a, b, a_start, a_end, shift)
    shorter = min(a_end - a_start, b_end - b_start)
    matched = 1 + np.count_nonzero(in_a[1:] != in_a[:-1])
    is_repeated = matched >= _REPEATED * (b_end - b_start)
    if end - start >= max(_EXACT_SHARE * shorter, shorter - _EXACT_REST) and not is_repeated:
        same = a.spellings[start:end] == b.spellings[start + shift : end + shift]
        # A word at either end may share only its stem, by chance.
        start, end = start + (not same[0]), end - (not same[-1] and len(same) > 2)
        exact = Block(weight, start, end, start + shift, end + shift)
        run = np.arange(start, end)
        return AlignedPassage(exact, bool(same[1:-1].all()), 1.0, run, run + shift)
    whole = Block(weight, *_to_sentences(a, a_start, a_end), *_to_sentences(b, b_start, b_end))
    similarity = int(matched) / max(a_end - a_start, whole.a_end - whole.a_start)
    return AlignedPassage(whole, False, similarity, in_a, in_b)


def _longest_run(a: Words, b: Words, start: int, end: int, shift: int) -> tuple[int, int]:
    """Return the longest range near this one in `a` whose stems recur `shift` words on in `b`."""
    start = max(start - _EXACT_MARGIN, 0, -shift)
    end = min(end + _EXACT_MARGIN, len(a), len(b) - shift)
    differs = np.ones(end - start + 2, bool)
    np.not_equal(a.stems[start:end], b.stems[start + shift : end + shift], out=differs[1:-1])
    breaks = differs.nonzero()[0]
    longest = int((breaks[1:] - breaks[:-1]).argmax())
    return start + int(breaks[longest]), start + int(breaks[longest + 1]) - 1


def _to_sentences(words: Words, start: int, end: int) -> tuple[int, int]:
    first, last = _to_sentence(words, start, -1), _to_sentence(words, end, 1)
    return (first, last) if first < last else (start, end)


def _to_sentence(words: Words, place: int, outwards: int) -> int:
    """Move a position to the nearest sentence boundary, if one is within reach."""
    for distance in range(_EXTEND + 1):
        for bound in (place + outwards * distance, place - outwards * min(distance, _SHRINK)):
            if not 0 < bound < len(words):
                return min(max(bound, 0), len(words))
            if words.flags.item(bound) & OPENS_SENTENCE:
                return bound
        if words.flags.item(place + outwards * distance - (outwards < 0)) & ASIDE:
            break
    return place
