"""Telling the typesetter's hyphens at line ends from the author's, by the rest of the text."""

import re
from collections import Counter
from itertools import pairwise

# PDFium puts this in place of a hyphen and the line end after it.
LINE_END_HYPHEN = "\ufffe"

# PDFium does not mark the hyphen at the end of a page, nor any but the ASCII and soft ones.
_UNMARKED = re.compile(r"[-\u2010\xad](?<=[^\W\d_].)\n(?=-?[^\W\d_])")
_WORD = re.compile(f"\\w+(?:[-{LINE_END_HYPHEN}]+\\w+)*")
# Compounds alone end under one line in a hundred; hyphenation, one in twenty or more.
_HYPHENATED_SHARE = 0.025
_MIN_PART = 3  # shorter syllables are often words by chance: "in-deed", "a-way"


def rejoin_words(text: str, lines: int) -> str:
    """Join each word that a line end broke, and keep the hyphen where it is the word's own."""
    text = _UNMARKED.sub(LINE_END_HYPHEN, text)
    # Czech and Polish repeat a word's own hyphen on the next line.
    text = text.replace(f"{LINE_END_HYPHEN}-", "-").replace(f"-{LINE_END_HYPHEN}", "--")
    pieces = text.split(LINE_END_HYPHEN)
    if len(pieces) == 1:
        return text
    whole = {word for word in set(_WORD.findall(text.lower())) if LINE_END_HYPHEN not in word}
    words = {part for word in whole for part in word.split("-")}
    compounds = {pair for word in whole if "-" in word for pair in pairwise(word.split("-"))}
    halves = [(_last_part(a), _first_part(b)) for a, b in pairwise(pieces)]

    def seen_with_hyphen(left: str, right: str) -> bool | None:
        if (left.lower(), right.lower()) in compounds:
            return True
        return False if (left + right).lower() in words else None

    evidence = [seen_with_hyphen(left, right) for left, right in halves]
    votes = Counter(evidence)
    # Word processors do not hyphenate unless asked: then every such hyphen is the author's.
    hyphenates = votes[False] > votes[True] or len(halves) > _HYPHENATED_SHARE * lines

    def looks_compound(left: str, right: str) -> bool:
        if not (left.isalpha() and right.isalpha()) or (left[-1].islower() and right[0].isupper()):
            return True
        return all(len(part) >= _MIN_PART and part.lower() in words for part in (left, right))

    joined = pieces[:1]
    for (left, right), seen, piece in zip(halves, evidence, pieces[1:], strict=True):
        keep = (not hyphenates or looks_compound(left, right)) if seen is None else seen
        joined += "-" * keep, piece
    return "".join(joined)


def _first_part(text: str) -> str:
    match = re.match(r"\w*", text)
    return match[0] if match else ""


def _last_part(text: str) -> str:
    return _first_part(text[:-65:-1])[::-1]
