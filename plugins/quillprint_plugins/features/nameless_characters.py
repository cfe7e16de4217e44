"""Character n-grams of a text whose names are masked."""

import attrs
import numpy as np

from quillprint.arrays import ranges
from quillprint.text.tokens import Symbols, Tokens
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.names import capitalised_names

_MASK = "[Name]"


@attrs.frozen
class NamelessCharacters(Characters):
    """Counts of character n-grams in which each name is one symbol.

    Names, recognized by their capitals, show what a text is about rather than who wrote it.
    """

    def symbols(self, text: Tokens) -> Symbols:
        layer = "lower" if self.lowercase else "form"
        characters = text.characters(layer)
        names = np.flatnonzero(capitalised_names(text))
        letters = text.lexicon.spelling(layer).lengths.take(text.ids) - 1
        firsts = np.cumsum(letters + text.spaced)[names] - letters[names]
        ids = characters.ids.astype(np.min_scalar_type(len(characters.labels)))
        ids[firsts] = len(characters.labels)
        labels = text.lexicon.memo(("nameless", layer), lambda _: [*characters.labels, _MASK])
        return Symbols(np.delete(ids, ranges(firsts + 1, letters[names] - 1)), labels)
