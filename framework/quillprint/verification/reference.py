"""The reference: other authors' texts, who wrote which, and equal slices of them."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from statistics import median

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.storage import stored
from quillprint.text.corpus import Corpus
from quillprint.text.slicing import join, packing, stretches, windows
from quillprint.text.tokens import Tokens
from quillprint.verification.lengths import SLICE_LENGTHS, Lengths, round_down

# Fewer slices of each of more authors would not show how an author varies.
_FEWEST_SLICES_AN_AUTHOR = 4
# No author has more than this many times the slices of the median one.
_LARGEST_SHARE = 4
# Joined from more texts than this, a slice no longer stands for a work.
_PIECES = 4


@stored("slice origins")
@attrs.frozen(eq=False)
class SliceOrigins:
    """Where slices of a reference come from. An author's slices are adjacent, as a work's are."""

    authors: Ints  # (slices,), as in `Corpus.author_numbers`
    # Texts too short for a slice are joined, and count as one work.
    works: Ints  # (slices,), numbered from 0
    work_of_text: Ints  # (texts of the reference,); -1 for a text that gave no slice

    def from_texts(self, places: Collection[int]) -> Bools:
        """Mark the slices that may hold words of the reference's texts at these positions."""
        marked = np.zeros(len(self.works) + 1, bool)
        marked[self.work_of_text[list(places)]] = True
        return marked[self.works]


@stored("reference")
@attrs.frozen(eq=False, repr=False)
class Reference(Corpus):
    """A corpus of other authors' texts, which can be cut to the lengths of a case."""

    @cached_property
    def works_by_author(self) -> list[list[int]]:
        """The positions of each author's texts."""
        return list(self.by_author.values())

    @cached_property
    def author_words(self) -> list[int]:
        """The number of words by each author."""
        return [sum(self.word_counts[n] for n in places) for places in self.works_by_author]

    def slice_words(self, words: int) -> int:
        """Choose the slice length for a text of that many words. Most authors must fill two."""
        return round_down(min(words, self._median_words / 2), SLICE_LENGTHS)

    def is_piecemeal(self, words: int) -> bool:
        """Whether most slices for a text of that many words must be joined from short texts.

        Two such slices are samples of the same subjects, and more alike than two works are.
        """
        counts = self._word_counts
        return bool(2 * counts[counts < self.slice_words(words) / _PIECES].sum() > counts.sum())

    def trial_lengths(self, case: Lengths) -> Lengths:
        """Round a case's lengths down to lengths that the reference's authors can fill."""
        questioned = known = self._median_words
        if total := self._median_words_of_several_works:
            questioned = round_down(min(case.questioned, total / 2))
            known = total - questioned
        least = self.slice_words(case.shorter)
        return Lengths(
            round_down(max(min(case.questioned, questioned), least)),
            round_down(max(min(case.known, known), least)),
        )

    def slices(self, words: int, most: int) -> tuple[list[Tokens], SliceOrigins]:
        """Cut about `most` slices at most, shared evenly among authors and among their works."""
        able = [own for total, own in self._by_author() if total >= words]
        able.sort(key=lambda places: len(places) < 2)
        packed = [
            [[own[n] for n in part] for part in packing([self.word_counts[n] for n in own], words)]
            for own in able[: max(most // _FEWEST_SLICES_AN_AUTHOR, 2)]
        ]
        sizes = [
            [round(sum(self.word_counts[n] for n in work) / words) for work in works]
            for works in packed
        ]
        totals = list(map(sum, sizes))
        largest = int(_LARGEST_SHARE * median(totals or [0]))
        quotas = _share_out([min(total, largest) for total in totals], most)
        chosen = [
            (places, count)
            for works, own, quota in zip(packed, sizes, quotas, strict=True)
            for places, count in zip(works, _share_out(own, quota), strict=True)
            if count
        ]
        texts: list[Tokens] = []
        work_of_text = np.full(len(self), -1)
        for number, (places, count) in enumerate(chosen):
            work, work_of_text[places] = join([self[place] for place in places]), number
            # From the middle, where there is no title or table of contents.
            if (first := (work.word_count - count * words) // 2) >= 0:
                texts += stretches(work, range(first, first + count * words, words), words)
            else:
                texts += windows(work, words, count)
        works = np.repeat(np.arange(len(chosen)), [count for _, count in chosen])
        authors = self.author_numbers[[places[0] for places, _ in chosen]]
        return texts, SliceOrigins(authors[works], works, work_of_text)

    def words_left(self, left_out: Collection[int]) -> Floats:
        """Count each author's words, without the texts at these positions."""
        places, totals = list(left_out), np.array(self.author_words, float)
        lost = np.bincount(self.author_numbers[places], self._word_counts[places], len(totals))
        return np.asarray(totals - lost)

    @cached_property
    def _word_counts(self) -> Ints:
        return np.array(self.word_counts, np.int64)

    @cached_property
    def _median_words(self) -> float:
        return median(self.author_words or [0])

    @cached_property
    def _median_words_of_several_works(self) -> float:
        """The median among the authors with several works, or 0 if fewer than two have them."""
        totals = [total for total, places in self._by_author() if len(places) > 1]
        return median(totals) if len(totals) > 1 else 0

    def _by_author(self) -> Iterator[tuple[int, list[int]]]:
        return zip(self.author_words, self.works_by_author, strict=True)


def left_out_warning(which: str, named: Sequence[str]) -> list[str]:
    """Return one warning about all the texts that were left out for one cause, or none."""
    return [
        f"Texts {which} were left out of the reference: {len(named)}, such as {first}."
        for first in named[:1]
    ]


def _share_out(wanted: Sequence[int], total: int) -> list[int]:
    """Divide a total into equal shares, giving nobody more than they want."""
    shares = [0] * len(wanted)
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        shares[place] = min(wanted[place], total // (len(wanted) - done))
        total -= shares[place]
    return shares
