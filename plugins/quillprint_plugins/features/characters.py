"""Character n-grams."""

from typing import ClassVar

import attrs

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Symbols, Tokens


@attrs.frozen
class Characters(NgramExtractor):
    """Counts of character n-grams, across words, with white space as single spaces."""

    separator: ClassVar[str] = ""

    n: int | tuple[int, ...] = option(4, "The n-gram's size, or several.", at_least=1, at_most=32)
    lowercase: bool = option(False, "Fold case.")

    def symbols(self, text: Tokens) -> Symbols:
        return text.characters("lower" if self.lowercase else "form")
