"""Telling whether two documents are the same work: a copy, an excerpt, a draft or an edition.

The measure is containment (Broder 1997), the share of the shorter text's shingles that the longer
has too. It is estimated from a sample of them. Where shared passages lie is a question for a reuse
detector.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import attrs
import numpy as np

from quillprint.arrays import Ints, ranges
from quillprint.storage import stored
from quillprint.text.shingles import SHINGLE as SHINGLE
from quillprint.text.shingles import fingerprint as fingerprint
from quillprint.text.shingles import shingles as shingles
from quillprint.text.shingles import sorted_shingles as sorted_shingles
from quillprint.text.shingles import type_hashes as type_hashes
from quillprint.text.shingles import word_hashes as word_hashes
from quillprint.text.tokens import Tokens

# Two texts with this containment or more are one work. Different works by one author have 0.02 or
# less.
SAME_WORK = 0.3
# Fewer shared shingles than this in the sample may be chance.
FEWEST_SHINGLES = 5
# One shingle in eight is sampled, by its hash, so that all texts sample the same ones.
_SAMPLED_BELOW = np.uint64(2**61)
# A shingle in more texts than this is boilerplate, such as a footer.
_MOST_HOLDERS = 8


@stored("roster")
@attrs.frozen(eq=False)
class DuplicateIndex:
    """An index of texts in which to look up whether a work is among them."""

    # Its name in `Corpus.memo`.
    KEY: ClassVar[str] = "duplicates"

    # One entry for each text.
    ids: tuple[str, ...]
    authors: tuple[str | None, ...]
    fingerprints: tuple[str, ...]
    sketch_sizes: Ints
    # The sampled shingles of all texts, sorted, and the text that each belongs to.
    keys: Ints
    holders: Ints

    @classmethod
    def of(cls, texts: Sequence[Tokens]) -> "DuplicateIndex":
        """Build the index of these texts."""
        ids = tuple(text.document.id for text in texts)
        authors = tuple(text.document.author for text in texts)
        sketches = list(map(sketch, texts))
        sizes = np.array(list(map(len, sketches)), np.int32)
        keys = np.concatenate([np.zeros(0, np.uint64), *sketches])
        order = np.argsort(keys, kind="stable")
        holders = np.repeat(np.arange(len(ids), dtype=np.int32), sizes)[order]
        return cls(ids, authors, tuple(map(fingerprint, texts)), sizes, keys[order], holders)

    def find(
        self, text: Tokens, share: float = SAME_WORK, most_holders: int = _MOST_HOLDERS
    ) -> list[int]:
        """Return the positions of the texts that equal this one, are part of it, or contain it."""
        if not self.ids:
            return []
        places = self._places.get(fingerprint(text), [])
        own = sketch(text)
        firsts = self.keys.searchsorted(own)
        counts = self.keys.searchsorted(own, "right") - firsts
        counts[counts > most_holders] = 0
        if counts.sum() < FEWEST_SHINGLES:
            return places
        holders, shared = np.unique(self.holders[ranges(firsts, counts)], return_counts=True)
        needed = share * np.minimum(self.sketch_sizes[holders], len(own))
        return sorted({*places, *holders[shared >= np.maximum(needed, FEWEST_SHINGLES)].tolist()})

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, key in enumerate(self.fingerprints):
            places.setdefault(key, []).append(place)
        return places


def sketch(text: Tokens) -> Ints:
    """Return a sorted sample of the document's distinct shingles."""

    def sample(whole: Tokens) -> Ints:
        keys = sorted_shingles(whole)
        kept = keys[: keys.searchsorted(_SAMPLED_BELOW)]
        return np.concatenate([kept[:1], kept[1:][kept[1:] != kept[:-1]]])

    return text.memo("sketch", sample)


def containment(a: Tokens, b: Tokens) -> float:
    """Return the exact share of the shorter document's shingles that are in the longer too."""
    shorter, longer = sorted((sorted_shingles(a), sorted_shingles(b)), key=len)
    if not len(shorter):
        return 0.0
    found = longer.take(longer.searchsorted(shorter), mode="clip") == shorter
    return np.count_nonzero(found) / len(shorter)
