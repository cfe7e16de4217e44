"""Finding seeds, the short word patterns shared by two documents that alignment starts from."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Ints, ranges
from quillprint.text_reuse.detector import distinct
from quillprint_plugins.reuse.hashing import hash_ngrams, scramble
from quillprint_plugins.reuse.words import CONTENT, Words

# Two content words make a seed, in either order, up to this many content words apart.
_REACH = 3
# A pair of words that could match in more ways than this says little about where it came from.
_MOST_WAYS = 2
# Long n-grams carry an alignment through text that repeats itself.
_LONG, _MOST_LONG_WAYS = 8, 50
# A seed's hash and its number are sorted as one integer; the hash's last bit marks a long one.
_NUMBER_BITS = np.uint64(28)
_LONG_BIT = np.uint64(1) << _NUMBER_BITS
_NUMBER = _LONG_BIT - np.uint64(1)


@attrs.frozen(eq=False)
class Matches:
    """Word `a[k]` matches word `b[k]` in the pair `pair[k]`. Sorted by pair, then `a`, then `b`."""

    pair: Ints
    a: Ints
    b: Ints
    stems: Ints


@attrs.frozen(eq=False)
class _Seeds:
    """The seeds of one document, as a table that can be searched by their hashes."""

    keys: Ints  # (distinct seeds,), sorted
    counts: Ints  # (distinct seeds,)
    firsts: Ints  # (distinct seeds,): the row of each one's first occurrence
    words: Ints  # (occurrences, 2)


def match(pairs: Sequence[tuple[Words, Words]]) -> Matches:
    """Match the words of each pair, in time that grows with the shorter document alone."""
    documents = {id(words): words for pair in pairs for words in pair}
    seeds = {key: _seeds(words) for key, words in documents.items()}
    found = [_match(seeds[id(a)], seeds[id(b)]) for a, b in pairs]
    stems = [a.stems.take(both >> 32) for (a, _), both in zip(pairs, found, strict=True)]
    both = np.concatenate(found)
    pair = np.repeat(np.arange(len(pairs)), [len(part) for part in found])
    return Matches(pair, both >> 32, both & 0xFFFFFFFF, np.concatenate(stems))


def _seeds(words: Words) -> _Seeds:
    hashes = scramble(words.stems)
    places = np.arange(len(words), dtype=np.int32)
    content = places[words.flags & CONTENT > 0]
    x = np.concatenate([content[:-step] for step in range(1, _REACH + 1)])
    y = np.concatenate([content[step:] for step in range(1, _REACH + 1)])
    of_x, of_y = hashes.take(x), hashes.take(y)
    shift = (y - x) * (of_x > of_y)  # so that a pair lists its words in one order everywhere
    long = hash_ngrams(hashes, _LONG)
    keys = np.concatenate([hash_ngrams(hashes, 2), of_x + of_y, long])
    keys &= ~(_LONG_BIT | _NUMBER)
    keys[len(keys) - len(long) :] |= _LONG_BIT
    keys |= np.arange(len(keys), dtype=np.uint64)
    keys.sort()
    table = np.empty((len(keys), 2), np.int32)
    np.concatenate([places[:-1], x + shift, places[: len(long)]], out=table[:, 0])
    np.concatenate([places[1:], y - shift, places[_LONG - 1 :]], out=table[:, 1])
    table = table.take((keys & _NUMBER).view(np.int64), axis=0)
    hashed = (keys >> _NUMBER_BITS).view(np.int64)
    is_new = np.ones(len(keys) + 1, bool)
    np.not_equal(hashed[1:], hashed[:-1], out=is_new[1:-1])
    bounds = is_new.nonzero()[0]
    return _Seeds(hashed.take(bounds[:-1]), bounds[1:] - bounds[:-1], bounds[:-1], table)


def _match(a: _Seeds, b: _Seeds) -> Ints:
    """Return the distinct pairs of matched words, each packed as `a << 32 | b`."""
    few, many = (a, b) if len(a.keys) <= len(b.keys) else (b, a)
    places = many.keys.searchsorted(few.keys)
    shared = (many.keys.take(places, mode="clip") == few.keys).nonzero()[0]
    i, j = (shared, places.take(shared)) if few is a else (places.take(shared), shared)
    in_a, in_b = a.counts.take(i), b.counts.take(j)
    ways = in_a * in_b
    is_long = a.keys.take(i) & 1 > 0
    # Where a long seed has too many ways, its occurrences are paired off in order.
    in_order = ways > np.where(is_long, _MOST_LONG_WAYS, _MOST_WAYS)
    ways = np.where(in_order, np.minimum(in_a, in_b) * is_long, ways)
    seed = np.arange(len(ways)).repeat(ways)
    way = ranges(np.zeros_like(ways), ways)
    row_a, row_b = np.divmod(way, in_b.take(seed))
    row_a = np.where(in_order.take(seed), way, row_a) + a.firsts.take(i).take(seed)
    row_b += b.firsts.take(j).take(seed)
    both = (
        a.words.take(row_a, axis=0).astype(np.int64) << 32 | b.words.take(row_b, axis=0)
    ).ravel()
    return distinct(both)
