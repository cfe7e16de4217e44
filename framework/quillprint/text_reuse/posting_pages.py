"""An index's postings on disk: the sorted array cut into pages, a row of SQLite for each.

The pages' ranges cover every possible entry and each has a checksum, so a page that is lost or
damaged is noticed by the search that needs it.
"""

import sqlite3
import struct
import zlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from quillprint.arrays import Ints
from quillprint.text_reuse.postings import Postings, distinct

# 8 kB. A query reads a page for each of its keys, and a writer rewrites each page it adds to.
_MOST_ENTRIES = 1000
_LAST_ENTRY = 2**63 - 1
_STORED = np.dtype("<i8")


class DamageError(Exception):
    """The data read from an index differs from what was written."""


class PostingPages:
    """The table of pages in an open index."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def create(self) -> None:
        self._write(0, _LAST_ENTRY, np.zeros(0, np.int64))

    def find(self, keys: Ints) -> Postings:
        """Return the postings of these keys, which must be sorted and distinct."""
        lows = keys << Postings.HOLDER_BITS
        found = [np.zeros(0, np.int64)]
        for _, _, entries, which in self._holding(lows, lows | Postings.LAST_HOLDER):
            held, wanted = entries >> Postings.HOLDER_BITS, keys[which]
            found.append(entries[wanted.take(wanted.searchsorted(held), mode="clip") == held])
        return Postings(np.concatenate(found))

    def add(self, postings: Postings) -> None:
        new = postings.entries
        for first, last, entries, which in self._holding(new, new):
            self._write(first, last, distinct(np.concatenate([entries, new[which]])))

    def remove(self, postings: Postings) -> int:
        """Remove these entries, and return how many of them were there."""
        old, removed = postings.entries, 0
        for first, last, entries, which in self._holding(old, old):
            kept = np.setdiff1d(entries, old[which], assume_unique=True)
            self._write(first, last, kept)
            removed += len(entries) - len(kept)
        return removed

    def sweep(self, holders: Ints) -> None:
        """Remove all the entries of these holders, by reading every page."""
        for first, last, entries, _ in self._holding(np.array([0]), np.array([_LAST_ENTRY])):
            gone = np.isin(entries & Postings.LAST_HOLDER, holders)
            if gone.any():
                self._write(first, last, entries[~gone])

    def _holding(self, lows: Ints, highs: Ints) -> Iterator[tuple[int, int, Ints, slice]]:
        """Yield each page that the sorted ranges touch: its bounds, entries and those ranges."""
        start, last = 0, -1
        while start < len(lows) and last < _LAST_ENTRY:
            first, last, entries = self._read(max(int(lows[start]), last + 1))
            yield first, last, entries, slice(start, lows.searchsorted(last, "right"))
            start = int(highs.searchsorted(last, "right"))

    def _read(self, entry: int) -> tuple[int, int, Ints]:
        query = "SELECT * FROM pages WHERE first <= ? ORDER BY first DESC LIMIT 1"
        match self._connection.execute(query, (entry,)).fetchone():
            case (int(first), int(last), checksum, bytes(data)) if (
                first <= entry <= last
                and checksum == _checksum(first, last, data)
                and len(data) % _STORED.itemsize == 0
            ):
                return first, last, np.frombuffer(data, _STORED)
        raise DamageError("a page of phrases is missing or altered")

    def _write(self, first: int, last: int, entries: Ints) -> None:
        pages = max(1, -(-len(entries) // _MOST_ENTRIES))
        cuts = [len(entries) * page // pages for page in range(pages + 1)]
        bounds = [first, *(int(entries[cut]) for cut in cuts[1:-1]), last + 1]
        for (start, end), (low, high) in zip(pairwise(cuts), pairwise(bounds), strict=True):
            data = entries[start:end].astype(_STORED, copy=False).tobytes()
            row = low, high - 1, _checksum(low, high - 1, data), data
            self._connection.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?)", row)


def _checksum(first: int, last: int, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(struct.pack("<qq", first, last)))
