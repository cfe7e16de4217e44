"""Many texts laid end to end, so that a measure takes a few array operations for all of them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from quillprint.arrays import Bools, Floats, Ints
from quillprint.text.tokens import Symbols, Tokens, shared_labels


@attrs.frozen(eq=False)
class TokenStream:
    """The arrays that it gives have one entry for each token of each text, in order."""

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
        opens: Bools = np.diff(self.owners, prepend=-1) > 0
        return opens

    @cached_property
    def opens_sentence(self) -> Bools:
        """A text that starts inside a sentence counts what it has of it as one."""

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
        """The characters in each token."""
        return self.gather(lambda piece: piece.lexicon.lengths.take(piece.ids))

    def gather(self, per_token: Callable[[Tokens], NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate([np.zeros(0, bool), *map(per_token, self.pieces)])

    @cached_property
    def lower(self) -> Symbols:
        return self.layer("lower")

    def layer(self, name: str) -> Symbols:
        layers = [piece.layer(name) for piece in self.pieces]
        labels, tables = shared_labels(layers)
        ids = [table.take(layer.ids) for table, layer in zip(tables, layers, strict=True)]
        return Symbols(np.concatenate([np.zeros(0, np.int32), *ids]), labels)

    def sums(self, values: NDArray[Any], at: Ints | Bools | slice = slice(None)) -> Floats:
        """Add up, for each text, values that belong to the tokens `at`."""
        return np.bincount(self.owners[at], values, len(self.sizes)).astype(np.float64)

    def sentence_counts(self) -> Floats:
        """The sentences in each text, but for those of marks alone, such as a row of stars."""
        spoken = np.flatnonzero(~self.is_punctuation)
        sentences = np.cumsum(self.opens_sentence)[spoken]
        return self.sums(np.diff(sentences, prepend=0) > 0, spoken)
