"""An inverted index from keys to the documents that hold them, kept as one sorted array."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs
import numpy as np

from quillprint.arrays import Ints, ranges
from quillprint.errors import InputError
from quillprint.workers import Workers

# So few sorted keys lie in a part of the entries that stays in the processor's cache.
_SEARCHED_TOGETHER = 2048
# The entries that one thread sorts at a time.
_SHARD = 2**19


@attrs.frozen(eq=False)
class Postings:
    """Each entry is `key << HOLDER_BITS | holder`, a holder being a document's number."""

    KEY_BITS: ClassVar[int] = 39
    HOLDER_BITS: ClassVar[int] = 24
    LAST_HOLDER: ClassVar[int] = 2**24 - 1

    entries: Ints  # sorted and distinct

    @classmethod
    def of(cls, holders: Sequence[int] | Ints, keys: Sequence[Ints]) -> "Postings":
        """Build postings from documents' numbers and an array of keys for each document."""
        repeated = np.repeat(np.asarray(holders, np.int64), list(map(len, keys)))
        return cls.of_each(repeated, np.concatenate([np.zeros(0, np.int64), *keys], dtype=np.int64))

    @classmethod
    def of_each(cls, holders: Ints, keys: Ints) -> "Postings":
        """Build postings from two arrays of equal length, of documents' numbers and keys."""
        if holders.max(initial=0) > cls.LAST_HOLDER:
            raise InputError(f"more than {cls.LAST_HOLDER:,} documents cannot be compared.")
        return cls(distinct(keys << cls.HOLDER_BITS | holders))

    def __len__(self) -> int:
        return len(self.entries)

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return where each key's entries start, and how many there are."""
        starts, counts = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
        for first in range(0, len(keys), self.LAST_HOLDER):
            part = slice(first, first + self.LAST_HOLDER)
            self._find(keys[part], starts[part], counts[part])
        return starts, counts

    def holders(self, starts: Ints, counts: Ints) -> Ints:
        """Return the holders of the keys that `find` found, one key after another."""
        holders: Ints = self.entries.take(ranges(starts, counts)) & self.LAST_HOLDER
        return holders

    def held_by(self, least: int) -> "Postings":
        """Return the postings of only those keys that at least `least` documents hold."""
        size = max(len(self) - least + 1, 0)
        firsts = self.entries[:size] ^ self.entries[least - 1 :] <= self.LAST_HOLDER
        kept = np.zeros(len(self), bool)
        kept[:size], marked = firsts, 1
        while marked < least:  # Each such entry stands for so many from it on.
            step = min(marked, least - marked)
            kept[step:] |= kept[:-step]
            marked += step
        return Postings(self.entries[kept])

    def _find(self, keys: Ints, starts: Ints, counts: Ints) -> None:
        # With its place where a holder stands, as sorting is several times quicker than ranking.
        ordered = np.sort(keys << self.HOLDER_BITS | np.arange(len(keys)))
        for first in range(0, len(keys), _SEARCHED_TOGETHER):
            lows = ordered[first : first + _SEARCHED_TOGETHER]
            which = lows & self.LAST_HOLDER
            lows -= which
            highs = lows | self.LAST_HOLDER
            start = self.entries.searchsorted(lows[0])
            near = self.entries[start : self.entries.searchsorted(highs[-1], "right")]
            places = near.searchsorted(lows)
            starts[which], counts[which] = (
                start + places,
                near.searchsorted(highs, "right") - places,
            )


def shards(parts: Sequence[Postings], workers: Workers, least: int = 1) -> Iterator[Postings]:
    """Merge parts with different holders, one range of keys after another.

    Only the keys that have at least so many holders in all are kept.
    """
    # Keys are hashes, so equal ranges of them hold about as many entries.
    count = sum(map(len, parts)) // _SHARD + 1
    edges = np.arange(count) * (2**Postings.KEY_BITS // count) << Postings.HOLDER_BITS
    cuts = [[*part.entries.searchsorted(edges).tolist(), len(part)] for part in parts]

    def shard(n: int) -> Postings:
        pieces = (part.entries[at[n] : at[n + 1]] for part, at in zip(parts, cuts, strict=True))
        entries = np.concatenate([np.zeros(0, np.int64), *pieces])
        entries.sort()
        return Postings(entries).held_by(least)

    return workers.on_threads(shard, range(count))


def distinct(values: Ints) -> Ints:
    """Sort an array in place, and return its distinct values."""
    values.sort()
    is_new = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_new[1:])
    return values[is_new]
