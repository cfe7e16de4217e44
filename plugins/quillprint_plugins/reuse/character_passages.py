"""A detector for heavily edited copies in Chinese."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import Document
from quillprint.arrays import code_points, ranges
from quillprint.text_reuse.detector import Comparison
from quillprint_plugins.languages.generic import Generic
from quillprint_plugins.reuse.compared_text import ComparedText
from quillprint_plugins.reuse.folding import fold
from quillprint_plugins.reuse.passages import Passages
from quillprint_plugins.reuse.words import CONTENT, Words

_FIRST_HAN, _LAST_HAN = 0x3400, 0x9FFF


@attrs.frozen
class CharacterPassages(Passages):
    """Finds passages as `passages` does, but matches each Han character on its own.

    One changed character then hides no neighbours, so a copy is found with nearly half of them
    changed. It suits given pairs; in a large collection, chance matches would be many.
    """

    @property
    def scheme(self) -> None:  # type: ignore[override]
        """It builds no index, as single characters are too common to look up."""

    def read(self, documents: Sequence[Document], comparison: Comparison) -> list[ComparedText]:
        # A dictionary's words would only be split again, and are slow to find.
        letters = Generic(segment=False)
        texts = super().read(documents, attrs.evolve(comparison, tokenizer=letters))
        return [attrs.evolve(text, words=_split(text)) for text in texts]


def _split(text: ComparedText) -> Words:
    words, codes = text.words, code_points(text.document.text)
    is_han = (codes[words.starts] >= _FIRST_HAN) & (codes[words.starts] <= _LAST_HAN)
    if not is_han.any():
        return words
    sizes = np.where(is_han, words.ends - words.starts, 1)
    split = Words(*(column.repeat(sizes) for column in attrs.astuple(words, recurse=False)))
    han, places = is_han.repeat(sizes), ranges(words.starts[is_han], sizes[is_han])
    # Traditional characters fold to simplified ones, one for one.
    folded = code_points(fold("".join(map(chr, codes[places].tolist()))))
    letters = folded if len(folded) == len(places) else codes[places]
    split.stems[han], split.spellings[han] = letters, letters
    split.starts[han], split.ends[han] = places, places + 1
    split.flags[han] |= CONTENT
    return split
