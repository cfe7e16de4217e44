"""Looking up the phrases of many documents at once, and choosing the pairs worth aligning."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.text_reuse.postings import Postings
from quillprint.workers import batched
from quillprint_plugins.reuse.words import PHRASE, Words, phrase_keys

# Words looked up together. Sorted, their keys walk through the postings in order.
_BLOCK = 2**18
# Shared phrases belong together with up to this many words between them. Two books share
# hundreds by chance, but far apart.
_GAP = 20
# So many shared phrases close together are worth aligning, wherever they are.
STRONG = 8
# Weaker partners are aligned only where they are among a document's best few.
_BEST = 3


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
    for numbers in batched(range(len(documents)), lambda number: len(documents[number]), _BLOCK):
        block = documents[numbers[0] : numbers[-1] + 1]
        keys = phrase_keys(np.concatenate([words.stems for words in block]))
        order = np.argsort(keys)
        starts, counts = np.empty_like(keys), np.empty_like(keys)
        starts[order], counts[order] = postings.find(keys[order])
        found = np.flatnonzero(counts)
        bounds = np.cumsum([0, *map(len, block)])
        owners = np.searchsorted(bounds, found, "right") - 1
        inside = found + PHRASE <= bounds[owners + 1]
        found, owners = found[inside], owners[inside]
        places = found - bounds[owners]
        yield Hits(owners + numbers[0], places, keys[found], starts[found], counts[found])


def candidates(
    documents: Sequence[Words], postings: Postings, crowd: int, weakest: int, among_themselves: bool
) -> dict[tuple[int, int], bool]:
    """Each (document, holder) worth aligning, and whether the phrases they share are strong."""
    # A very short document is strong with half of its phrases.
    bars = np.clip([(len(words) - PHRASE + 2) // 2 for words in documents], 1, STRONG)
    chosen: dict[tuple[int, int], bool] = {}
    for hits in look_up(documents, postings):
        counts = hits.counts * (hits.counts <= crowd)
        holders = postings.holders(hits.starts, counts)
        owners, places = hits.documents.repeat(counts), hits.places.repeat(counts)
        others = holders != owners if among_themselves else slice(None)
        pairs, strengths = _strengths((owners << 32 | holders)[others], places[others])
        strong = strengths >= bars[pairs >> 32]
        kept = strong | (strengths >= weakest) & (strengths > _runner_up(pairs >> 32, strengths))
        for pair, is_strong in zip(pairs[kept].tolist(), strong[kept].tolist(), strict=True):
            a, b = divmod(pair, 2**32)
            key = (b, a) if among_themselves and b < a else (a, b)
            chosen[key] = is_strong or chosen.get(key, False)
    return chosen


def _strengths(pairs: Ints, places: Ints) -> tuple[Ints, Ints]:
    """The distinct pairs, and for each the most shared phrases that lie close together."""
    order = np.argsort(pairs, kind="stable")
    pairs, places = pairs[order], places[order]
    opens_pair = np.diff(pairs, prepend=-1) > 0
    runs = np.flatnonzero(opens_pair | (np.diff(places, prepend=0) > _GAP))
    sizes = np.diff(runs, append=len(pairs))
    return pairs[opens_pair], np.maximum.reduceat(sizes, np.flatnonzero(opens_pair[runs]))


def _runner_up(owners: Ints, strengths: Ints) -> Ints:
    """The strength to beat for a place among the best. A tie loses, so that order never decides."""
    ranked = strengths[np.lexsort((-strengths, owners))]
    places = np.searchsorted(owners, owners) + _BEST
    exists = places < np.searchsorted(owners, owners, "right")
    return np.where(exists, ranked.take(places, mode="clip"), 0)
