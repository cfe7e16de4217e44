"""Looking up the phrases of many documents at once, and choosing the pairs worth aligning."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.text_reuse.postings import Postings
from quillprint.workers import batched
from quillprint_plugins.reuse.words import PHRASE, Words, phrase_keys

# Words looked up together. Sorted, their keys walk through the postings in order.
_BLOCK = 2**19
_MOST_TABLE_BITS = 26
# Shared phrases belong together with up to this many words between them. Two books share
# hundreds by chance, but far apart.
_GAP = 20
# So many shared phrases close together are worth aligning, wherever they are.
STRONG = 8
# Weaker partners are aligned only where they are among a document's best few.
_BEST = 3
# A holder and a place are sorted as one integer.
_LINE_BITS = 63 - Postings.HOLDER_BITS


@attrs.frozen(eq=False)
class Hits:
    """The phrases of a block of documents that the postings have, in the order of the text."""

    documents: Ints
    places: Ints  # the word at which each starts
    keys: Ints
    starts: Ints  # in the postings
    counts: Ints  # of holders


def postings_of(documents: Sequence[Words]) -> Postings:
    held = ((number, words.phrases()) for number, words in enumerate(documents))
    return Postings.of(held, sum(map(len, documents)))


def look_up(documents: Sequence[Words], postings: Postings) -> Iterator[Hits]:
    if not len(postings):
        return
    # Most phrases are in no posting. A table of the keys' first bits rules them out unsearched.
    bits = min(len(postings).bit_length() + 3, _MOST_TABLE_BITS)
    possible = np.zeros(2**bits, bool)
    possible[postings.entries >> 63 - bits] = True
    for numbers in batched(range(len(documents)), lambda number: len(documents[number]), _BLOCK):
        block = documents[numbers[0] : numbers[-1] + 1]
        keys = phrase_keys(np.concatenate([words.stems for words in block]))
        found = np.flatnonzero(possible.take(keys >> Postings.KEY_BITS - bits))
        bounds = np.cumsum([0, *map(len, block)])
        owners = np.searchsorted(bounds, found, "right") - 1
        starts, counts = postings.find(keys.take(found))
        kept = np.flatnonzero((counts > 0) & (found + PHRASE <= bounds.take(owners + 1)))
        found, owners = found.take(kept), owners.take(kept)
        places = found - bounds.take(owners)
        yield Hits(owners + numbers[0], places, keys[found], starts[kept], counts[kept])


def candidates(
    documents: Sequence[Words], postings: Postings, crowd: int, weakest: int, among_themselves: bool
) -> dict[tuple[int, int], bool]:
    """Each (document, holder) worth aligning, and whether the phrases they share are strong."""
    # A very short document is strong with half of its phrases.
    bars = np.clip([(len(words) - PHRASE + 2) // 2 for words in documents], 1, STRONG)
    chosen: dict[tuple[int, int], bool] = {}
    for hits in look_up(documents, postings):
        least = bars[hits.documents].min(initial=weakest)
        pairs, strengths = _strengths(hits, postings, crowd, least)
        if among_themselves:
            others = pairs >> 32 != pairs & 0xFFFFFFFF
            pairs, strengths = pairs[others], strengths[others]
        strong = strengths >= bars[pairs >> 32]
        kept = strong | (strengths >= weakest) & (strengths > _runner_up(pairs >> 32, strengths))
        for pair, is_strong in zip(pairs[kept].tolist(), strong[kept].tolist(), strict=True):
            a, b = divmod(pair, 2**32)
            key = (b, a) if among_themselves and b < a else (a, b)
            chosen[key] = is_strong or chosen.get(key, False)
    return chosen


def _strengths(hits: Hits, postings: Postings, crowd: int, least: int) -> tuple[Ints, Ints]:
    """The sorted pairs, each `document << 32 | holder`, of at least this strength.

    A pair's strength is the most shared phrases that lie close together.
    """
    # The hits on one line, on which the documents lie far apart.
    steps = np.diff(hits.documents << 32 | hits.places, prepend=0).clip(max=_GAP + 1)
    line = np.cumsum(steps)
    counts = hits.counts * (hits.counts <= crowd)
    shared = postings.holders(hits.starts, counts) << _LINE_BITS
    shared |= line.repeat(counts)
    shared.sort()
    runs = np.flatnonzero(np.diff(shared, prepend=-_GAP - 1) > _GAP)
    sizes = np.diff(runs, append=len(shared))
    long = sizes >= least
    firsts, sizes = shared[runs[long]], sizes[long]
    owners = hits.documents[line.searchsorted(firsts & 2**_LINE_BITS - 1)]
    pairs, numbers = np.unique(owners << 32 | firsts >> _LINE_BITS, return_inverse=True)
    strengths = np.zeros(len(pairs), np.int64)
    np.maximum.at(strengths, numbers, sizes)
    return pairs, strengths


def _runner_up(owners: Ints, strengths: Ints) -> Ints:
    """The strength to beat for a place among the best. A tie loses, so that order never decides."""
    ranked = strengths[np.lexsort((-strengths, owners))]
    places = np.searchsorted(owners, owners) + _BEST
    exists = places < np.searchsorted(owners, owners, "right")
    return np.where(exists, ranked.take(places, mode="clip"), 0)
