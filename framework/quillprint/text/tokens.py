"""The tokens of a document as arrays. A chunk, a paragraph or a sentence is a range of them."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import attrs
import numpy as np

from quillprint.annotation import NOT_GIVEN
from quillprint.annotation import Annotation as Annotation
from quillprint.annotation import Syntax as Syntax
from quillprint.arrays import Bools, Ints, ranges
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.symbols import Symbols as Symbols
from quillprint.symbols import shared_labels as shared_labels
from quillprint.text.lexicon import Lexicon as Lexicon

T = TypeVar("T")

# Characters are spelt out this many tokens at a time, to keep the index arrays small.
_BLOCK = 2**16
# An em quad stands for a cut between two sentences, which may have taken the full stop. The bound
# is kept in the text, since a fitted folder stores only that.
_SENTENCE_SPACE = "\u2001"
_BLANK_LINE = "\n\n"


@attrs.frozen(eq=False, repr=False)
class Tokens:
    """Words, numbers and punctuation marks, in order. Each array has one entry for each token."""

    document: Document
    lexicon: Lexicon
    ids: Ints  # each token's type in `lexicon`
    starts: Ints  # in code points of `document.text`
    ends: Ints
    # What a file or `Tokenizer.analyze` says of the tokens. Only a whole document has it.
    annotation: Annotation | None = None
    # For a part of a document: the whole, and which of its tokens these are.
    _part_of: "tuple[Tokens, range | Ints] | None" = None
    _memo: dict[Hashable, Any] = attrs.field(factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Tokens of {self.document.id!r}: {len(self)}>"

    def __getitem__(self, where: slice | Ints | Bools) -> "Tokens":
        """Return a slice, which shares these arrays, or the tokens that an index array selects."""
        picked = self._part_of[1] if self._part_of else range(len(self))
        picked = picked[where] if isinstance(where, slice) else self.positions[where]
        arrays = self.ids[where], self.starts[where], self.ends[where]
        return Tokens(self.document, self.lexicon, *arrays, part_of=(self.whole, picked))

    @property
    def whole(self) -> "Tokens":
        """All the tokens of the document."""
        return self._part_of[0] if self._part_of else self

    @property
    def positions(self) -> Ints:
        """Where these tokens stand in `whole`."""
        picked = self._part_of[1] if self._part_of else range(len(self))
        if isinstance(picked, range):
            return np.arange(picked.start, picked.stop, picked.step)
        return picked

    @property
    def text(self) -> str:
        """The text of these tokens.

        White space stands for each passage that was cut or is not the author's. It still parts
        the paragraphs or the sentences on its two sides.
        """
        return self.excerpt()[0]

    def excerpt(self) -> tuple[str, Ints]:
        """Return `text`, and the offset at which each token starts in it."""
        if not len(self):
            return "", self.starts
        text, gaps = self.document.text, self._gaps()
        parts, offsets, size = [], [], 0
        for first, end in pairwise([0, *sorted(gaps), len(self)]):
            start = int(self.starts[first])
            if first:
                parts.append(gaps[first])
                size += len(parts[-1])
            parts.append(text[start : self.ends[end - 1]])
            offsets.append(self.starts[first:end] + (size - start))
            size += len(parts[-1])
        return "".join(parts), np.concatenate(offsets)

    def memo(self, key: Hashable, work: Callable[["Tokens"], T]) -> T:
        """Compute `work(whole)` once for a key, however many parts of the document ask for it."""
        whole = self.whole
        if key not in whole._memo:
            whole._memo.setdefault(key, work(whole))
        found: T = whole._memo[key]
        return found

    def layer(self, name: str) -> Symbols:
        """Return each token's "form" (cased), "lower", "lemma" or "class"."""
        if name in ("lemma", "class") and self.whole.annotation:
            return self.memo(("layer", name), lambda whole: whole._given(name))[self._picked]
        types = self.lexicon.layer(name)
        return Symbols(types.ids.take(self.ids), types.labels)

    @property
    def is_word(self) -> Bools:
        """Whether each token has a letter in it."""
        return self.lexicon.is_word.take(self.ids)

    @cached_property
    def word_count(self) -> int:
        """The number of words, without numbers and punctuation."""
        return int(np.count_nonzero(self.is_word))

    def words(self, layer: str = "lower") -> Symbols:
        """Return a layer without the numbers and the punctuation."""
        if self.whole.annotation:
            return self.layer(layer)[self.is_word]
        types = self.lexicon.layer(layer)
        return Symbols(types.ids.take(self.ids.compress(self.is_word)), types.labels)

    @property
    def syntax(self) -> Syntax:
        """Each token's head, relation, class and morphology. The document is parsed once."""
        if (given := self.whole.annotation) and self._has(given.syntax.relations, "DEPREL"):
            return given.syntax[self._picked]
        parsed: Syntax = self.memo("syntax", self.lexicon.tokenizer.parse)
        return parsed[self._picked]

    @property
    def spaced(self) -> Bools:
        """Whether white space comes before a token, where the script writes spaces at all."""
        spaced = np.zeros(len(self), bool)
        np.greater(self.starts[1:], self.ends[:-1], out=spaced[1:])
        # A line may be wrapped after the hyphen of "well-known", or before a dash--like this one.
        dashes = np.flatnonzero(self.ids[1:-1] == self.lexicon.dash) + 1
        spaced[dashes[~spaced[dashes + 1] & self.lexicon.is_word[self.ids[dashes - 1]]]] = False
        spaced[dashes[~spaced[dashes]] + 1] = False
        if (spaceless := self.lexicon.spaceless) is not None:
            unspaced = spaceless.take(self.ids)
            spaced[1:] &= ~(unspaced[1:] | unspaced[:-1])
        return spaced

    def characters(self, layer: str = "form") -> Symbols:
        """Return the characters, with typography normalized and white space as single spaces."""
        if ("characters", layer) not in self._memo:
            self._memo["characters", layer] = self._spelt_out(layer)
        found: Symbols = self._memo["characters", layer]
        return found

    @property
    def sentences(self) -> Ints:
        """The sentence boundaries: sentence i is `tokens[bounds[i] : bounds[i + 1]]`."""
        if (given := self.whole.annotation) and len(given.sentences):
            return self._within(given.sentences)
        return self._within(self.memo("sentences", Tokens._found_sentences))

    @property
    def paragraphs(self) -> Ints:
        """The paragraph boundaries, in the same form as `sentences`."""
        return self._within(self.memo("paragraphs", self.lexicon.tokenizer.paragraphs))

    def within(self, spans: Iterable[tuple[int, int]]) -> Bools:
        """Mark the tokens that start in any of these (start, end) ranges of `document.text`."""
        inside = np.zeros(len(self), bool)
        for span in spans:
            inside[slice(*self.starts.searchsorted(span))] = True
        return inside

    def split(self, bounds: Ints) -> list["Tokens"]:
        """Return the ranges between consecutive bounds, such as `sentences`."""
        return [self[start:end] for start, end in pairwise(bounds.tolist())]

    def chunks(self, words: int) -> list["Tokens"]:
        """Cut the text into consecutive chunks of exactly `words` words, and drop the remainder."""
        bounds = np.append(np.flatnonzero(self.is_word), len(self))[::words]
        bounds[0] = 0
        return self.split(bounds)

    @property
    def _picked(self) -> slice | Ints:
        return self.positions if self._part_of else slice(None)

    def _found_sentences(self) -> Ints:
        bounds, text = self.lexicon.tokenizer.sentences(self), self.document.text
        marks = [mark.start() for mark in re.finditer(_SENTENCE_SPACE, text)]
        return np.union1d(bounds, self.starts.searchsorted(marks)) if marks else bounds

    def _gaps(self) -> dict[int, str]:
        """Return the white space to put before each token that follows omitted text."""
        gaps = {}
        if self._part_of:
            places = self.positions
            for first in (np.flatnonzero(np.diff(places) != 1) + 1).tolist():
                gaps[first] = self.whole._space_between(places[first - 1], places[first])
        if resumed := [start for start, _ in self.document.own_ranges[1:]]:
            stretches = np.searchsorted(resumed, self.starts, "right")
            gaps |= dict.fromkeys((np.flatnonzero(np.diff(stretches)) + 1).tolist(), _BLANK_LINE)
        return gaps

    def _space_between(self, last: int, first: int) -> str:
        """Return what stands for a cut between two tokens of a whole document."""
        own = self.document.text[self.ends[first - 1] : self.starts[first]]
        paragraphs = self.paragraphs
        before, after = paragraphs.searchsorted([last, first], "right")
        if before != after:
            # Blank lines among single line ends would pass for the only ends of paragraphs.
            are_whole = (paragraphs[before], paragraphs[after - 1]) == (last + 1, first)
            return own if are_whole and own.isspace() else _BLANK_LINE
        before, after = self.sentences.searchsorted([last, first], "right")
        if before != after:
            return _SENTENCE_SPACE
        return own[-1] if own[-1:].isspace() else " "

    def _spelt_out(self, layer: str) -> Symbols:
        spelling, joined = self.lexicon.spelling(layer), ~self.spaced
        parts = [spelling.characters.ids[:0]]
        for first in range(0, len(self), _BLOCK):
            ids, skip = self.ids[first : first + _BLOCK], joined[first : first + _BLOCK]
            positions = ranges(spelling.starts.take(ids) + skip, spelling.lengths.take(ids) - skip)
            parts.append(spelling.characters.ids.take(positions))
        return Symbols(np.concatenate(parts), spelling.characters.labels)

    def _given(self, layer: str) -> Symbols:
        """Return the annotation's lemmas or classes, filling gaps with those of the type."""
        assert self.annotation is not None
        column = self.annotation.lemmas if layer == "lemma" else self.annotation.syntax.classes
        self._has(column, "LEMMA" if layer == "lemma" else "UPOS")
        tokenizer, labels, ids = self.lexicon.tokenizer, list(column.labels), column.ids
        if layer == "lemma":
            lines = tokenizer.fold(tokenizer.normalize("\n".join(labels)))
            labels = lines.split("\n")[: len(labels)]
        if NOT_GIVEN in labels and not tokenizer.annotated:
            types, missing = self.lexicon.layer(layer), ids == labels.index(NOT_GIVEN)
            used, places = np.unique(types.ids[self.ids[missing]], return_inverse=True)
            ids = ids.copy()
            ids[missing] = len(labels) + places
            labels += map(types.labels.__getitem__, used.tolist())
        return Symbols.of(labels)[ids]

    def _has(self, column: Symbols, name: str) -> bool:
        """Whether a column of the annotation has values. A CoNLL-U file's must have them."""
        is_empty = list(column.labels) == [NOT_GIVEN]
        if is_empty and self.lexicon.tokenizer.annotated:
            raise InputError(
                f"{self.document.id}: its column {name} is empty, and is needed.",
                file=self.document.id,
            )
        return not is_empty

    def _within(self, bounds: Ints) -> Ints:
        if self._part_of is None:
            return bounds
        units = np.searchsorted(bounds, self.positions, "right")
        return np.append(np.flatnonzero(np.diff(units, prepend=-1)), len(self))
