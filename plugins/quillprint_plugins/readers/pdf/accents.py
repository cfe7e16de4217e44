"""Putting accents back on their letters, where a PDF draws the two apart, as TeX does."""

import re
import unicodedata

from quillprint_plugins.readers.pdf.runs import TextRun
from quillprint_plugins.readers.pdf.text_layer import TextLayer

_COMBINING = {
    "`": "\u0300",
    "ˋ": "\u0300",
    "´": "\u0301",
    "ˊ": "\u0301",
    "^": "\u0302",
    "ˆ": "\u0302",
    "~": "\u0303",
    "˜": "\u0303",
    "¯": "\u0304",
    "ˉ": "\u0304",
    "˘": "\u0306",
    "˙": "\u0307",
    "¨": "\u0308",
    "˚": "\u030a",
    "˝": "\u030b",
    "ˇ": "\u030c",
    "¸": "\u0327",
    "˛": "\u0328",
}
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}]")
_STROKED = re.compile(" l")  # TeX draws the stroke of an ł with the code of a space
_STROKE = 0.02  # ems from the stroke to its letter
_DOTTED = {"ı": "i", "ȷ": "j"}  # an accent takes the place of the dot
_REACH = 100  # characters; PDFium may put a capital's accent after the rest of the line
_NEAR = 3
_SPACE = 0.12  # ems


def attach_accents(layer: TextLayer, runs: list[TextRun], characters: list[str]) -> None:
    """Move each accent that stands over or under a letter into that letter's character."""
    text = layer.text
    for run in runs if any(accent in text for accent in _COMBINING) else ():
        for match in _STROKED.finditer(text, run.start, run.end):
            index = match.start()
            step = layer.origin(index + 1)[0] - layer.origin(index)[0]
            if layer.is_typed(index) and abs(step) < _STROKE * run.style.size:
                characters[index : index + 2] = "", "ł"
        for match in _ACCENT.finditer(text, run.start, run.end):
            index, size = match.start(), run.style.size
            letter = _letter_at(layer, index, size, _REACH if match.end() == run.end else _NEAR)
            if letter is None or not characters[letter]:
                continue
            accented = _DOTTED.get(characters[letter], characters[letter]) + _COMBINING[match[0]]
            characters[letter], characters[index] = unicodedata.normalize("NFC", accented), ""
            if letter != index + 1 or index == run.start or text[index - 1] == " ":
                _mend_spaces(layer, characters, index, size)
            if abs(letter - index) > 1:
                _mend_spaces(layer, characters, letter - 1, size)


def _letter_at(layer: TextLayer, index: int, size: float, reach: int) -> int | None:
    """Find the nearest letter whose box holds the middle of the accent at `index`."""
    text, middle = layer.text, sum(layer.sides(index)) / 2
    for distance in range(1, reach + 1):
        for other in (index + distance, index - distance):
            if 0 <= other < len(text) and text[other].isalpha() and text[other] not in _COMBINING:
                left, right = layer.sides(other)
                if left < middle < right and (
                    distance == 1 or abs(layer.origin(other)[1] - layer.origin(index)[1]) < size / 2
                ):
                    return other
    return None


def _mend_spaces(layer: TextLayer, characters: list[str], index: int, size: float) -> None:
    """Space the letters around `index` by their own gap, since the accent misled PDFium."""
    start, end = index, index
    while start >= 0 and index - start < _NEAR * 2 and not characters[start].strip():
        start -= 1
    while end < len(characters) and end - index < _NEAR * 2 and not characters[end].strip():
        end += 1
    if 0 <= start < end < len(characters):
        gap = (layer.sides(end)[0] - layer.sides(start)[1]) / (size or 1)
        if gap > -1 / 2:  # or else the second letter starts a new line
            characters[start + 1 : end] = [" " * (gap > _SPACE)] + [""] * (end - start - 2)
