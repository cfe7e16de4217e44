"""Cutting text into tokens with a table of character classes."""

import unicodedata

import numpy as np

from quillprint.arrays import Bools, Ints, code_points, look_up
from quillprint.text.typography import RADICALS

# The classes from LETTER on make up words. ALONE is a letter of a script without spaces.
UNKNOWN, SPACE, PUNCTUATION, RUN, ALONE, LETTER, DIGIT, MARK, INVISIBLE = range(9)

UNSPACED_SCRIPTS = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "HALFWIDTH KATAKANA",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
    "TIBETAN",
)
# "..." and "--" are each one mark, typed with what the keyboard has.
_RUNS = ".-—…"
_SOFT_HYPHEN = 0xAD
# The Hangul fillers are letters to Unicode, and spaces to the eye.
_BLANK_LETTERS = "\u3164\uffa0"
# Texts that are scanned together are joined by this, which is never part of a token.
BETWEEN_TEXTS = "\0"

# Filled as characters are met. An entry has one possible value, so threads may share it.
_CLASSES = np.zeros(0x110000, np.uint8)


def character_classes(codes: Ints) -> Ints:
    """Return the class of each code point, such as LETTER or SPACE."""
    classes = look_up(_CLASSES, codes)
    if not classes.all():
        for code in np.flatnonzero(np.bincount(codes[classes == UNKNOWN])).tolist():
            _CLASSES[code] = _classify(chr(code))
        classes = look_up(_CLASSES, codes)
    return classes


def is_unspaced_letter(codes: Ints) -> Bools:
    """Mark the code points that are letters of a script that is written without spaces."""
    unspaced: Bools = character_classes(codes) == ALONE
    return unspaced


def _classify(character: str) -> int:
    character = RADICALS.get(character, character)
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cs") or character in _BLANK_LETTERS:
        return SPACE
    if category == "Cf":
        return INVISIBLE
    if category[0] == "M":
        return MARK
    if category[0] == "L":
        return ALONE if unicodedata.name(character, "").startswith(UNSPACED_SCRIPTS) else LETTER
    if category[0] == "N":
        return DIGIT
    return RUN if character in _RUNS else PUNCTUATION


def scan(codes: Ints, joiners: str) -> tuple[Ints, Ints]:
    """Return the start and end of each token.

    A token is a word or a number, one letter of a script without spaces, or a punctuation mark.
    A joiner between two letters, and a point or a comma between two digits, is part of the word.
    """
    classes = np.full(len(codes) + 2, SPACE, np.uint8)
    inner = classes[1:-1]
    inner[:] = character_classes(codes)
    attached = _attach_marks(classes)

    marks = np.flatnonzero((inner == PUNCTUATION) | (inner == RUN))
    before, after, mark = classes[marks], classes[marks + 2], codes[marks]
    joins = (before == LETTER) & (after == LETTER) & np.isin(mark, code_points(joiners))
    joins |= (before == DIGIT) & (after == DIGIT) & ((mark == ord(".")) | (mark == ord(",")))
    inner[marks[joins]] = LETTER

    in_word = classes >= LETTER
    continues: Bools = in_word[1:] & in_word[:-1]  # (characters + 1,): as the one before it
    repeats = marks[(inner[marks] == RUN) & (before == RUN) & (codes[marks - 1] == mark)]
    continues[repeats] = True
    continues[attached] = True
    visible = classes != SPACE
    starts, ends = np.flatnonzero(visible[1:] > continues), np.flatnonzero(visible[:-1] > continues)
    hyphens = "-" in joiners and ((mark == ord("-")) & (before == LETTER) & (after == SPACE)).any()
    if hyphens or (codes[attached] == _SOFT_HYPHEN).any():
        return _mend_broken_words(codes, classes, starts, ends, joiners)
    return starts, ends


def line_wraps(codes: Ints, starts: Ints, ends: Ints) -> Ints:
    """Find the tokens that are separated from the next one by exactly one line end."""
    following = np.searchsorted(starts, np.flatnonzero(codes == ord("\n")))
    tokens, line_ends = np.unique(following, return_counts=True)
    tokens = tokens[(line_ends == 1) & (tokens > 0) & (tokens < len(starts))]
    between_texts = np.searchsorted(starts, np.flatnonzero(codes == ord(BETWEEN_TEXTS)))
    wraps: Ints = tokens[~np.isin(tokens, between_texts)] - 1
    return wraps


def _mend_broken_words(
    codes: Ints, classes: Ints, starts: Ints, ends: Ints, joiners: str
) -> tuple[Ints, Ints]:
    """Join a word that a line end parts after a soft hyphen, or after a hyphen that joins."""
    wraps = line_wraps(codes, starts, ends)
    wraps = wraps[classes[starts[wraps + 1] + 1] == LETTER]
    last = codes[ends[wraps] - 1]
    soft = wraps[(last == _SOFT_HYPHEN) & (classes[ends[wraps]] == LETTER)]
    hard = wraps[(last == ord("-")) & (classes[ends[wraps] - 1] == LETTER) & ("-" in joiners)]
    joined = np.concatenate([soft, hard - 1, hard])  # each to the token after it
    return np.delete(starts, joined + 1), np.delete(ends, joined)


def _attach_marks(classes: Ints) -> Ints:
    """Give combining marks and invisible characters the class of what they follow.

    Returns the positions of those that thereby continue a token.
    """
    marks = np.flatnonzero(classes >= MARK)
    first_of_run = np.diff(marks, prepend=-1) > 1
    carriers = np.maximum.accumulate(np.where(first_of_run, marks, 0)) - 1
    classes[marks] = classes[carriers]
    attached: Ints = marks[classes[marks] != SPACE] - 1
    return attached
