"""The types (distinct tokens) of a batch of texts, and what is computed once for each."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints, code_points
from quillprint.symbols import Symbols
from quillprint.text import scanning

T = TypeVar("T")

# The punctuation of Chinese and Japanese.
_WIDE_MARK = re.compile("[\u3001-\u303f\uff01-\uff65]")


@attrs.frozen(eq=False)
class Spelling:
    """The characters of all types in one sequence, with a space before each type."""

    characters: Symbols
    starts: Ints  # (types,): where the space is
    lengths: Ints  # (types,): with the space


@attrs.frozen(eq=False)
class Lexicon:
    """The types of a batch of texts. Each array and `Symbols` has an entry for each type."""

    # The `Tokenizer` that made it. That class imports this one, so it is not named here.
    tokenizer: Any
    # The spelling of each type, with its case kept and its typography normalized.
    forms: Sequence[str] = attrs.field(repr=False)
    _memo: dict[Hashable, Any] = attrs.field(factory=dict, init=False, repr=False)

    def memo(self, key: Hashable, work: Callable[["Lexicon"], T]) -> T:
        """Compute `work(self)` once for a key, however many texts and chunks ask for it."""
        if key not in self._memo:
            self._memo.setdefault(key, work(self))
        found: T = self._memo[key]
        return found

    def layer(self, name: str) -> Symbols:
        """Return each type's "form", "lower" (case folded), "lemma" or "class"."""
        return self.memo(("layer", name), lambda _: self._annotate(name))

    def listed(self, word_list: str) -> Bools:
        """Mark the types that are in one of the language's word lists, whatever their case."""

        def look_up(_: Lexicon) -> Bools:
            words, lower = frozenset(self.tokenizer.word_list(word_list)), self.layer("lower")
            return np.fromiter(map(words.__contains__, lower.labels), bool)[lower.ids]

        return self.memo(("listed", word_list), look_up)

    @cached_property
    def is_word(self) -> Bools:
        """Whether each type has a letter in it."""
        return self._having(scanning.LETTER) | self.is_unspaced

    @cached_property
    def is_number(self) -> Bools:
        """Whether each type has a digit and no letter."""
        return self._having(scanning.DIGIT) & ~self.is_word

    @cached_property
    def is_punctuation(self) -> Bools:
        """Whether each type is neither a word nor a number."""
        return ~(self.is_word | self.is_number)

    @cached_property
    def is_unspaced(self) -> Bools:
        """Whether each type is a word of a script that is written without spaces."""
        return self._having(scanning.ALONE)

    @cached_property
    def spaceless(self) -> Bools | None:
        """Whether spaces beside each type carry no meaning, or None if that holds for none."""
        if not self.tokenizer.writes_spaces:
            return self.is_unspaced | self.is_punctuation
        spaceless = self.is_unspaced.copy()
        marks = np.flatnonzero(self.is_punctuation)
        spaceless[marks] = [bool(_WIDE_MARK.match(self.forms[i])) for i in marks.tolist()]
        return spaceless if spaceless.any() else None

    @cached_property
    def dash(self) -> int:
        """The id of the type that all hyphens and dashes have, or -1 if there is none."""
        return self.forms.index("-") if "-" in self.forms else -1

    @cached_property
    def lengths(self) -> Ints:
        """The number of characters in each type."""
        return np.fromiter(map(len, self.forms), np.int64, len(self.forms))

    def spelling(self, layer: str) -> Spelling:
        """Return the characters of every type in a layer."""

        def spell(_: Lexicon) -> Spelling:
            words = self.layer(layer).strings()
            codes = code_points(" " + " ".join(words))
            alphabet = np.flatnonzero(np.bincount(codes))
            places = np.zeros(alphabet[-1] + 1, np.min_scalar_type(len(alphabet)))
            places[alphabet] = np.arange(len(alphabet))
            lengths = np.fromiter(map(len, words), np.int64, len(words)) + 1
            characters = Symbols(places.take(codes), list(map(chr, alphabet.tolist())))
            return Spelling(characters, np.cumsum(lengths) - lengths, lengths)

        return self.memo(("spelling", layer), spell)

    def _annotate(self, name: str) -> Symbols:
        if name == "form":
            return Symbols(np.arange(len(self.forms), dtype=np.int32), self.forms)
        if name == "lower":
            folded = self.tokenizer.fold("\n".join(self.forms)).split("\n")[: len(self.forms)]
            # Every count sorts the labels that it meets, which is quick if they are in order.
            labels = sorted(dict.fromkeys(folded))
            numbers = dict(zip(labels, count()))
            return Symbols(np.fromiter(map(numbers.__getitem__, folded), np.int32), labels)
        annotate = {"lemma": self.tokenizer.lemmas, "class": self.tokenizer.word_classes}[name]
        return Symbols.of(annotate(self.forms))

    @cached_property
    def _classes_present(self) -> Ints:
        """For each type, a bit for each class of character in it."""
        if not self.forms:
            return np.zeros(0, np.uint16)
        classes = scanning.character_classes(code_points(" ".join(self.forms) + " "))
        starts = np.cumsum(self.lengths + 1) - (self.lengths + 1)
        return np.bitwise_or.reduceat(np.uint16(1) << classes, starts)

    def _having(self, character_class: int) -> Bools:
        having: Bools = self._classes_present & (1 << character_class) > 0
        return having
