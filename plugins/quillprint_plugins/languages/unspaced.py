"""Joining single letters into words, in scripts that are written without spaces."""

import numpy as np

from quillprint.arrays import Bools, Ints, ranges
from quillprint.text.tokenizer import line_wraps


def letter_runs(codes: Ints, starts: Ints, ends: Ints, letters: Bools, sizes: Ints) -> str:
    """Return the text for a word segmenter: each run of letters, unwrapped, and then a space.

    `letters` marks the tokens that are such letters, and `sizes` says how many characters of each
    of them to take.
    """
    adjacent = starts[1:] == ends[:-1]
    adjacent[line_wraps(codes, starts, ends)] = True
    ends_run = ~np.append(adjacent & letters[1:], False)[letters]
    runs = codes.take(ranges(starts[letters], sizes + ends_run), mode="clip")
    runs[np.cumsum(sizes + ends_run)[ends_run] - 1] = ord(" ")
    return runs.tobytes().decode("utf-32-le")


def join_letters(starts: Ints, ends: Ints, letters: Bools, begins_word: Bools) -> tuple[Ints, Ints]:
    """Return the spans after joining each letter that begins no word to the token before it."""
    opens = np.ones(len(starts) + 1, bool)
    opens[:-1][letters] = begins_word
    return starts[opens[:-1]], ends[opens[1:]]
