"""Many texts laid end to end, so that a measure takes a few array operations for all of them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from quillprint.arrays import Bools, Floats, Ints
from quillprint.text.tokens import Symbols, Tokens


@attrs.frozen(eq=False)
class TokenStream:
    """Concatenated texts. Its arrays have one entry for each token of each text, in order."""

    # Neighbouring texts that are parts of one document are held as one piece.
    pieces: Sequence[Tokens]
    sizes: Ints  # (texts,)

    @classmethod
    def of(cls, texts: Sequence[Tokens]) -> "TokenStream":
        pieces = []
        for whole, run in groupby(texts, key=lambda text: text.whole):
            parts = list(run)
            pieces.append(
                parts[0] if len(parts) == 1 else whole[np.concatenate([p.positions for p in parts])]
            )
        return cls(pieces, np.fromiter(map(len, texts), np.intp, len(texts)))

    @cached_property
    def owners(self) -> Ints:
        """The text that each token belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def opens_text(self) -> Bools:
        """Whether each token is the first of its text."""
        opens: Bools = np.diff(self.owners, prepend=-1) > 0
        return opens

    @cached_property
    def opens_sentence(self) -> Bools:
        """Whether each token is the first of a sentence, or of a text that starts inside one."""

        def mark(piece: Tokens) -> Bools:
            opens = np.zeros(len(piece), bool)
            opens[piece.sentences[:-1]] = True
            return opens

        opens: Bools = self.gather(mark) | self.opens_text
        return opens

    @cached_property
    def is_word(self) -> Bools:
        return self.gather(lambda piece: piece.is_word)

    @cached_property
    def is_punctuation(self) -> Bools:
        return self.gather(lambda piece: piece.lexicon.is_punctuation.take(piece.ids))

    @cached_property
    def lengths(self) -> Ints:
        """The number of characters in each token."""
        return self.gather(lambda piece: piece.lexicon.lengths.take(piece.ids))

    def gather(self, per_token: Callable[[Tokens], NDArray[Any]]) -> NDArray[Any]:
        """Apply a function that gives a value for each token to all texts, and join the results."""
        return np.concatenate([np.zeros(0, bool), *map(per_token, self.pieces)])

    @cached_property
    def lower(self) -> Symbols:
        return self.layer("lower")

    def layer(self, name: str) -> Symbols:
        return Symbols.concatenate([piece.layer(name) for piece in self.pieces])

    def sums(self, values: NDArray[Any], at: Ints | Bools | slice = slice(None)) -> Floats:
        """Add up, for each text, values that belong to the tokens `at`."""
        return np.bincount(self.owners[at], values, len(self.sizes)).astype(np.float64)

    def sentence_counts(self) -> Floats:
        """Count each text's sentences, except those of punctuation alone, such as "* * *"."""
        spoken = np.flatnonzero(~self.is_punctuation)
        sentences = np.cumsum(self.opens_sentence)[spoken]
        return self.sums(np.diff(sentences, prepend=0) > 0, spoken)
