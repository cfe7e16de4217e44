"""Word-class n-grams."""

import attrs

from quillprint import option
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Symbols, Tokens


@attrs.frozen
class WordClasses(NgramExtractor):
    """Counts of n-grams of Universal Dependencies classes, such as "ADP DET NOUN".

    In a language without a tagger, every word that is no function word has the class CONTENT.
    """

    n: int | tuple[int, ...] = option(2, "The n-gram's size, or several.", at_least=1, at_most=32)
    punctuation: bool = option(True, "Count punctuation marks and numbers too.")

    @property
    def needs(self) -> frozenset[str]:
        return frozenset({"class"})

    def symbols(self, text: Tokens) -> Symbols:
        return text.layer("class") if self.punctuation else text.words("class")
