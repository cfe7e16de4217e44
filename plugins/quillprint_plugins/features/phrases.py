"""Finding the entries of a word list in texts. An entry may be several tokens long."""

from collections.abc import Iterable, Sequence
from itertools import count, repeat

import attrs
import numpy as np

from quillprint.arrays import Ints, factorize
from quillprint.text.tokenizer import Tokenizer
from quillprint_plugins.features.token_stream import TokenStream

# In characters. Anything longer in a word list is a stray paragraph, and is never matched.
_LONGEST_PHRASE = 80


def folded(entries: Iterable[str], tokenizer: Tokenizer) -> list[str]:
    """Spell each entry as the tokens' "lower" layer would spell it."""
    lines = [" ".join(entry.split()) for entry in entries]
    return tokenizer.fold(tokenizer.normalize("\n".join(lines))).split("\n")[: len(lines)]


@attrs.frozen(eq=False)
class Found:
    """Matches that do not overlap, in order."""

    starts: Ints  # tokens of the stream
    entries: Ints


@attrs.frozen(eq=False)
class Phrases:
    """An index of case-folded entries, numbered in sorted order."""

    entries: Sequence[str] = attrs.field(repr=False)
    numbers: dict[str, int] = attrs.field(repr=False)
    # All proper prefixes of the entries, and those that a space follows in some entry.
    beginnings: frozenset[str] = attrs.field(repr=False)
    spaced_beginnings: frozenset[str] = attrs.field(repr=False)

    @classmethod
    def of(cls, entries: Iterable[str]) -> "Phrases":
        ordered = sorted(set(entries))
        beginnings = frozenset(
            entry[:end] for entry in ordered for end in range(1, min(len(entry), _LONGEST_PHRASE))
        )
        spaced = frozenset(beginning[:-1] for beginning in beginnings if beginning[-1] == " ")
        return cls(ordered, dict(zip(ordered, count(), strict=False)), beginnings, spaced)

    def find(self, stream: TokenStream, otherwise: Ints | None = None) -> Found:
        """Take the longest entry at each token, from left to right, and never a part of a token.

        `otherwise` gives for each token the number that it takes where no entry matches, or -1.
        """
        entries, lengths = self._longest(stream)
        if otherwise is not None:
            entries = np.where(entries < 0, otherwise, entries)
        end = 0
        for start in np.flatnonzero(lengths > 1).tolist():
            if start >= end:
                end = start + lengths[start]
                entries[start + 1 : end] = -1
        starts = np.flatnonzero(entries >= 0)
        return Found(starts, entries[starts])

    def by_lemma(self, stream: TokenStream) -> Ints:
        """Return for each token the number of the entry that equals its lemma, or -1."""
        lemmas = stream.layer("lemma")
        return self._look_up(folded(lemmas.labels, stream.pieces[0].lexicon.tokenizer))[lemmas.ids]

    def _longest(self, stream: TokenStream) -> tuple[Ints, Ints]:
        """Return for each token the longest entry that starts there (or -1), and its length."""
        words = stream.lower
        spaced = np.append(stream.gather(lambda piece: piece.spaced), False)
        closed = np.append(stream.opens_text, True)
        entries = self._look_up(words.labels)[words.ids]
        lengths = np.ones(len(words), np.int32)
        # The runs of `length` tokens that may be the prefix of an entry. Each distinct run is
        # converted to a string only once.
        starts: Ints = np.arange(len(words))
        runs, spellings, length = words.ids, words.labels, 1
        while len(starts):
            grows = np.column_stack(
                [
                    np.fromiter(map(beginnings.__contains__, spellings), bool, len(spellings))
                    for beginnings in (self.beginnings, self.spaced_beginnings)
                ]
            )  # (runs, 2): without a space, and with one
            following = starts + length
            alive = grows[runs, spaced[following].view(np.uint8)] & ~closed[following]
            starts, following = starts[alive], following[alive]
            steps = runs[alive], spaced[following].view(np.uint8), words.ids[following]
            runs, examples = factorize(*steps)
            spellings = [
                spellings[run] + " " * space + words.labels[word]
                for run, space, word in zip(*(s[examples].tolist() for s in steps), strict=True)
            ]
            length += 1
            found = self._look_up(spellings)[runs]
            hits = found >= 0
            entries[starts[hits]], lengths[starts[hits]] = found[hits], length
        return entries, lengths

    def _look_up(self, spellings: Sequence[str]) -> Ints:
        return np.fromiter(map(self.numbers.get, spellings, repeat(-1)), np.int32, len(spellings))
