"""The mean length of words and of sentences."""

from collections.abc import Sequence
from typing import Literal

import attrs
import numpy as np

from quillprint import option
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.text.tokens import Tokens
from quillprint_plugins.features.token_stream import TokenStream


@attrs.frozen
class WordLength(FeatureExtractor):
    """The mean number of characters in a word."""

    def measure(self, texts: Sequence[Tokens]) -> Features:
        stream = TokenStream.of(texts)
        characters = stream.sums(stream.lengths * stream.is_word)
        means = characters / np.maximum(stream.sums(stream.is_word), 1)
        return Features(means[:, None], ["word length"])


@attrs.frozen
class SentenceLength(FeatureExtractor):
    """The mean length of a sentence, without its spaces and punctuation."""

    unit: Literal["characters", "words"] = option("characters", "What the length is counted in.")

    def measure(self, texts: Sequence[Tokens]) -> Features:
        stream = TokenStream.of(texts)
        by_word = self.unit == "words"
        sizes = stream.is_word if by_word else stream.lengths * ~stream.is_punctuation
        means = stream.sums(sizes) / np.maximum(stream.sentence_counts(), 1)
        return Features(means[:, None], ["sentence length"])
