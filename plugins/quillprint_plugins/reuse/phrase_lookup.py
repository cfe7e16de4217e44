"""Looking up the phrases of many documents at once, and choosing the pairs worth aligning."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import TypeVar

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.text_reuse.detector import Postings, shards
from quillprint.workers import Workers, batched
from quillprint_plugins.reuse.bloom_filter import BloomFilter
from quillprint_plugins.reuse.words import PHRASE, Words, phrase_keys

T = TypeVar("T")

# Words looked up together. Sorted, their keys walk through the postings in order, and the steps
# stay short if there is a word for every few entries.
_BLOCK, _LARGEST_BLOCK, _ENTRIES_FOR_A_WORD = 2**19, 2**22, 8
# So many hits, with all their holders, stay in the processor's cache.
_HITS_TOGETHER = 2**15
# Shared phrases belong together with up to this many words between them. Two books share
# hundreds by chance, but far apart.
_GAP = 20
# So many shared phrases close together are worth aligning, wherever they are.
STRONG = 8
# Weaker partners are aligned only where they are among a document's best few.
_BEST = 3
# A document may be one of many reworded copies if a crowd holds this share of its phrases, each
# with the next. But if several holders each have nearly all of those, they are the lines of a form.
_CROWDED_SHARE, _SEVERAL, _NEARLY_ALL = 0.02, 5, 0.75
# Only so many holders of each such phrase are looked at, so that the time grows linearly.
_HOLDERS_OF_CROWDED = 20
# A holder and a place are sorted as one integer.
_LINE_BITS = 63 - Postings.HOLDER_BITS


@attrs.frozen(eq=False)
class Hits:
    """The phrases of some documents that were found in the postings, in the order of the text."""

    documents: Ints
    places: Ints  # the word at which each starts
    keys: Ints
    starts: Ints  # in the postings
    counts: Ints  # of holders

    def parts(self) -> Iterator["Hits"]:
        """Split the hits into small parts, keeping those of each document together."""
        firsts = np.unique(self.documents.searchsorted(self.documents[::_HITS_TOGETHER]))
        columns = attrs.astuple(self, recurse=False)
        for first, end in pairwise([*firsts.tolist(), len(self.documents)]):
            yield Hits(*(column[first:end] for column in columns))


@attrs.frozen(eq=False)
class _Block:
    """Neighbouring documents, and the number of the first."""

    first: int
    documents: Sequence[Words]

    def phrases(self) -> tuple[Ints, Ints, Ints]:
        """Return each phrase's document and key, and the index of each document's first phrase."""
        sizes = np.array([len(words.stems) for words in self.documents])
        keys = phrase_keys(np.concatenate([words.stems for words in self.documents]))
        counts = np.maximum(sizes - PHRASE + 1, 0)
        # The keys at a document's last words reach into the next.
        inside = np.tile([True, False], len(sizes))
        inside = inside.repeat(np.column_stack([counts, sizes - counts]).ravel())
        owners = np.arange(self.first, self.first + len(sizes), dtype=np.int32).repeat(counts)
        return owners, keys[inside[: len(keys)]], np.cumsum(counts) - counts

    def postings(self) -> Postings:
        return Postings.of_each(*self.phrases()[:2])

    def hits(self, postings: Postings, bloom: BloomFilter) -> Hits:
        owners, keys, firsts = self.phrases()
        found = bloom.may_contain(keys << Postings.HOLDER_BITS)
        starts, counts = postings.find(keys.take(found))
        kept = np.flatnonzero(counts)
        found = found.take(kept)
        documents = owners.take(found).astype(np.int64)
        places = found - firsts.take(documents - self.first)
        return Hits(documents, places, keys.take(found), starts.take(kept), counts.take(kept))


def postings_of(documents: Sequence[Words], workers: Workers, least: int = 1) -> Postings:
    """Return the postings of the phrases that at least `least` of the documents hold."""
    parts = list(workers.on_threads(_Block.postings, _blocks(documents, _BLOCK)))
    return Postings(np.concatenate([shard.entries for shard in shards(parts, workers, least)]))


def look_up(
    documents: Sequence[Words], postings: Postings, workers: Workers, use: Callable[[Hits], T]
) -> Iterator[T]:
    """Look up the documents' phrases, and yield the result of `use` for each part of the hits."""
    if not len(postings):
        return
    bloom = BloomFilter.of(postings.entries, Postings.KEY_BITS + Postings.HOLDER_BITS)

    def work(block: _Block) -> list[T]:
        return list(map(use, block.hits(postings, bloom).parts()))

    words = min(max(len(postings) // _ENTRIES_FOR_A_WORD, _BLOCK), _LARGEST_BLOCK)
    yield from chain.from_iterable(workers.on_threads(work, _blocks(documents, words)))


def candidates(
    documents: Sequence[Words],
    postings: Postings,
    workers: Workers,
    crowd: int,
    weakest: int,
    among_themselves: bool,
) -> dict[tuple[int, int], bool]:
    """Map each (document, holder) that is worth aligning to whether it shares many phrases."""
    # A very short document is strong with half of its phrases.
    bars = np.clip([(len(words) - PHRASE + 2) // 2 for words in documents], 1, STRONG)

    def choose(hits: Hits) -> Iterator[tuple[int, bool]]:
        least = bars[hits.documents].min(initial=weakest)
        pairs, strengths = _strengths(hits, postings, crowd, least)
        if among_themselves:
            others = pairs >> 32 != pairs & 0xFFFFFFFF
            pairs, strengths = pairs[others], strengths[others]
        strong = strengths >= bars[pairs >> 32]
        kept = strong | (strengths >= weakest) & (strengths > _runner_up(pairs >> 32, strengths))
        return zip(pairs[kept].tolist(), strong[kept].tolist(), strict=True)

    chosen: dict[tuple[int, int], bool] = {}
    for pair, is_strong in chain.from_iterable(look_up(documents, postings, workers, choose)):
        a, b = divmod(pair, 2**32)
        key = (b, a) if among_themselves and b < a else (a, b)
        chosen[key] = is_strong or chosen.get(key, False)
    return chosen


def crowd_partners(
    documents: Sequence[Words], postings: Postings, workers: Workers, crowd: int
) -> Iterator[tuple[int, list[int]]]:
    """Yield each document with many of a crowd's phrases, and some holders, the fullest first."""

    def partners(hits: Hits) -> Iterator[tuple[int, list[int]]]:
        numbers, firsts, sizes = np.unique(hits.documents, return_index=True, return_counts=True)
        for number, first, size in np.column_stack([numbers, firsts, sizes]).tolist():
            own = slice(first, first + size)
            in_a_row = np.count_nonzero(np.diff(hits.places[own]) == 1)
            if in_a_row < max(_CROWDED_SHARE * len(documents[number]), PHRASE):
                continue
            some = hits.counts[own].clip(max=_HOLDERS_OF_CROWDED)
            holders, held = np.unique(postings.holders(hits.starts[own], some), return_counts=True)
            if np.count_nonzero(held >= _NEARLY_ALL * size) < _SEVERAL:
                yield number, holders[np.argsort(-held, kind="stable")].tolist()

    postings = postings.held_by(crowd + 1)
    return chain.from_iterable(look_up(documents, postings, workers, partners))


def _blocks(documents: Sequence[Words], size: int) -> list[_Block]:
    groups = batched(documents, lambda words: len(words.stems), size)
    return list(map(_Block, accumulate(map(len, groups), initial=0), groups))


def _strengths(hits: Hits, postings: Postings, crowd: int, least: int) -> tuple[Ints, Ints]:
    """Return the pairs of at least this strength, as `document << 32 | holder`, and strengths.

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
    """Return the strength to beat for a place among the best. A tie loses, so order is moot."""
    ranked = strengths[np.lexsort((-strengths, owners))]
    places = np.searchsorted(owners, owners) + _BEST
    exists = places < np.searchsorted(owners, owners, "right")
    return np.where(exists, ranked.take(places, mode="clip"), 0)
