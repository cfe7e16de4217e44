"""Function words, which say little about a text's topic."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.features.matrix import Features
from quillprint.text.tokens import Symbols, Tokens


@attrs.frozen
class FunctionWords(NgramExtractor):
    """Counts of the language's function words, or of n-grams of them with the rest left out."""

    list: str = option("function_words", "The name of the language's word list to count.")

    @property
    def needs(self) -> frozenset[str]:
        return frozenset({self.list})

    def symbols(self, text: Tokens) -> Symbols:
        return text.layer("lower")[text.lexicon.listed(self.list).take(text.ids)]

    def measure(self, texts: Sequence[Tokens]) -> Features:
        """Count the listed words. Relative frequencies are taken among all words of the text."""
        words = np.array([text.word_count for text in texts], np.float64)
        return attrs.evolve(super().measure(texts), totals=words)
