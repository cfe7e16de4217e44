"""Proper names, recognized by their capitals, so that no list of them is needed."""

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Bools, Ints
from quillprint.features.extractor import NgramExtractor
from quillprint.text.tokens import Lexicon, Symbols, Tokens

# If more of the words inside sentences are capitalised, the language capitalises nouns. Names make
# up a few per cent, and German nouns about a quarter.
_CAPITALS_WITH_NOUNS = 0.15
# A word counts as an article if it occurs this often, and this share of its uses precede a capital.
_ARTICLE_USES, _ARTICLE_SHARE = 4, 0.45
# A word counts as a common noun if this share of its uses follow an article, as names seldom do.
_NOUN_SHARE = 0.2


@attrs.frozen
class Names(NgramExtractor):
    """Counts of words that a document always capitalises, even inside a sentence.

    They tell what a text is about, not who wrote it. Where all nouns have capitals, as in German,
    those that follow articles are left out. In Chinese they are the tokenizer's proper nouns.
    """

    letters: int = option(5, "Keep this many letters, so that inflected forms match.", at_least=1)

    def symbols(self, text: Tokens) -> Symbols:
        stems = text.lexicon.memo(("name stems", self.letters), self._stems)
        names = text.memo("names", _names)[text.positions]
        return stems[text.ids.compress(names)]

    def _stems(self, lexicon: Lexicon) -> Symbols:
        forms = lexicon.layer("lower").strings()
        return Symbols.of([form[: self.letters].partition("'")[0] for form in forms])


def capitalised_names(whole: Tokens) -> Bools:
    """Mark the words that a document always capitalises, even inside a sentence."""
    lexicon, lower = whole.lexicon, whole.layer("lower").ids
    capital = lexicon.memo("capitals", _capitals).take(whole.ids)
    commas = lexicon.memo("commas", lambda _: np.array([f == "," for f in lexicon.forms], bool))
    inside = np.append(False, (whole.is_word | commas.take(whole.ids))[:-1])
    is_name = np.zeros(lower.max(initial=0) + 1, bool)
    is_name[lower[capital & inside]] = True
    is_name[lower[~capital]] = False
    names: Bools = is_name.take(lower)
    if np.count_nonzero(capital & inside) > _CAPITALS_WITH_NOUNS * whole.word_count:
        names &= ~_after_articles(lower, capital, whole.is_word)
    return names


def _names(whole: Tokens) -> Bools:
    names, uncased = capitalised_names(whole), whole.lexicon.is_unspaced.take(whole.ids)
    if uncased.any() and "class" in whole.lexicon.tokenizer.offers:
        classes = whole.layer("class")
        names |= uncased & np.array([label == "PROPN" for label in classes.labels])[classes.ids]
    return names


def _after_articles(lower: Ints, capital: Bools, is_word: Bools) -> Bools:
    """Mark the common nouns: the words that often follow an article."""
    uses = np.bincount(lower)
    announcing = np.bincount(lower[:-1], capital[1:], len(uses)) >= _ARTICLE_SHARE * uses
    articles = (announcing & (uses >= _ARTICLE_USES))[lower] & is_word & ~capital
    nouns: Bools = np.bincount(lower[1:], articles[:-1], len(uses)) >= _NOUN_SHARE * uses
    return nouns[lower]


def _capitals(lexicon: Lexicon) -> Bools:
    """Mark the capitalised types, except initials, "I" and "I'll"."""
    capitals = [form[:1].isupper() and form[1:2].isalpha() for form in lexicon.forms]
    return np.array(capitals, bool)
