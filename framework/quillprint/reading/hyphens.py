"""Dehyphenation: telling a typesetter's hyphens at line ends from the author's own."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from quillprint.documents.normal_forms import unicode_normalize

# Stands for a hyphen and the line end after it, as it does in PDFium's text.
LINE_END_HYPHEN = "\ufffe"

_SOFT_HYPHEN = "\xad"
# PDFium does not mark the hyphen at the end of a page, nor any but the ASCII and soft ones.
_UNMARKED = re.compile(r"[-\u2010\xad](?<=[^\W\d_].)\n(?=-?[^\W\d_])")
_AFTER_LETTER = r"(?<=[^\W\d_].|[\u0300-\u036f].)"
_LINE_END = r"[ \t]*\r?\n[ \t]*(?=[^\W\d_])"
_TYPED = re.compile(f"-{_AFTER_LETTER}({_LINE_END})")
# OCR programs write this sign for a hyphen that they know to be the typesetter's.
_OPTIONAL = re.compile(f"¬{_AFTER_LETTER}(?={_LINE_END})")
_WORD = re.compile(f"\\w+(?:[-{LINE_END_HYPHEN}]+\\w+)*")
# Compounds alone end under one line in a hundred; hyphenation, one in twenty or more.
_HYPHENATED_SHARE = 0.025
# If a smaller share of the lines end in a hyphen, the text is left as it is, to save time.
_NEGLIGIBLE_SHARE = 0.01
# Wrapping breaks no more than this share of a text's compounds, and this many more by chance.
_WRAPPED_SHARE, _BY_CHANCE = 0.25, 2
_MIN_PART = 3  # shorter syllables are often words by chance: "in-deed", "a-way"


def soften_hyphens(text: str, compounds: Sequence[str] = ()) -> str:
    """Make each hyphen that only parts a word over two lines a soft one. Offsets stay.

    `compounds` are the lower-case words that the language is known to write with a hyphen.
    """
    if "¬" in text:
        text = _OPTIONAL.sub(_SOFT_HYPHEN, text)
    parts = _TYPED.split(text.replace("\u2010", "-"))
    pieces, line_ends = parts[::2], parts[1::2]
    if not line_ends or len(line_ends) < _NEGLIGIBLE_SHARE * text.count("\n"):
        return text
    composed = [unicode_normalize("NFC", piece) for piece in pieces]
    within_lines = sum(piece.count("-") - 2 * piece.count("--") for piece in pieces)
    own = _are_own(composed, _BY_CHANCE + _WRAPPED_SHARE * within_lines, compounds)
    return pieces[0] + "".join(
        ("-" if keep else _SOFT_HYPHEN) + line_end + piece
        for keep, line_end, piece in zip(own, line_ends, pieces[1:], strict=True)
    )


def rejoin_words(text: str, lines: int) -> str:
    """Join each word that a printed line broke, and keep the hyphen where it is the word's own."""
    text = _UNMARKED.sub(LINE_END_HYPHEN, text)
    # Czech and Polish repeat a word's own hyphen on the next line.
    text = text.replace(f"{LINE_END_HYPHEN}-", "-").replace(f"-{LINE_END_HYPHEN}", "--")
    pieces = text.split(LINE_END_HYPHEN)
    if len(pieces) == 1:
        return text
    own = _are_own(pieces, _HYPHENATED_SHARE * lines)
    return pieces[0] + "".join(
        "-" * keep + piece for keep, piece in zip(own, pieces[1:], strict=True)
    )


def _are_own(pieces: Sequence[str], most_compounds: float, known: Sequence[str] = ()) -> list[bool]:
    """Decide for the hyphen between each two pieces of a text whether it belongs to the word.

    A text that breaks more distinct words than `most_compounds` is taken to be hyphenated.
    """
    found = set(_WORD.findall(LINE_END_HYPHEN.join(pieces).lower()))
    whole = {word for word in found if LINE_END_HYPHEN not in word} | set(known)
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
    hyphenates = votes[False] > votes[True] or len(set(halves)) > most_compounds

    def looks_compound(left: str, right: str) -> bool:
        if not (left.isalpha() and right.isalpha()) or (left[-1].islower() and right[0].isupper()):
            return True
        return all(len(part) >= _MIN_PART and part.lower() in words for part in (left, right))

    return [
        (not hyphenates or looks_compound(left, right)) if seen is None else seen
        for (left, right), seen in zip(halves, evidence, strict=True)
    ]


def _first_part(text: str) -> str:
    match = re.match(r"\w*", text)
    return match[0] if match else ""


def _last_part(text: str) -> str:
    return _first_part(text[:-65:-1])[::-1]
