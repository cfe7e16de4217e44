"""The reference: other authors' texts, who wrote which, and equal slices of them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import median

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.storage import stored
from quillprint.text.corpus import Corpus
from quillprint.text.slicing import pack, stretches, windows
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
    """Slices of equal length, ordered by author and then by work."""

    texts: list[Tokens]
    authors: Ints
    # Works too short for a slice are joined, and count as one.
    works: Ints


@stored("reference")
@attrs.frozen(eq=False, repr=False)
class Reference(Corpus):
    """A corpus of other authors' texts, which can be cut to the lengths of a case."""

    @cached_property
    def oeuvres(self) -> list[list[int]]:
        """The positions of each author's texts."""
        return list(self.by_author.values())

    @cached_property
    def author_words(self) -> list[int]:
        return [sum(self.word_counts[place] for place in places) for places in self.oeuvres]

    def slice_words(self, words: int) -> int:
        """Choose the slice length for a text of that many words. Most authors must fill two."""
        return rung(min(words, median(self.author_words or [0]) / 2), SLICE_RUNGS)

    def is_piecemeal(self, words: int) -> bool:
        """Whether its slices for a text of that many words are mostly joined from many texts.

        Two such slices are samples of the same subjects, and more alike than two works are.
        """
        short = self.slice_words(words) / _PIECES
        return 2 * sum(count for count in self.word_counts if count < short) > sum(self.word_counts)

    def trial_lengths(self, case: Lengths) -> Lengths:
        """Round a case's lengths down to lengths that the reference's authors can fill."""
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


def left_out_warning(which: str, named: Sequence[str]) -> list[str]:
    """One warning for all the texts that were left out for one cause, if there are any."""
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
