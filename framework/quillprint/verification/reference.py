"""The reference: other authors' texts, who wrote which, and equal slices of them."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from statistics import median
from typing import overload

import attrs
import numpy as np

from quillprint.annotation import Annotation, Syntax
from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.storage import stored
from quillprint.symbols import Symbols
from quillprint.text.slicing import pack, stretches, windows
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens
from quillprint.verification.lengths import SLICE_RUNGS, Lengths, rung

# Fewer slices of each of more authors would not show how an author varies.
_FEWEST_SLICES_AN_AUTHOR = 4
# No author has more than this many times the slices of the median one.
_LARGEST_SHARE = 4
# Joined from more texts than this, a slice no longer stands for a work.
_PIECES = 4


@attrs.frozen(eq=False)
class Slices:
    """Ranges of one length, author after author and work after work."""

    texts: list[Tokens]
    authors: Ints
    # Works too short for a slice are joined, and count as one.
    works: Ints


@stored("kept annotation")
@attrs.frozen(eq=False)
class _Kept:
    """An annotation as plain arrays and lists."""

    arrays: tuple[Ints, ...]
    columns: tuple[tuple[Ints, Sequence[str]], ...]

    @classmethod
    def of(cls, given: Annotation | None) -> "_Kept | None":
        if given is None:
            return None
        syntax = given.syntax
        columns = given.lemmas, syntax.relations, syntax.classes, syntax.morphology
        arrays = given.starts, given.ends, given.sentences, syntax.heads
        return cls(arrays, tuple((column.ids, column.labels) for column in columns))

    def annotation(self) -> Annotation:
        starts, ends, sentences, heads = self.arrays
        lemmas, *rest = (Symbols(*column) for column in self.columns)
        return Annotation(starts, ends, sentences, lemmas, Syntax(heads, *rest))


@stored("reference")
@attrs.frozen(eq=False, repr=False)
class Reference(Sequence[Tokens]):
    """Tokens that a fitted folder can hold: it keeps the texts, and tokenizes them if asked."""

    tokenizer: Tokenizer | None
    ids: tuple[str, ...]
    texts: tuple[str, ...]
    authors: tuple[str | None, ...]
    word_counts: tuple[int, ...]
    annotations: tuple[_Kept | None, ...]
    _tokens: dict[None, Sequence[Tokens]] = attrs.field(factory=dict, init=False)

    @classmethod
    def of(cls, texts: Sequence[Tokens]) -> "Reference":
        """From texts that were tokenized together."""
        if isinstance(texts, Reference):
            return texts
        whole = all(text.whole is text for text in texts)
        reference = cls(
            texts[0].lexicon.tokenizer if texts else None,
            tuple(text.document.id for text in texts),
            tuple(text.document.text if whole else text.text for text in texts),
            tuple(text.document.author for text in texts),
            tuple(text.word_count for text in texts),
            tuple(_Kept.of(text.document.annotation) if whole else None for text in texts),
        )
        reference._tokens[None] = texts
        return reference

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, where: int) -> Tokens: ...
    @overload
    def __getitem__(self, where: slice) -> Sequence[Tokens]: ...
    def __getitem__(self, where: int | slice) -> Tokens | Sequence[Tokens]:
        if None not in self._tokens:
            assert self.tokenizer
            parts = zip(self.ids, self.texts, self.authors, self.annotations, strict=True)
            documents = [
                Document(name, text, author, annotation=kept.annotation() if kept else None)
                for name, text, author, kept in parts
            ]
            self._tokens.setdefault(None, self.tokenizer.tokenize(documents))
        return self._tokens[None][where]

    def without(self, places: Collection[int]) -> "Reference":
        return Reference.of([text for place, text in enumerate(self) if place not in places])

    @cached_property
    def oeuvres(self) -> list[list[int]]:
        """Each author's places. A text whose author is not named has an author of its own."""
        places: dict[str | int, list[int]] = {}
        for place, author in enumerate(self.authors):
            places.setdefault(place if author is None else author, []).append(place)
        return list(places.values())

    @cached_property
    def author_words(self) -> list[int]:
        return [sum(self.word_counts[place] for place in places) for places in self.oeuvres]

    def slice_words(self, words: int) -> int:
        """The length of slice for a text of that many words: most authors must fill two."""
        return rung(min(words, median(self.author_words or [0]) / 2), SLICE_RUNGS)

    def is_piecemeal(self, words: int) -> bool:
        """Whether its slices for a text of that many words are mostly joined from many texts.

        Two such slices are samples of the same subjects, and more alike than two works are.
        """
        short = self.slice_words(words) / _PIECES
        return 2 * sum(count for count in self.word_counts if count < short) > sum(self.word_counts)

    def trial_lengths(self, case: Lengths) -> Lengths:
        """The rungs nearest under a case's lengths that the reference's authors can fill."""
        several = [total for total, places in self._by_author() if len(places) > 1]
        questioned = known = median(self.author_words or [0])
        if len(several) > 1:
            questioned = rung(min(case.questioned, median(several) / 2))
            known = median(several) - questioned
        least = self.slice_words(case.shorter)
        return Lengths(
            rung(max(min(case.questioned, questioned), least)),
            rung(max(min(case.known, known), least)),
        )

    def slices(self, words: int, most: int) -> Slices:
        """About `most` slices at most, shared evenly among the authors and among their works."""
        able = [places for total, places in self._by_author() if total >= words]
        able.sort(key=lambda places: len(places) < 2)
        packed = [
            pack([self[place] for place in places], words)
            for places in able[: max(most // _FEWEST_SLICES_AN_AUTHOR, 2)]
        ]
        sizes = [[round(work.word_count / words) for work in works] for works in packed]
        totals = list(map(sum, sizes))
        largest = int(_LARGEST_SHARE * median(totals or [0]))
        texts: list[Tokens] = []
        owners: list[tuple[int, int]] = []
        for author, quota in enumerate(_share_out([min(t, largest) for t in totals], most)):
            counts = _share_out(sizes[author], quota)
            for work, count in zip(packed[author], counts, strict=True):
                # From the middle, where there is no title or table of contents.
                if (first := (work.word_count - count * words) // 2) >= 0:
                    texts += stretches(work, range(first, first + count * words, words), words)
                else:
                    texts += windows(work, words, count)
                owners += [(author, len(owners))] * count
        authors, works = np.array(owners, np.intp).reshape(-1, 2).T
        return Slices(texts, authors, np.unique(works, return_inverse=True)[1])

    def _by_author(self) -> Iterator[tuple[int, list[int]]]:
        return zip(self.author_words, self.oeuvres, strict=True)


def _share_out(wanted: Sequence[int], total: int) -> list[int]:
    """Equal shares, but none above what is wanted."""
    shares = [0] * len(wanted)
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        shares[place] = min(wanted[place], total // (len(wanted) - done))
        total -= shares[place]
    return shares
