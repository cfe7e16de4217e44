"""Cutting text into tokens with a table of character classes, and numbering their spellings."""

import unicodedata

import numpy as np

from quillprint.arrays import Bools, Ints, factorize

# The classes from LETTER on make up words. ALONE is a letter of a script without spaces.
UNKNOWN, SPACE, PUNCTUATION, RUN, ALONE, LETTER, DIGIT, MARK, INVISIBLE = range(9)

_UNSPACED_SCRIPTS = (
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

# Filled as characters are met. An entry has one possible value, so threads may share it.
_CLASSES = np.zeros(0x110000, np.uint8)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def character_classes(codes: Ints) -> Ints:
    classes = _CLASSES.take(codes)
    if not classes.all():
        for code in np.flatnonzero(np.bincount(codes[classes == UNKNOWN])).tolist():
            _CLASSES[code] = _classify(chr(code))
        classes = _CLASSES.take(codes)
    return classes


def _classify(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cs"):
        return SPACE
    if category == "Cf":
        return INVISIBLE
    if category[0] == "M":
        return MARK
    if category[0] == "L":
        return ALONE if unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS) else LETTER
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
    return np.flatnonzero(visible[1:] > continues), np.flatnonzero(visible[:-1] > continues)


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


def number_spellings(text: str, codes: Ints, starts: Ints, ends: Ints) -> tuple[Ints, list[str]]:
    """Give tokens that are spelt alike one number; return the numbers and the spellings."""
    packed = _narrow(codes)
    per_key = 8 // packed.itemsize
    padded = np.concatenate([packed, np.zeros(2 * per_key, packed.dtype)])
    # Eight bytes from every character on, so that one look-up reads a short token whole.
    windows = np.ndarray((len(codes) + per_key,), "<u8", padded.data, 0, (packed.itemsize,))
    masks = np.array([(1 << 8 * packed.itemsize * n) - 1 for n in range(per_key + 1)], np.uint64)
    lengths = ends - starts
    head = windows[starts] & masks.take(lengths, mode="clip")
    numbers, examples = factorize(head)

    # Longer tokens are numbered again, by their head's number and their tail.
    long = np.flatnonzero(lengths > per_key)
    if len(long):
        tail = windows[starts[long] + per_key] & masks.take(lengths[long] - per_key, mode="clip")
        heads = numbers[long].astype(np.int64)
        longest = np.flatnonzero(lengths[long] > 2 * per_key)
        seen: dict[str, int] = {}
        spans = zip(starts[long[longest]].tolist(), ends[long[longest]].tolist(), strict=True)
        heads[longest] = [-1 - seen.setdefault(text[a:b], len(seen)) for a, b in spans]
        numbers[long] = factorize(heads, tail)[0] + len(examples)
        last = np.full(int(numbers.max()) + 1, -1)
        last[numbers] = np.arange(len(numbers))
        examples = last[last >= 0]
        numbers = (np.cumsum(last >= 0, dtype=np.int32) - 1).take(numbers)
    spans = zip(starts[examples].tolist(), ends[examples].tolist(), strict=True)
    return numbers, [text[a:b] for a, b in spans]


def _narrow(codes: Ints) -> Ints:
    """Recode characters in as few bytes as tell them apart; only U+0000 becomes zero."""
    highest = int(codes.max(initial=0))
    if highest < 2**8:
        return codes.astype(np.uint8)
    present = np.zeros(highest + 1, bool)
    present[codes] = True
    present[0] = True
    alphabet = np.flatnonzero(present)
    table = np.zeros(highest + 1, np.min_scalar_type(len(alphabet) - 1))
    table[alphabet] = np.arange(len(alphabet))
    return table.take(codes)
