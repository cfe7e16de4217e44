"""Frames: the commonest words and marks in order, with every other word masked.

After text distortion (Stamatatos 2017). It needs no word list, so it serves any language.
"""

from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Ints
from quillprint.features.extractor import NgramExtractor
from quillprint.text.lexicon import Lexicon
from quillprint.text.symbols import Symbols, shared_labels
from quillprint.text.tokens import Tokens

# No token is spelt like these, as a bracket is a token of its own.
MASKS = ("[word]", "[Word]", "[number]", "[mark]")


@attrs.frozen
class Frames(NgramExtractor):
    """Counts of n-grams such as "of the [word]", in which only widespread tokens are spelt out."""

    n: int | tuple[int, ...] = option(2, "The n-gram's size, or several.", at_least=1, at_most=32)
    keep: int = option(200, "How many tokens are spelt out: those in the most texts.", at_least=1)
    vocabulary: tuple[str, ...] | None = option(None, "These tokens instead, in lower case.")

    def adapt(self, texts: Sequence[Tokens]) -> Self:
        if self.vocabulary is not None:
            return self
        sequences = [text.layer("lower") for text in texts]
        labels, tables = shared_labels(sequences)
        spread, uses = np.zeros((2, len(labels)), np.int64)
        for table, sequence in zip(tables, sequences, strict=True):
            ids = table.take(sequence.ids)
            spread[ids] += 1
            np.add.at(uses, ids, 1)
        kept = np.lexsort((-uses, -spread))[: self.keep]
        return attrs.evolve(self, vocabulary=tuple(labels[i] for i in kept.tolist()))

    def symbols(self, text: Tokens) -> Symbols:
        types = text.lexicon.memo(("frames", self.vocabulary), self._mask)
        return Symbols(types.ids.take(text.ids), types.labels)

    def _mask(self, lexicon: Lexicon) -> Symbols:
        labels = list(dict.fromkeys((*MASKS, *(self.vocabulary or ()))))
        numbers, lower = {label: n for n, label in enumerate(labels)}, lexicon.layer("lower")
        kept = np.array([numbers.get(label, -1) for label in lower.labels], np.int32)[lower.ids]
        return Symbols(np.where(kept >= 0, kept, masks_of(lexicon)), labels)


def masks_of(lexicon: Lexicon) -> Ints:
    """For each type, its place in `MASKS`."""

    def classify(_: Lexicon) -> Ints:
        capitals = np.array([form[:1].isupper() for form in lexicon.forms], bool)
        return np.select([lexicon.is_punctuation, lexicon.is_number, capitals], [3, 2, 1], 0)

    return lexicon.memo("masks", classify)
