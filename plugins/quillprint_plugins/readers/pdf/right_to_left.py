"""Mending what PDFium turns round too often in text that reads from right to left.

It reverses the letters of a ligature and mirrors brackets. Whether that is right depends on the
program that wrote the file, so each page is judged by its own text.
"""

import re
from itertools import groupby

from quillprint_plugins.readers.pdf.text_layer import TextLayer

_LETTER = "[\u05d0-\u05ea\u0620-\u064a\u066e-\u06d3]"
_LINE = re.compile(f"^.*{_LETTER}.*$", re.MULTILINE)
_ARABIC_WORD = re.compile("[\u0620-\u06d3]{2,}")
# Lam and alef always make one shape. In the other order they never do, except in "Allah".
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644(?!\u0644\u0647)")
_OPENING = re.compile(rf"(?<!\w)[(\[](?={_LETTER})|(?<={_LETTER})[)\]](?!\w)")
_MIRRORED = re.compile(rf"(?<!\w)[)\]](?={_LETTER})|(?<={_LETTER})[(\[](?!\w)")
_BRACKET = re.compile(r"[][()]")
_MIRROR = str.maketrans("()[]", ")(][")


def mend_reversed(layer: TextLayer, characters: list[str]) -> None:
    """Put the letters of ligatures in order, and let brackets open where they should."""
    text = layer.text
    if text.isascii() or not re.search(_LETTER, text):
        return
    pairs = (found.start() for found in _ALEF_LAM.finditer(text))
    if any(layer.origin(index) == layer.origin(index + 1) for index in pairs):
        for word in _ARABIC_WORD.finditer(text):
            for _, shape in groupby(range(*word.span()), layer.origin):
                first, *rest = shape
                if rest and text[first : rest[-1] + 1].isalpha():
                    characters[first : rest[-1] + 1] = characters[first : rest[-1] + 1][::-1]
    if len(_MIRRORED.findall(text)) > len(_OPENING.findall(text)):
        for line in _LINE.finditer(text):
            for bracket in _BRACKET.finditer(text, *line.span()):
                characters[bracket.start()] = characters[bracket.start()].translate(_MIRROR)
