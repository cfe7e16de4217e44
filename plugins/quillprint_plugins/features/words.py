"""Frequent words and word n-grams."""

import attrs

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Symbols, Tokens


@attrs.frozen
class Words(NgramExtractor):
    """Counts of words, or of n-grams of words."""

    lowercase: bool = option(True, "Fold case.")
    punctuation: bool = option(False, "Count punctuation marks and numbers as words too.")

    def symbols(self, text: Tokens) -> Symbols:
        layer = "lower" if self.lowercase else "form"
        return text.layer(layer) if self.punctuation else text.words(layer)
