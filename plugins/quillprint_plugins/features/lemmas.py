"""Lemmas."""

import attrs

from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Symbols, Tokens


@attrs.frozen
class Lemmas(NgramExtractor):
    """Counts of words in their dictionary form, or of n-grams of them."""

    @property
    def needs(self) -> frozenset[str]:
        return frozenset({"lemma"})

    def symbols(self, text: Tokens) -> Symbols:
        return text.words("lemma")
