"""N-grams of text with its content words masked, after Stamatatos's text distortion (2017)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import attrs

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Symbols, Tokens
from quillprint_plugins.features.masking import mask, widespread

# How many frequent words replace a missing list of function words. A language uses about this many
# often.
_STAND_INS = 150


@attrs.frozen
class Masked(NgramExtractor):
    """Counts of n-grams of function words and punctuation, with <w> for any other word.

    In a language without a list, the reference's most widespread words stand in for it.
    """

    n: int | tuple[int, ...] = option(2, "The n-gram's size, or several.", at_least=1, at_most=32)
    keep: int | tuple[str, ...] | None = option(
        None, "Keep these words, or this many of the reference's most widespread.", at_least=0
    )
    classes: bool = option(False, "Show a masked word's class, as in <NOUN>.")

    @property
    def needs(self) -> frozenset[str]:
        return frozenset({"class"} if self.classes else ())

    def adapt(self, texts: Sequence[Tokens]) -> Self:
        if not texts:
            return self
        tokenizer = texts[0].lexicon.tokenizer
        if isinstance(self.keep, tuple):
            folded = (tokenizer.fold(tokenizer.normalize(word)) for word in self.keep)
            return attrs.evolve(self, keep=tuple(folded))
        if self.keep is None and "function_words" in tokenizer.offers:
            return self
        top = _STAND_INS if self.keep is None else self.keep
        return attrs.evolve(self, keep=widespread([text.words() for text in texts], top))

    def symbols(self, text: Tokens) -> Symbols:
        return mask(text, self._kept, self.classes)

    @cached_property
    def _kept(self) -> frozenset[str] | None:
        return frozenset(self.keep) if isinstance(self.keep, tuple) else None
