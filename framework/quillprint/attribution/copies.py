"""Finding passages of a questioned text that also stand in a candidate's works.

The works are cut into blocks of a few words, and every position of the text is looked up among
them, so the index has one entry for each block and not for each word.
"""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.sieve import Sieve
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint.verification.overlap import word_hashes

_BLOCK = 8
# Blocks are one passage while they follow within this many words, so light edits do not hide it.
_GAP = 4 * _BLOCK
# Or within this many, if they are as far apart in the work, give or take a share: a poor scan.
_WIDE_GAP, _DRIFT = 50 * _BLOCK, 0.1
# Where few blocks survive, a passage runs on unseen for up to this many of its mean gaps.
_GAPS_BEYOND = 3
# No turn of phrase is four blocks long.
_COPIED_WORDS = 4 * _BLOCK
_POWERS = np.uint64(0x9E3779B97F4A7C15) ** np.arange(1, _BLOCK + 1, dtype=np.uint64)


@attrs.frozen(eq=False)
class Copies:
    is_copied: Bools  # for each token
    works: tuple[int, ...]  # those that hold the passages, the one with the most first


@stored("attribution blocks")
@attrs.frozen(eq=False)
class BlockIndex:
    hashes: Ints  # sorted
    # For each hash: its work, and its number among all the works' blocks.
    works: Ints
    numbers: Ints

    @classmethod
    def of(cls, works: Sequence[Tokens]) -> "BlockIndex":
        blocks = [_hashes(work)[::_BLOCK].copy() for work in works]
        hashes = np.concatenate(blocks)
        order = np.argsort(hashes, kind="stable")
        owners = np.repeat(np.arange(len(works), dtype=np.int32), [len(own) for own in blocks])
        return cls(hashes[order], owners[order], order.astype(np.int32))

    def find(self, text: Tokens) -> Copies | None:
        wanted = _hashes(text)
        hits = self._sieve.passing(wanted)
        places = self.hashes.searchsorted(wanted[hits])
        found = self.hashes.take(places, mode="clip") == wanted[hits]
        hits, places = hits[found], places[found]
        # A shorter text counts as copied where all its blocks are found.
        least = min(_COPIED_WORDS, text.word_count // _BLOCK * _BLOCK)
        if len(hits) * _BLOCK < max(least, 1):
            return None
        # A passage's blocks follow one another in one work too; chance matches do not.
        order = np.argsort(self.works[places], kind="stable")
        hits, places = hits[order], places[order]
        here, there = np.diff(hits), np.diff(self.numbers[places]) * _BLOCK
        near, far = np.minimum(here, there), np.maximum(here, there)
        in_step = (far <= _WIDE_GAP) & (far - near <= _DRIFT * far)
        follows = (near > 0) & ((far <= _GAP) | in_step)
        firsts = np.flatnonzero(np.append(True, ~follows))
        counts = np.diff(firsts, append=len(hits))
        starts, ends = hits[firsts], hits[firsts + counts - 1] + _BLOCK
        long = counts * _BLOCK >= least
        if not long.any():
            return None
        # A passage may begin and end anywhere within the blocks beside those that were found.
        unseen = (ends - starts - counts * _BLOCK).clip(min=0) // counts
        beyond = _BLOCK - 1 + _GAPS_BEYOND * unseen
        bounds = np.append(np.flatnonzero(text.is_word), len(text))
        bounds[0] = 0
        is_copied = np.zeros(len(text), bool)
        for start, end in zip((starts - beyond)[long], (ends + beyond)[long], strict=True):
            is_copied[bounds[max(start, 0)] : bounds[min(end, text.word_count)]] = True
        return Copies(is_copied, self._holders(wanted[hits[np.repeat(long, counts)]], least))

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve.of(self.hashes, 64)

    def _holders(self, found: Ints, least: int) -> tuple[int, ...]:
        found = np.unique(found)
        firsts, ends = (np.searchsorted(self.hashes, found, side) for side in ("left", "right"))
        owners = [self.works[first:end] for first, end in zip(firsts, ends, strict=True)]
        works, counts = np.unique(np.concatenate(owners), return_counts=True)
        order = np.argsort(-counts, kind="stable")
        return tuple(works[order][counts[order] >= min(least // _BLOCK, counts.max())].tolist())


def omitted_from(text: Tokens) -> tuple[tuple[int, int], ...]:
    """The offsets of each run of the document's tokens that a text lacks."""
    whole = text.whole
    if len(text) == len(whole):
        return ()
    lacks = np.ones(len(whole), bool)
    lacks[text.positions] = False
    firsts, ends = np.flatnonzero(np.diff(lacks, prepend=False, append=False)).reshape(-1, 2).T
    return tuple(zip(whole.starts[firsts].tolist(), whole.ends[ends - 1].tolist(), strict=True))


def _hashes(text: Tokens) -> Ints:
    """Of the block that starts at each word."""
    words = word_hashes(text).astype(np.uint64)
    return np.correlate(words, _POWERS) if len(words) >= _BLOCK else words[:0]
