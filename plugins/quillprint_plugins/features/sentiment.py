"""Sentiment from a lexicon, degree words and negations: algorithm 1 of Liu and others."""

from collections.abc import Sequence
from typing import ClassVar, Self, TypeAlias

import attrs
import numpy as np

from quillprint import InputError, RecipeError, option
from quillprint.arrays import Bools, Floats, Ints
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.reading.source import Source
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Lexicon, Tokens
from quillprint_plugins.features.sentiment_roles import Roles
from quillprint_plugins.features.thesaurus import user_file
from quillprint_plugins.features.token_stream import TokenStream
from quillprint_plugins.features.valued_words import parse_valued_words

# A file's path, the list's own lines, or None for the language's list.
WordList: TypeAlias = str | tuple[str, ...] | None

# The largest published lexicons have a few megabytes.
MOST_LEXICON_BYTES = 50_000_000

_EXCLAMATIONS = frozenset("!！﹗‼⁉⁈")
# Quotes are not among them, nor is the hyphen of "not-so-good".
_CLAUSE_ENDS = frozenset(",;:.?…()，、；：。？（）") | _EXCLAMATIONS
_WORD_LISTS = {"lexicon": "sentiment", "degree_words": "degree_words", "negations": "negations"}


@attrs.frozen
class Sentiment(FeatureExtractor):
    """The mean positive value of a text's sentences, plus their mean negative value.

    A sentiment word's value is multiplied by the nearest degree word before it, reversed by each
    negation before it, and strengthened by an exclamation mark after it.
    """

    measures_negative: ClassVar[bool] = True

    lexicon: WordList = option(
        None,
        'A file of lines such as "good 1", or those lines, in place of the language\'s own.',
        path=True,
    )
    degree_words: WordList = option(
        None, 'The same for degree words, such as "very 1.5".', path=True
    )
    negations: WordList = option(None, "The same for negations, one on each line.", path=True)
    exclamation: float = option(2.0, "What an exclamation mark adds to the strength.", at_least=0)
    lemmas: bool = option(False, "Look up inflected words by their lemmas.")
    parts: bool = option(False, "Give the positive and the negative mean as columns too.")
    required: bool = option(
        True, "Refuse a language without a lexicon. If false, it gets no columns."
    )

    @property
    def needs(self) -> frozenset[str]:
        asked = {"sentiment": self.required and self.lexicon is None, "lemma": self.lemmas}
        return frozenset(name for name, wanted in asked.items() if wanted)

    def read_files(self) -> list[Source]:
        lists = (getattr(self, key) for key in _WORD_LISTS)
        return [user_file(given, MOST_LEXICON_BYTES) for given in lists if isinstance(given, str)]

    def adapt(self, texts: Sequence[Tokens]) -> Self:
        """Copy the word lists into the options, so that a fitted recipe does not need the files."""
        if not texts or self._lacks_lexicon(texts[0].lexicon.tokenizer):
            return self
        lexicon, degree_words, negations = self._lists(texts[0].lexicon)
        return attrs.evolve(self, lexicon=lexicon, degree_words=degree_words, negations=negations)

    def measure(self, texts: Sequence[Tokens]) -> Features:
        if not texts or self._lacks_lexicon(texts[0].lexicon.tokenizer):
            return Features(np.zeros((len(texts), 0)), [])
        lexicon = texts[0].lexicon
        lists = self._lists(lexicon)
        roles = lexicon.memo(("sentiment", lists), lambda _: Roles.of(lexicon.tokenizer, *lists))
        stream = TokenStream.of(texts)
        places, values = self._score_words(stream, roles)
        sentences = np.maximum(stream.sentence_counts(), 1)
        positive = stream.sums(np.maximum(values, 0), places) / sentences
        negative = stream.sums(np.minimum(values, 0), places) / sentences
        columns = {"sentiment": positive + negative}
        if self.parts:
            columns |= {"positive sentiment": positive, "negative sentiment": negative}
        return Features(np.column_stack(list(columns.values())), list(columns))

    def _score_words(self, stream: TokenStream, roles: Roles) -> tuple[Ints, Floats]:
        """Return the place and the final value of each sentiment word."""
        places, values, factors, negates = roles.find(stream, self.lemmas)
        is_sentiment = values != 0

        # Degree words and negations reach to the next sentiment word, within their clause.
        clauses = np.cumsum(stream.opens_sentence | _is_mark(stream, _CLAUSE_ENDS))[places]
        scopes = clauses + np.cumsum(is_sentiment) - is_sentiment
        size = int(scopes.max(initial=0)) + 1
        degrees = np.flatnonzero(~np.isnan(factors))
        nearest = degrees[np.diff(scopes[degrees], append=size) > 0]
        factor = np.ones(size)
        factor[scopes[nearest]] = factors[nearest]
        sign = np.where(np.bincount(scopes, negates, size) % 2, -1, 1)
        places, values = places[is_sentiment], (values * (factor * sign)[scopes])[is_sentiment]

        # An exclamation mark strengthens the last sentiment word before it in its sentence.
        marks = np.flatnonzero(_is_mark(stream, _EXCLAMATIONS))
        sentences = np.cumsum(stream.opens_sentence)
        last = np.searchsorted(places, marks) - 1
        marks, last = marks[last >= 0], last[last >= 0]
        exclaimed = np.unique(last[sentences[places[last]] == sentences[marks]])
        values[exclaimed] += self.exclamation * np.sign(values[exclaimed])
        return places, values

    def _lacks_lexicon(self, tokenizer: Tokenizer) -> bool:
        return self.lexicon is None and not self.required and "sentiment" not in tokenizer.offers

    def _lists(self, lexicon: Lexicon) -> tuple[tuple[str, ...], ...]:
        return lexicon.memo(
            ("sentiment lists", self.lexicon, self.degree_words, self.negations),
            lambda _: tuple(self._lines(key, lexicon.tokenizer) for key in _WORD_LISTS),
        )

    def _lines(self, key: str, tokenizer: Tokenizer) -> tuple[str, ...]:
        given: WordList = getattr(self, key)
        if isinstance(given, tuple):
            return given
        if given is None:
            if _WORD_LISTS[key] not in tokenizer.offers:
                raise RecipeError(
                    f'sentiment: this language has no list "{_WORD_LISTS[key]}". Set the option '
                    f"`{key}` to a file of your own, or to [] to do without."
                )
            return tuple(tokenizer.word_lines(_WORD_LISTS[key]))
        source = user_file(given, MOST_LEXICON_BYTES)
        lines = source.text().splitlines()
        if key != "negations":
            lines = [f"{' '.join(w.split())}\t{v}" for w, v in parse_valued_words(lines, given)]
        if not any(map(str.strip, lines)):
            raise InputError(f"{given}: no words in it.")
        return tuple(lines)


def _is_mark(stream: TokenStream, marks: frozenset[str]) -> Bools:
    def among(lexicon: Lexicon) -> Bools:
        having: Bools = np.array([not marks.isdisjoint(form) for form in lexicon.forms], bool)
        return having & lexicon.is_punctuation

    return stream.gather(lambda piece: piece.lexicon.memo(marks, among).take(piece.ids))
