"""Blanking the names of a student's classmates, which a copied heading may hold."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from itertools import pairwise, permutations

import attrs

from quillprint.documents import Document

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|['’](?=[^\W\d_]{2}))+")
_BLANK = "█"


@attrs.frozen
class Classmates:
    student: str
    # The whole class, which may include the student.
    names: Collection[str]

    def __contains__(self, name: object) -> bool:
        return name != self.student and name in self.names

    def blanked_in(self, document: Document, involved: Iterable[str]) -> Document:
        """Blank any classmate's full name, and any capitalised part of an `involved` one's.

        The text keeps its length, so offsets stay true.
        """
        words = list(_WORD.finditer(document.text))
        full = {
            word
            for pair in pairwise(words)
            if "".join(_folded(word[0]) for word in pair) in self._full_names
            for word in pair
        }
        parts = {part for name in involved if name in self for part in _parts(name)}
        parts = (parts | {_folded(word[0]) for word in full}) - set(_parts(self.student))
        text = list(document.text)
        for word in words:
            if word in full or (not word[0].islower() and _folded(word[0]) in parts):
                text[word.start() : word.end()] = _BLANK * len(word[0])
        return attrs.evolve(document, text="".join(text))

    @cached_property
    def _full_names(self) -> set[str]:
        """Any two parts of a name, run together as Canvas writes them, in either order."""
        found = set()
        for parts in (_parts(name) for name in self.names if name != self.student):
            found |= set(map("".join, permutations(parts, 2)))
            if len(parts) == 1:
                found |= {parts[0][cut:] + parts[0][:cut] for cut in range(len(parts[0]))}
        return found - set(map("".join, permutations(_parts(self.student), 2)))


def _parts(name: str) -> list[str]:
    return list(map(_folded, _WORD.findall(name)))


@lru_cache(maxsize=2**14)
def _folded(word: str) -> str:
    """Drop case, accents and apostrophes."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word).casefold()))
