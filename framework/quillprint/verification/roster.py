"""Who and what is in the reference, so that a case's own texts can be left out of it."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.storage import stored
from quillprint.text.lexicon import Lexicon
from quillprint.text.tokens import Tokens


@stored("roster")
@attrs.frozen(eq=False)
class Roster:
    """One entry for each reference text."""

    ids: tuple[str, ...]
    authors: tuple[str | None, ...]
    fingerprints: tuple[str, ...]

    @classmethod
    def of(cls, reference: Sequence[Tokens]) -> "Roster":
        ids = tuple(text.document.id for text in reference)
        authors = tuple(text.document.author for text in reference)
        return cls(ids, authors, tuple(map(fingerprint, reference)))

    def leave_out(
        self, questioned: Tokens, known: Sequence[Tokens]
    ) -> tuple[frozenset[int], list[str]]:
        """The positions of the case's texts and of the candidate's others, and warnings."""
        copies = self._places.get(fingerprint(questioned), [])
        own = {place for text in known for place in self._places.get(fingerprint(text), [])}
        authors = sorted({author for place in own if (author := self.authors[place])})
        warnings = [
            f"{self.ids[place]} is the questioned text, so it was left out of the reference."
            for place in copies
        ]
        if own:
            own.update(place for author in authors for place in self._works[author])
            whose = f"all by {', '.join(authors)}" if authors else self.ids[min(own)]
            warnings.append(
                f"Known texts are also in the reference, so {len(own)} of its texts "
                f"({whose}) were left out of it."
            )
        return frozenset(own.union(copies)), warnings

    @cached_property
    def _places(self) -> dict[str | None, list[int]]:
        return _index(self.fingerprints)

    @cached_property
    def _works(self) -> dict[str | None, list[int]]:
        return _index(self.authors)


def fingerprint(text: Tokens) -> str:
    """The same for two texts with the same words, however they are typeset or saved."""

    def of_whole(whole: Tokens) -> str:
        hashes = whole.lexicon.memo("word hashes", _word_hashes)
        return hashlib.sha256(hashes.take(whole.words().ids).tobytes()).hexdigest()

    return text.memo("fingerprint", of_whole)


def _word_hashes(lexicon: Lexicon) -> Ints:
    return np.fromiter(map(crc32, map(str.encode, lexicon.layer("lower").labels)), "<u4")


def _index(keys: Sequence[str | None]) -> dict[str | None, list[int]]:
    places: dict[str | None, list[int]] = {}
    for place, key in enumerate(keys):
        places.setdefault(key, []).append(place)
    return places
