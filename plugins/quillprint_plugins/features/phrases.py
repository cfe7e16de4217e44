"""Finding the entries of a word list in texts, be they one token long or several."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import attrs
import numpy as np

from quillprint.arrays import Ints, factorize
from quillprint.text.tokenizer import Tokenizer
from quillprint_plugins.features.token_stream import TokenStream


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
    """Folded entries, sorted, and the number of each."""

    entries: Sequence[str] = attrs.field(repr=False)
    numbers: dict[str, int] = attrs.field(repr=False)

    @classmethod
    def of(cls, entries: Iterable[str]) -> "Phrases":
        ordered = sorted(set(entries))
        return cls(ordered, {entry: number for number, entry in enumerate(ordered)})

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
        """For each token, the entry that its lemma is, or -1."""
        lemmas = stream.layer("lemma")
        return self._look_up(folded(lemmas.labels, stream.pieces[0].lexicon.tokenizer))[lemmas.ids]

    def _longest(self, stream: TokenStream) -> tuple[Ints, Ints]:
        """For each token, the longest entry that starts there (or -1), and its size in tokens."""
        words = stream.lower
        spaced = np.append(stream.gather(lambda piece: piece.spaced), False)
        closed = np.append(stream.opens_text, True)
        entries = self._look_up(words.labels)[words.ids]
        lengths = np.ones(len(words), np.int32)
        # The runs of `length` tokens that may yet grow into an entry, each distinct one spelt once.
        starts: Ints = np.arange(len(words))
        runs, spellings, length = words.ids, words.labels, 1
        while len(starts):
            grows = np.array([self._grows(spelling) for spelling in spellings])  # (runs, 2)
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
        return np.array([self.numbers.get(spelling, -1) for spelling in spellings], np.int32)

    def _grows(self, spelling: str) -> tuple[bool, bool]:
        """Whether a longer entry starts so at all, and whether one goes on with a space."""
        entries, last = self.entries, len(self.entries)
        after = bisect_right(entries, spelling)
        if after == last or not entries[after].startswith(spelling):
            return False, False
        after = bisect_left(entries, spelling + " ", after)
        return True, after < last and entries[after].startswith(spelling + " ")
