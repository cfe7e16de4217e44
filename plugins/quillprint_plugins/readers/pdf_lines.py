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
    above, ruler = None, _Ruler(layer)
    for match in _LINE.finditer(text):
        start, words = match.start(), match[0].rstrip()
        end = start + len(words) - 1
        # The ends of a line may be a note's mark or an initial, so a letter within speaks for it.
        letter = _LETTER.search(words, len(words) // 2) or _LETTER.search(words)
        middle = start + (letter.start() if letter else 0)
        size, baseline, direction = ruler.setting(middle)
        left, _, _, right = sorted(ruler.sides(start, direction) + ruler.sides(end, direction))
        # PDFium may start a new line at a raised character.
        runs_on = above and left > above.right - size and abs(baseline - above.baseline) < size
        for number in [*_NUMBER.finditer(words, 0 if runs_on else 1)][::-1]:
            index = start + number.start()
            # Against the character before it, as the lines of a scanned page slope.
            level = above.baseline if above and index == start else ruler.setting(index - 1)[1]
            if _RAISED * size < ruler.foot(index, direction) - level < size:
                words = words[: number.start()] + words[number.end() :]
        if words and math.isfinite(left + right + baseline + size):
            above = Line(words, left, right, baseline, max(size, 1.0))
            yield above


class _Ruler:
    """Measures a page's characters as if it were turned so that their line runs to the right.

    It is asked several times for each line, so it keeps the buffers that PDFium answers in.
    """

    def __init__(self, layer: Any) -> None:
        self._layer, self._raw = layer, layer.raw
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def setting(self, index: int) -> tuple[float, float, complex]:
        """A character's size as printed, its baseline, and the direction of its line."""
        matrix, x, y = self._matrix, self._x, self._y
        pdfium.FPDFText_GetMatrix(self._raw, index, matrix)
        pdfium.FPDFText_GetCharOrigin(self._raw, index, x, y)
        size = pdfium.FPDFText_GetFontSize(self._raw, index) * math.hypot(matrix.c, matrix.d)
        if abs(matrix.b) > abs(matrix.a):
            direction = 1j if matrix.b > 0 else -1j
        else:
            direction = math.copysign(1, matrix.a)
        return abs(size), (complex(x.value, y.value) / direction).imag, direction

    def sides(self, index: int, direction: complex) -> tuple[float, float]:
        """The two sides of the room that a character takes in its line, in either order."""
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._raw, index, box)
        if direction.imag:
            return box.bottom * direction.imag, box.top * direction.imag
        return box.left * direction.real, box.right * direction.real

    def foot(self, index: int, direction: complex) -> float:
        """The height of a character's lowest ink."""
        left, bottom, right, top = self._layer.get_charbox(index)
        return min((complex(left, bottom) / direction).imag, (complex(right, top) / direction).imag)


def _character(layer: Any, index: int) -> str:
    if pdfium.FPDFText_IsHyphen(layer.raw, index) == 1:
        return LINE_END_HYPHEN
    code = pdfium.FPDFText_GetUnicode(layer.raw, index)
    return chr(code) if code <= sys.maxunicode else "\ufffd"
