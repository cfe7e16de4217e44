"""Frames: the commonest words and marks in order, with every other word masked.

After text distortion (Stamatatos 2017). It needs no word list, so it serves any language.
"""

from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Lexicon, Symbols, Tokens
from quillprint_plugins.features.masking import widespread

# The masks cannot clash with a token, since a bracket is always a token of its own.
MASKS = ("[word]", "[Word]", "[number]")


@attrs.frozen
class Frames(NgramExtractor):
    """Counts of n-grams such as "of the [word]", in which marks and common words are spelt out."""

    n: int | tuple[int, ...] = option(2, "The n-gram's size, or several.", at_least=1, at_most=32)
    keep: int = option(
        200, "How many tokens stay unmasked; those in the most texts do.", at_least=1
    )
    vocabulary: tuple[str, ...] | None = option(
        None, "The unmasked tokens, in lower case, in place of `keep`."
    )

    def adapt(self, texts: Sequence[Tokens]) -> Self:
        if self.vocabulary is not None:
            return self
        kept = widespread([text.layer("lower") for text in texts], self.keep)
        return attrs.evolve(self, vocabulary=kept)

    def symbols(self, text: Tokens) -> Symbols:
        types = text.lexicon.memo(("frames", self.vocabulary), self._mask)
        return Symbols(types.ids.take(text.ids), types.labels)

    def _mask(self, lexicon: Lexicon) -> Symbols:
        shapes, lower = shapes_of(lexicon), lexicon.layer("lower")
        kept = frozenset(self.vocabulary or ())
        spelt = np.flatnonzero(np.fromiter(map(kept.__contains__, lower.labels), bool))
        merged = Symbols.of([*shapes.labels, *(lower.labels[i] for i in spelt.tolist())])
        places = np.full(len(lower.labels), -1, np.int32)
        places[spelt] = merged.ids[len(shapes.labels) :]
        ids = places[lower.ids]
        return Symbols(np.where(ids >= 0, ids, shapes.ids), merged.labels)


def shapes_of(lexicon: Lexicon) -> Symbols:
    """Map each type to its mask, and each punctuation mark to itself."""

    def classify(_: Lexicon) -> Symbols:
        capitals = np.fromiter((form[:1].isupper() for form in lexicon.forms), bool)
        ids = np.where(lexicon.is_number, 2, capitals).astype(np.int32)
        marks = np.flatnonzero(lexicon.is_punctuation)
        ids[marks] = len(MASKS) + np.arange(len(marks))
        return Symbols(ids, [*MASKS, *(lexicon.forms[i] for i in marks.tolist())])

    return lexicon.memo("shapes", classify)
