"""A detector for heavily edited copies in scripts without spaces."""

from collections.abc import Sequence

import attrs

from quillprint import Document
from quillprint.arrays import Bools, Ints
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import Comparison
from quillprint_plugins.languages.generic import Generic
from quillprint_plugins.reuse.compared_text import ComparedText
from quillprint_plugins.reuse.passages import Passages
from quillprint_plugins.reuse.words import WordBatch, words_of

_FIRST_CJK = 0x2E80


@attrs.frozen
class _Units(Generic):
    """Single characters in Chinese and Japanese, and words in the alphabets without spaces."""

    def is_segmented(self, codes: Ints) -> Bools:
        return super().is_segmented(codes) & (codes < _FIRST_CJK)


@attrs.frozen
class CharacterPassages(Passages):
    """Finds passages as `passages` does, but matches each Han character on its own.

    One changed character then hides no neighbours, so a copy is found with nearly half of them
    changed. It suits given pairs; in a large collection, chance matches would be many.
    Thai, Khmer, Lao and Burmese are matched word by word.
    """

    @property
    def scheme(self) -> None:  # type: ignore[override]
        """It builds no index, as single characters are too common to look up."""

    def read(self, documents: Sequence[Document], comparison: Comparison) -> list[ComparedText]:
        return super().read(documents, attrs.evolve(comparison, tokenizer=_Units()))

    def words(self, texts: Sequence[Tokens]) -> WordBatch:
        return words_of(texts, groups_han=False)
