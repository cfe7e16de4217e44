"""Whether a text's words follow each other as they do in the reference, or by chance."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint.text.tokens import Lexicon, Tokens

# The commonest words are told apart, and all others count as one more.
_COMMONEST = 100
# Running text has a mean association above 0 and shuffled text one below. It must also fall short
# of the reference's by this many standard errors, which short texts do not by chance.
_ERRORS = 4


@stored("word order")
@attrs.frozen(eq=False)
class WordOrder:
    words: tuple[str, ...] = attrs.field(repr=False)
    # (words + 1, words + 1): the log of how much more often a pair stands than by chance.
    associations: Floats = attrs.field(repr=False)
    # The mean and deviation of the associations in running text. They are measured on half of the
    # authors, with associations that were learnt from the other half.
    mean: float
    deviation: float

    @classmethod
    def of(cls, authors: Sequence[Sequence[Tokens]]) -> "WordOrder | None":
        """Learn which words follow which. Return None if the reference shows no order itself."""
        if len(authors) < 2:
            return None
        halves = [[text for texts in authors[first::2] for text in texts] for first in (0, 1)]
        labels = halves[0][0].words().labels
        counts = np.bincount(np.concatenate([text.words().ids for half in halves for text in half]))
        least = np.sort(counts)[-_COMMONEST:][0]
        often = np.flatnonzero(counts >= max(least, 1)).tolist()
        ranked = sorted((-counts[n], labels[n]) for n in often)[:_COMMONEST]
        words = tuple(word for _, word in ranked)
        learnt, held_out = (_pairs(half, words) for half in halves)
        if not (learnt.any() and held_out.any()):
            return None
        values = _associations(learnt)
        mean = float(np.average(values, weights=held_out))
        deviation = float(np.average((values - mean) ** 2, weights=held_out) ** 0.5)
        return cls(words, _associations(learnt + held_out), mean, deviation) if mean > 0 else None

    def is_lacking(self, texts: Sequence[Tokens]) -> bool:
        if not (pairs := _pairs(texts, self.words)).any():
            return False
        mean = np.average(self.associations, weights=pairs)
        return bool(mean < min(self.mean - _ERRORS * self.deviation / pairs.sum() ** 0.5, 0))


def _pairs(texts: Sequence[Tokens], words: tuple[str, ...]) -> Ints:
    """(words + 1, words + 1): how often one word stands right after another."""
    size = len(words) + 1

    def ranks(lexicon: Lexicon) -> Ints:
        lower, places = lexicon.layer("lower"), {word: n for n, word in enumerate(words)}
        found = np.array([places.get(label, len(words)) for label in lower.labels], np.intp)
        return np.where(lexicon.is_word, found[lower.ids], -1)

    table = texts[0].lexicon.memo(("ranks", words), ranks)
    ranked = table.take(np.concatenate([text.ids for text in texts]))
    both = (ranked[:-1] >= 0) & (ranked[1:] >= 0)
    pairs = (ranked[:-1] * size + ranked[1:]).compress(both)
    return np.bincount(pairs, minlength=size**2).reshape(size, size)


def _associations(pairs: Ints) -> Floats:
    by_chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / pairs.sum()
    return np.asarray(np.log((pairs + 1) / (by_chance + 1)))
