"""The roles of words in sentiment analysis: sentiment words, degree words and negations."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.text.tokenizer import Tokenizer
from quillprint_plugins.features.phrases import Phrases, folded
from quillprint_plugins.features.token_stream import TokenStream
from quillprint_plugins.features.valued_words import parse_valued_words

# Chinese word segmenters join a modifier to its word only in short tokens, such as 很不高兴.
_LONGEST_COMPOUND = 6


class SentimentRole(NamedTuple):
    """A word's sentiment value, its factor as a degree word, and the negations in it."""

    value: float = 0.0
    factor: float = math.nan
    negations: int = 0


@attrs.frozen(eq=False)
class Roles:
    """The role of each entry of the three word lists."""

    phrases: Phrases
    table: Floats  # (entries, 3): the `SentimentRole` of each
    modifier_initials: frozenset[str]

    @classmethod
    def of(
        cls,
        tokenizer: Tokenizer,
        lexicon: Sequence[str],
        degree_words: Sequence[str],
        negations: Sequence[str],
    ) -> "Roles":
        """Combine the lists. A degree word or a negation stays one even if the lexicon has it."""
        values = _by_word(lexicon, "lexicon", tokenizer)
        roles = {word: SentimentRole(value) for word, value in values.items() if value}
        factors = _by_word(degree_words, "degree_words", tokenizer)
        roles |= {word: SentimentRole(factor=factor) for word, factor in factors.items()}
        listed = [line.strip(' \t,;"') for line in negations if not line.startswith("#")]
        roles |= dict.fromkeys(filter(None, folded(listed, tokenizer)), SentimentRole(negations=1))
        phrases = Phrases.of(roles)
        table = np.array([roles[word] for word in phrases.entries]).reshape(-1, 3)
        return cls(phrases, table, frozenset(w[:1] for w, role in roles.items() if not role.value))

    def find(self, stream: TokenStream, lemmas: bool) -> tuple[Ints, Floats, Floats, Floats]:
        """Return the places of the words that have a role, then the three parts of their roles."""
        words = stream.lower
        unspaced = stream.gather(lambda piece: piece.lexicon.is_unspaced.take(piece.ids))
        numbers, compounds = np.full(len(words.labels), -1), list[SentimentRole]()
        for word in np.flatnonzero(np.bincount(words.ids[unspaced])).tolist():
            label = words.labels[word]
            may_be = 1 < len(label) <= _LONGEST_COMPOUND and label[0] in self.modifier_initials
            if may_be and (role := self._compound(label)):
                numbers[word] = len(self.table) + len(compounds)
                compounds.append(role)
        otherwise = numbers[words.ids]
        if lemmas:
            otherwise = np.maximum(otherwise, self.phrases.by_lemma(stream))
        found = self.phrases.find(stream, otherwise)
        roles = np.vstack([self.table, np.reshape(compounds, (-1, 3))])[found.entries]
        return found.starts, roles[:, 0], roles[:, 1], roles[:, 2]

    def _compound(self, word: str) -> SentimentRole | None:
        """Return the role of a token that consists of modifiers and a listed word, such as 不好."""
        for cut in range(len(word) - 1, 0, -1):
            head = self._listed(word[:cut])
            if head is None or head.value:
                continue
            if rest := self._listed(word[cut:]) or self._compound(word[cut:]):
                factor = head.factor if math.isnan(rest.factor) else rest.factor
                return SentimentRole(rest.value, factor, head.negations + rest.negations)
        return None

    def _listed(self, word: str) -> SentimentRole | None:
        number = self.phrases.numbers.get(word)
        return None if number is None else SentimentRole(*self.table[number].tolist())


def _by_word(lines: Sequence[str], name: str, tokenizer: Tokenizer) -> dict[str, float]:
    """Map each case-folded word to its value, or to the mean if it is listed several times."""
    entries = parse_valued_words(lines, name)
    values = defaultdict(list)
    words = folded((word for word, _ in entries), tokenizer)
    for word, (_, value) in zip(words, entries, strict=True):
        values[word].append(value)
    return {word: sum(listed) / len(listed) for word, listed in values.items()}
