"""Punctuation."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.features.extractor import NgramExtractor
from quillprint.features.matrix import Features
from quillprint.text.tokens import Symbols, Tokens


@attrs.frozen
class Punctuation(NgramExtractor):
    """Counts of punctuation marks, or of n-grams of them with the words between left out.

    All kinds of quotation mark count as " or ', all dashes as -, and all ellipses as ….
    """

    def symbols(self, text: Tokens) -> Symbols:
        return text.layer("form")[text.lexicon.is_punctuation.take(text.ids)]

    def measure(self, texts: Sequence[Tokens]) -> Features:
        """Count the marks. Relative frequencies are taken among all tokens of the text."""
        tokens = np.array([len(text) for text in texts], np.float64)
        return attrs.evolve(super().measure(texts), totals=tokens)
