"""A detector for heavily edited copies in Chinese."""

from collections.abc import Sequence

import attrs

from quillprint import Document
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import Comparison
from quillprint_plugins.languages.generic import Generic
from quillprint_plugins.reuse.compared_text import ComparedText
from quillprint_plugins.reuse.passages import Passages
from quillprint_plugins.reuse.words import WordBatch, words_of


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
        return super().read(documents, attrs.evolve(comparison, tokenizer=Generic(segment=False)))

    def words(self, texts: Sequence[Tokens]) -> WordBatch:
        return words_of(texts, groups_han=False)
