"""The printed lines of one PDF page, with their places, as PDFium reports them."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from quillprint_plugins.readers.hyphens import LINE_END_HYPHEN
from quillprint_plugins.readers.page_layout import Line

_LINE = re.compile(f"[^\\s{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_NUMBER = re.compile(r"[0-9]{1,3}(?![\w])")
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
        # The first and the last character may be a note's mark or an initial.
        middle = start + len(words[: len(words) // 2 + 1].rstrip()) - 1
        size, baseline = sorted(_setting(layer, index) for index in (start, middle, end))[1]
        first, last = (layer.get_charbox(index, loose=True) for index in (start, end))
        left, right = min(first[0], last[0]), max(first[2], last[2])
        # PDFium may start a new line at a raised character.
        runs_on = above and left > above.right - size and abs(baseline - above.baseline) < size
        level = above.baseline if above and runs_on else baseline
        for number in reversed(list(_NUMBER.finditer(words, 0 if runs_on else 1))):
            if layer.get_charbox(start + number.start())[1] > level + _RAISED * size:
                words = words[: number.start()] + words[number.end() :]
        if words and math.isfinite(left + right + baseline + size):
            above = Line(words, left, right, baseline, max(size, 1.0))
            yield above


def _setting(layer: Any, index: int) -> tuple[float, float]:
    """A character's size as printed, and its baseline."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(layer.raw, index, matrix)
    pdfium.FPDFText_GetCharOrigin(layer.raw, index, x, y)
    size = pdfium.FPDFText_GetFontSize(layer.raw, index) * math.hypot(matrix.c, matrix.d)
    return abs(size), y.value


def _character(layer: Any, index: int) -> str:
    if pdfium.FPDFText_IsHyphen(layer.raw, index) == 1:
        return LINE_END_HYPHEN
    code = pdfium.FPDFText_GetUnicode(layer.raw, index)
    return chr(code) if code <= sys.maxunicode else "\ufffd"
