"""The reference: other authors' texts, and the lengths of slices and trials that they can fill."""

from collections.abc import Collection, Sequence
from functools import cached_property
from statistics import median

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint.text.corpus import Corpus
from quillprint.verification.lengths import SLICE_LENGTHS, Lengths, round_down

# Joined from more texts than this, a slice no longer stands for a work.
_PIECES = 4


@stored("reference")
@attrs.frozen(eq=False, repr=False)
class Reference(Corpus):
    """A corpus of other authors' texts, against which a case is judged."""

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
        authors = zip(self.author_words, self.works_by_author, strict=True)
        totals = [total for total, places in authors if len(places) > 1]
        return median(totals) if len(totals) > 1 else 0


def left_out_warning(which: str, named: Sequence[str]) -> list[str]:
    """Return one warning about all the texts that were left out for one cause, or none."""
    return [
        f"Texts {which} were left out of the reference: {len(named)}, such as {first}."
        for first in named[:1]
    ]
