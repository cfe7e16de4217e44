"""The ladder of text lengths. A score means one thing at one length and another at the next."""

from bisect import bisect_right

import attrs

from quillprint.storage import stored

# Most rungs lie a tenth under a round number, so that a text of "1,000 words" reaches its rung
# however its words are counted.
RUNGS = (
    *(10, 22, 45, 65, 90, 140, 225, 320, 450, 650, 900),
    *(1500, 1800, 2700, 4000, 6000, 9000, 13_000, 20_000, 27_000),
)
# No rung is more than this many times the one below it, from 45 words on.
WIDEST_STEP = 1.7
# A text scores nearly as well in slices of half its length, so this ladder can be coarser.
SLICE_RUNGS = (10, 22, 45, 90, 225, 450, 900)


def rung(words: float, ladder: tuple[int, ...] = RUNGS) -> int:
    """Round a number of words down to a length of the ladder, or up to its lowest."""
    return ladder[max(bisect_right(ladder, words) - 1, 0)]


@stored("lengths")
@attrs.frozen
class Lengths:
    """The words on each side of a case."""

    questioned: int
    known: int

    @property
    def shorter(self) -> int:
        return min(self.questioned, self.known)


# What a fitted folder is calibrated for in advance; any other pair is calibrated when it is met.
USUAL = tuple(
    Lengths(words, words * times)
    for words in (100, 250, 500, 1000, 2000, 5000, 10_000)
    for times in (1, 3)
)
