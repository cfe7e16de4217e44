"""The printed lines of one PDF page, with their places, as PDFium reports them."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from quillprint.text.hyphens import LINE_END_HYPHEN
from quillprint_plugins.readers.page_layout import Line

_LINE = re.compile(f"[^\\s{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
# A note's mark follows its word without a space.
_NUMBER = re.compile(r"[0-9](?<![0-9 ].)[0-9]?[0-9]?(?![0-9])")
_LETTER = re.compile(r"[^\W\d_]")
_RAISED = 0.2  # ems above the baseline; a superscript stands at about a third


def printed_lines(layer: Any) -> Iterator[Line]:
    """The lines of a page's text layer, without the raised numbers that point to notes."""
    text: str = layer.get_text_range(errors="replace")
    if len(text) != layer.count_chars():
        # Places are asked for by PDFium's own index, which here is not that in its text.
        text = "".join(_character(layer, index) for index in range(layer.count_chars()))
    above = None
    for match in _LINE.finditer(text):
        start, words = match.start(), match[0].rstrip()
        end = start + len(words) - 1
        # The ends of a line may be a note's mark or an initial, so a letter within speaks for it.
        letter = _LETTER.search(words, len(words) // 2) or _LETTER.search(words)
        middle = start + (letter.start() if letter else 0)
        size, baseline, direction = _setting(layer, middle)
        first, last = (_box(layer, index, direction, loose=True) for index in (start, end))
        left, right = min(first[0], last[0]), max(first[2], last[2])
        # PDFium may start a new line at a raised character.
        runs_on = above and left > above.right - size and abs(baseline - above.baseline) < size
        for number in reversed(list(_NUMBER.finditer(words, 0 if runs_on else 1))):
            index = start + number.start()
            # Against the character before it, as the lines of a scanned page slope.
            level = above.baseline if above and index == start else _setting(layer, index - 1)[1]
            if _RAISED * size < _box(layer, index, direction)[1] - level < size:
                words = words[: number.start()] + words[number.end() :]
        if words and math.isfinite(left + right + baseline + size):
            above = Line(words, left, right, baseline, max(size, 1.0))
            yield above


def _setting(layer: Any, index: int) -> tuple[float, float, complex]:
    """A character's size as printed, its baseline, and the direction in which its line runs.

    Places are measured as if the page were turned so that this direction is to the right.
    """
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(layer.raw, index, matrix)
    pdfium.FPDFText_GetCharOrigin(layer.raw, index, x, y)
    size = pdfium.FPDFText_GetFontSize(layer.raw, index) * math.hypot(matrix.c, matrix.d)
    if abs(matrix.b) > abs(matrix.a):
        direction = complex(0, math.copysign(1, matrix.b))
    else:
        direction = complex(math.copysign(1, matrix.a), 0)
    return abs(size), (complex(x.value, y.value) / direction).imag, direction


def _box(layer: Any, index: int, direction: complex, loose: bool = False) -> tuple[float, ...]:
    """Left, bottom and right: of a character's ink, or with `loose` of the room that it takes."""
    left, bottom, right, top = layer.get_charbox(index, loose=loose)
    a, b = complex(left, bottom) / direction, complex(right, top) / direction
    return min(a.real, b.real), min(a.imag, b.imag), max(a.real, b.real)


def _character(layer: Any, index: int) -> str:
    if pdfium.FPDFText_IsHyphen(layer.raw, index) == 1:
        return LINE_END_HYPHEN
    code = pdfium.FPDFText_GetUnicode(layer.raw, index)
    return chr(code) if code <= sys.maxunicode else "\ufffd"
