"""Whether a text's punctuation is spaced as the reference's is."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.storage import stored
from quillprint.text.tokens import Lexicon, Tokens

# Dashes, quotes and ellipses are not among them, as editions and writers set those in every way.
_MARKS = {mark: number for number, mark in enumerate(".,;:!?،؛؟।")}
# A way to set a mark is unusual if most authors take it for under this share of the mark's uses.
_UNUSUAL = 0.1
# The margin over the author who takes that way most. At 2, some senders of messages get no answer.
_TIMES_THE_MOST = 4
# Such gaps must together come to this share of the words, and to this many, on each side.
_LEAST_SHARE, _FEWEST_USES = 0.005, 3


@stored("spacing")
@attrs.frozen(eq=False)
class Spacing:
    """The reference's conventions, such as a space after a comma and none before it."""

    unusual: Bools = attrs.field(repr=False)  # in the shape of `_gaps`
    rates: Floats = attrs.field(repr=False)  # (authors, unusual ways): uses for each word

    @classmethod
    def of(cls, authors: Sequence[Sequence[Tokens]]) -> "Spacing":
        counts = np.array(list(map(_gaps, authors)))
        uses = counts.sum(axis=-1, keepdims=True)
        unusual = 2 * (counts < _UNUSUAL * uses).sum(axis=0) > np.count_nonzero(uses, axis=0)
        return cls(unusual, counts[:, unusual] / _words(authors))

    def is_odd(self, sides: Sequence[Sequence[Tokens]], authors: Bools) -> bool:
        """Whether all sides break the same conventions, far more than any of these authors."""
        counts, words = np.array([_gaps(texts)[self.unusual] for texts in sides]), _words(sides)
        odd = (counts / words > _TIMES_THE_MOST * self.rates[authors].max(axis=0)).all(axis=0)
        least = np.maximum(_LEAST_SHARE * words.ravel(), _FEWEST_USES)
        return bool((counts[:, odd].sum(axis=1) >= least).all())


def _words(groups: Sequence[Sequence[Tokens]]) -> Ints:
    return np.array([[max(sum(text.word_count for text in texts), 1)] for texts in groups])


def _gaps(texts: Sequence[Tokens]) -> Ints:
    """(marks, 2, 2): how often a mark follows or precedes a word, joined to it or spaced."""
    kinds = []
    for text in texts:
        marks = text.lexicon.memo("spaced marks", _numbers).take(text.ids)
        is_word, spaced = text.is_word, text.spaced[1:]
        # Where a guard has cut something, the gap is not the writer's.
        typed = np.diff(text.positions) == 1
        for side, (mark, word) in enumerate(((marks[1:], is_word[:-1]), (marks[:-1], is_word[1:]))):
            at = np.flatnonzero(typed & word & (mark >= 0))
            kinds.append(4 * mark[at] + 2 * side + spaced[at])
    return np.bincount(np.concatenate(kinds), minlength=4 * len(_MARKS)).reshape(-1, 2, 2)


def _numbers(lexicon: Lexicon) -> Ints:
    return np.array([_MARKS.get(form, -1) for form in lexicon.forms], np.int8)
