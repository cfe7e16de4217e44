"""Clause shapes: punctuation marks, with each run of words between them as one symbol."""

import attrs
import numpy as np

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Symbols, Tokens
from quillprint_plugins.features.frames import shapes_of


@attrs.frozen
class ClauseShapes(NgramExtractor):
    """Counts of n-grams such as "; [word] , [Word]", in which a run of words is one symbol."""

    n: int | tuple[int, ...] = option(4, "The n-gram's size, or several.", at_least=1, at_most=32)

    def symbols(self, text: Tokens) -> Symbols:
        types = shapes_of(text.lexicon)
        marks = text.lexicon.is_punctuation.take(text.ids)
        kept = np.ones(len(text), bool)
        np.logical_or(marks[1:], marks[:-1], out=kept[1:])
        return Symbols(types.ids.take(text.ids.compress(kept)), types.labels)
