"""Marusenko's (1990) five parameters of a sentence."""

from collections.abc import Callable, Collection, Sequence
from typing import ClassVar, Literal, TypeAlias, get_args

import attrs
import numpy as np

from quillprint import RecipeError, option
from quillprint.arrays import Bools, Ints
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.text.tokenizer import CONTENT_CLASSES
from quillprint.text.tokens import Lexicon, Symbols, Tokens
from quillprint_plugins.features.token_stream import TokenStream

Parameter: TypeAlias = Literal[
    "words", "graphemes", "content-words", "subjects", "agreed-attributes"
]

# In Russian grammar pronouns and numerals are content words too: all but prepositions,
# conjunctions, particles, copulas and interjections.
_CONTENT = CONTENT_CLASSES | {"PRON", "DET", "NUM"}
# Relations of Universal Dependencies, with their subtypes.
SUBJECTS, AGREED_ATTRIBUTES = ("nsubj", "csubj"), ("amod", "det")
_NEEDS = {"content-words": "class", "subjects": "syntax", "agreed-attributes": "syntax"}


@attrs.frozen
class SentenceParameters(FeatureExtractor):
    """The mean number in a sentence of words, letters, content words, subjects and attributes.

    The last two need a parser or texts in CoNLL-U, and are never guessed.
    """

    advice: ClassVar[str] = (
        " Or use the three parameters that need no syntax: "
        '`attributor.features.parameters=["words","graphemes","content-words"]` '
        "(the first two need no word classes either)."
    )

    parameters: tuple[Parameter, ...] = option(get_args(Parameter), "The parameters to measure.")

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not self.parameters or len(set(self.parameters)) < len(self.parameters):
            raise RecipeError("parameters: name at least one, and each of them once.")

    @property
    def needs(self) -> frozenset[str]:
        return frozenset(_NEEDS[name] for name in self.parameters if name in _NEEDS)

    def measure(self, texts: Sequence[Tokens]) -> Features:
        stream = TokenStream.of(texts)
        sums = [stream.sums(stream.gather(PER_TOKEN[name])) for name in self.parameters]
        sentences = np.maximum(stream.sentence_counts(), 1)
        return Features(np.column_stack(sums) / sentences[:, None], list(self.parameters))


def _graphemes(text: Tokens) -> Ints:
    def letters(lexicon: Lexicon) -> Ints:
        return np.array([sum(map(str.isalpha, form)) for form in lexicon.forms], np.int32)

    return text.lexicon.memo("letters", letters).take(text.ids)


def _among(symbols: Symbols, wanted: Collection[str]) -> Bools:
    return np.array([name.partition(":")[0] in wanted for name in symbols.labels], bool)[
        symbols.ids
    ]


PER_TOKEN: dict[str, Callable[[Tokens], Ints | Bools]] = {
    "words": lambda text: text.is_word,
    "graphemes": _graphemes,
    "content-words": lambda text: text.is_word & _among(text.layer("class"), _CONTENT),
    "subjects": lambda text: _among(text.syntax.relations, SUBJECTS),
    "agreed-attributes": lambda text: _among(text.syntax.relations, AGREED_ATTRIBUTES),
}
