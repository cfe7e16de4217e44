"""The standard text lengths that a case is rounded to, as a score's meaning depends on length."""

from bisect import bisect_right

import attrs

from quillprint.storage import stored

# Most lie a tenth under a round number, so that a text of "1,000 words" reaches its length however
# its words are counted.
TRIAL_LENGTHS = (
    *(10, 22, 45, 65, 90, 140, 225, 320, 450, 650, 900),
    *(1500, 1800, 2700, 4000, 6000, 9000, 13_000, 20_000, 27_000),
)
# No length is more than this many times the one below it, from 45 words on.
WIDEST_STEP = 1.7
# A text scores nearly as well in slices of half its length, so these steps can be wider.
SLICE_LENGTHS = (10, 22, 45, 90, 225, 450, 900)


def round_down(words: float, lengths: tuple[int, ...] = TRIAL_LENGTHS) -> int:
    """Round a number of words down to one of the lengths, or up to the lowest."""
    return lengths[max(bisect_right(lengths, words) - 1, 0)]


@stored("lengths")
@attrs.frozen
class Lengths:
    """The words on each side of a case."""

    questioned: int
    known: int

    @property
    def shorter(self) -> int:
        """The number of words on the shorter side."""
        return min(self.questioned, self.known)


# What a fitted folder is calibrated for in advance; any other pair is calibrated when it is met.
USUAL = tuple(
    Lengths(words, words * times)
    for words in (100, 250, 500, 1000, 2000, 5000, 10_000)
    for times in (1, 3)
)
