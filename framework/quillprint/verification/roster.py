"""Who and what is in the reference, so that a case's own texts can be left out of it."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from quillprint.arrays import Ints, ranges
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint.verification.overlap import sorted_shingles, word_hashes

# One shingle in eight is kept, chosen by its hash so that all texts keep the same ones.
_KEPT_BELOW = np.uint64(2**61)
# Two texts are one work where this share of the shorter is in the longer: an excerpt, a second
# edition. Texts that are merely by one author share a fiftieth or less.
_SAME_WORK, FEWEST_SHINGLES = 0.3, 5
# A shingle in more texts than this is a formula, such as a footer.
_MOST_HOLDERS = 4


@stored("roster")
@attrs.frozen(eq=False)
class Roster:
    # One entry for each reference text.
    ids: tuple[str, ...]
    authors: tuple[str | None, ...]
    fingerprints: tuple[str, ...]
    sketch_sizes: Ints
    # All sketches together, sorted, and whose each entry is.
    keys: Ints
    holders: Ints

    @classmethod
    def of(cls, reference: Sequence[Tokens]) -> "Roster":
        ids = tuple(text.document.id for text in reference)
        authors = tuple(text.document.author for text in reference)
        sketches = list(map(sketch, reference))
        sizes = np.array(list(map(len, sketches)), np.int32)
        keys = np.concatenate([np.zeros(0, np.uint64), *sketches])
        order = np.argsort(keys, kind="stable")
        holders = np.repeat(np.arange(len(ids), dtype=np.int32), sizes)[order]
        return cls(ids, authors, tuple(map(fingerprint, reference)), sizes, keys[order], holders)

    def find(self, text: Tokens) -> list[int]:
        """The places of the texts that are this one, a part of it, or hold it."""
        if not self.ids:
            return []
        places = self._places.get(fingerprint(text), [])
        own = sketch(text)
        firsts = self.keys.searchsorted(own)
        counts = self.keys.searchsorted(own, "right") - firsts
        counts[counts > _MOST_HOLDERS] = 0
        if counts.sum() < FEWEST_SHINGLES:
            return places
        holders, shared = np.unique(self.holders[ranges(firsts, counts)], return_counts=True)
        needed = _SAME_WORK * np.minimum(self.sketch_sizes[holders], len(own))
        return sorted({*places, *holders[shared >= np.maximum(needed, FEWEST_SHINGLES)].tolist()})

    def repeats(self, reference: Sequence[Tokens]) -> dict[int, int]:
        """For each text that repeats a longer one, or an earlier as long, the place of that."""
        found: dict[int, int] = {}
        kept: set[int] = set()
        for place in sorted(range(len(reference)), key=lambda p: -reference[p].word_count):
            if originals := kept.intersection(self.find(reference[place])):
                found[place] = min(originals)
            else:
                kept.add(place)
        return found

    def copies_of(self, questioned: Tokens) -> tuple[frozenset[int], list[str]]:
        """The places to leave out for a questioned text, and warnings."""
        copies = self.find(questioned)
        return frozenset(copies), [
            f"{self.ids[place]} has the questioned text, so it was left out of the reference."
            for place in copies
        ]

    def works_of(self, known: Sequence[Tokens]) -> tuple[frozenset[int], list[str]]:
        """The places of the known texts and of all else by their author, and warnings."""
        own = {place for text in known for place in self.find(text)}
        named = {text.document.author for text in known} & self._works.keys()
        authors = sorted(filter(None, named.union(self.authors[place] for place in own)))
        cause = "Known texts are" if own else "The name that known texts are filed under is"
        own.update(place for author in authors for place in self._works[author])
        if not own:
            return frozenset(), []
        whose = f"all by {', '.join(authors)}" if authors else f"such as {self.ids[min(own)]}"
        return frozenset(own), [
            f"{cause} also in the reference, so {len(own)} of its texts ({whose}) were left out "
            "of it."
        ]

    @cached_property
    def _places(self) -> dict[str | None, list[int]]:
        return _index(self.fingerprints)

    @cached_property
    def _works(self) -> dict[str | None, list[int]]:
        return _index(self.authors)


def fingerprint(text: Tokens) -> str:
    """The same for two texts with the same words, however they are typeset or saved."""
    return text.memo("fingerprint", lambda t: hashlib.sha256(word_hashes(t).tobytes()).hexdigest())


def sketch(text: Tokens) -> Ints:
    """A sample of its distinct shingles, sorted."""
    keys = sorted_shingles(text)
    kept = keys[: keys.searchsorted(_KEPT_BELOW)]
    return np.concatenate([kept[:1], kept[1:][kept[1:] != kept[:-1]]])


def _index(keys: Sequence[str | None]) -> dict[str | None, list[int]]:
    places: dict[str | None, list[int]] = {}
    for place, key in enumerate(keys):
        places.setdefault(key, []).append(place)
    return places
