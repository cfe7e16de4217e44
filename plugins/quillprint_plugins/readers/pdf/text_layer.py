"""A page's characters, with the place and style of each, as PDFium reports them."""

import ctypes
import math
import re
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import islice, repeat
from typing import Any, NamedTuple, TypeAlias

import pypdfium2.raw as pdfium

from quillprint.reading.source import LINE_END_HYPHEN
from quillprint_plugins.readers.pdf.layout import Box

UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)  # modes
# The directions of text that reads upright on a page turned by 0, 90, 180 and 270 degrees.
_DIRECTIONS = (1, 1j, -1, -1j)
_MOST_SLOPE = 0.15  # a crooked scan stays under these 8.5 degrees
_SAMPLES = 7  # the characters that are asked which way a page reads
_SQUARE_SCRIPT = re.compile("[\u3040-\u9fff]{2}")  # Chinese and Japanese
_UPPER_LATIN = re.compile("[\x1b-\x1f\xa1-\xff]")  # with the codes of TeX's ligatures
_BATCH = 256

# The four numbers of a matrix's scale, the four of a colour, the font's size, the rendering mode.
StyleKey: TypeAlias = tuple[float, ...]


def unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    """A function of PDFium without ctypes' checks of its arguments, which double a call's cost.

    A pointer must be passed to it as a ctypes object, never as a number.
    """
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None  # type: ignore[assignment]
    return bare


_get_object = unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_get_matrix = unchecked(pdfium.FPDFText_GetMatrix)
_get_colour = unchecked(pdfium.FPDFText_GetFillColor)
_get_size = unchecked(pdfium.FPDFText_GetFontSize, ctypes.c_double)
_get_mode = unchecked(pdfium.FPDFTextObj_GetTextRenderMode)
_get_origin = unchecked(pdfium.FPDFText_GetCharOrigin)
_get_room = unchecked(pdfium.FPDFText_GetLooseCharBox)
_get_ink = unchecked(pdfium.FPDFText_GetCharBox)

# PDFium answers in these buffers. They can be shared, since one thread at a time may call it.
_matrices, _colours = (ctypes.c_float * (6 * _BATCH))(), (ctypes.c_uint * (4 * _BATCH))()
_room, _numbers = (ctypes.c_float * 4)(), (ctypes.c_double * 4)()
_each_matrix = [ctypes.byref(_matrices, 24 * n) for n in range(_BATCH)]
_each_channel = [[ctypes.byref(_colours, 16 * n + 4 * k) for n in range(_BATCH)] for k in range(4)]
_each_number = [ctypes.byref(_numbers, 8 * n) for n in range(4)]


class TextStyle(NamedTuple):
    """How a character is drawn."""

    size: float  # as printed, in points
    width: float  # of an em, which differs from `size` in condensed type
    colour: tuple[int, int, int]
    opacity: float  # 0 for text that is not painted at all
    turns: int | None  # the quarter turns that set its line upright; None if it slants


class TextLayer:
    """Measures characters by their index in `text`, on a page turned so that most are upright."""

    turns: int  # the quarter turns that make its lines run across the page
    letter_turns: int  # the same, except where the lines are written downwards
    _layer: Any
    _count: int

    def __init__(self, page: Any, turns: int, *, is_guess: bool) -> None:
        """Load the text of a page that is upright, or probably so, after these quarter turns."""
        self._load(page, turns)
        if is_guess and (found := self._usual_turns()) != turns:
            self._layer.close()
            self._load(page, found)
        self.text: str = self._layer.get_text_range(errors="replace")
        if len(self.text) != self._count:
            # Places are asked for by PDFium's own index, which here is not that in its text.
            self.text = "".join(map(self._character, range(self._count)))
        if self._is_written_downwards():
            self.turns = (self.turns - 1) % 4
            page.set_rotation(90 * self.turns)

    def _load(self, page: Any, turns: int) -> None:
        # PDFium orders the words of a line as they stand on the turned page.
        page.set_rotation(90 * turns)
        self.turns = self.letter_turns = turns
        self._layer = page.get_textpage()
        self._raw, self._count = self._layer.raw, self._layer.count_chars()

    def _samples(self) -> range:
        return range(0, self._count, self._count // _SAMPLES + 1)

    def _usual_turns(self) -> int:
        votes = Counter({self.turns: 0})
        for index in filter(self.owner, self._samples()):
            _get_matrix(self._raw, index, _matrices)
            turns = _turns_of(complex(*_matrices[:2]) * _get_size(self._raw, index))
            if turns is not None:
                votes[turns] += 1
        return votes.most_common(1)[0][0]

    def _is_written_downwards(self) -> bool:
        steps = [
            complex(*self.origin(index + 1)) - complex(*self.origin(index))
            for index in self._samples()
            if _SQUARE_SCRIPT.match(self.text, index)
        ]
        return 2 * sum(_turns_of(step) == _DIRECTIONS.index(-1j) for step in steps) > len(steps)

    def _character(self, index: int) -> str:
        code = pdfium.FPDFText_GetUnicode(self._raw, index)
        if code < ord(" ") and pdfium.FPDFText_IsHyphen(self._raw, index) == 1:
            return LINE_END_HYPHEN
        return chr(code) if code <= sys.maxunicode else "\ufffd"

    def owner(self, index: int) -> int:
        """The address of the text object that draws a character, or 0 if there is none."""
        return _get_object(self._raw, index) or 0

    def owners(self, indices: Iterable[int]) -> list[int]:
        """The text object of each of these characters."""
        return list(map(_get_object, repeat(self._raw), indices))

    def is_typed(self, index: int) -> bool:
        """Whether the file holds this character; PDFium adds spaces and line ends of its own."""
        return not pdfium.FPDFText_IsGenerated(self._raw, index)

    def has_guessed_letters(self) -> bool:
        """Whether a font names no letters, so that PDFium took its codes for Latin-1.

        That guess holds for ASCII in TeX's bitmap fonts, but not for their other letters.
        """
        found = islice(_UPPER_LATIN.finditer(self.text), _SAMPLES)
        return any(pdfium.FPDFText_HasUnicodeMapError(self._raw, m.start()) == 1 for m in found)

    def settings(
        self, indices: list[int], owners: list[int]
    ) -> tuple[list[StyleKey], list[float], list[float]]:
        """The style of each of these text objects, and the x and the y at which each starts.

        Some programs draw each letter as an object of its own, so no loop here is Python's.
        """
        raw = repeat(self._raw)
        matrices: list[float] = []
        colours: list[float] = []
        for start in range(0, len(indices), _BATCH):
            batch = indices[start : start + _BATCH]
            list(map(_get_matrix, raw, batch, _each_matrix))
            list(map(_get_colour, raw, batch, *_each_channel))
            matrices += _matrices[: 6 * len(batch)]
            colours += _colours[: 4 * len(batch)]
        fields = [matrices[k::6] for k in range(4)] + [colours[k::4] for k in range(4)]
        sizes, modes = map(_get_size, raw, indices), map(_get_mode, map(ctypes.c_void_p, owners))
        xs, ys = matrices[4::6], matrices[5::6]
        for _ in range(self.turns):
            xs, ys = ys, [-x for x in xs]
        return list(zip(*fields, sizes, modes, strict=True)), xs, ys

    def style(self, key: StyleKey) -> TextStyle:
        """The style that a key from `settings` stands for."""
        a, b, c, d, red, green, blue, alpha, size, mode = key
        turns = _turns_of(complex(a, b) * (size or 1))
        return TextStyle(
            abs(size) * math.hypot(c, d),
            abs(size) * math.hypot(a, b),
            (int(red), int(green), int(blue)),
            0.0 if mode in UNPAINTED else alpha / 255,
            self.turns if turns == self.letter_turns else turns,
        )

    def origin(self, index: int) -> tuple[float, float]:
        """The point on the baseline at which a character starts."""
        _get_origin(self._raw, index, *_each_number[:2])
        return self._turned(_numbers[0], _numbers[1])

    def sides(self, index: int) -> tuple[float, float]:
        """The left and right of the room that a character takes in its line."""
        _get_room(self._raw, index, _room)
        left, top, right, bottom = _room[:]
        return self.upright(Box(left, bottom, right, top))[::2] if self.turns else (left, right)

    def ink(self, index: int) -> Box:
        """The box around a character's shape."""
        _get_ink(self._raw, index, *_each_number)
        left, right, bottom, top = _numbers[:]
        return self.upright(Box(left, bottom, right, top))

    def advance(self, index: int, em: float) -> float:
        """How far the font moves on after this character, or 0 if it does not say."""
        owner, width = self.owner(index), ctypes.c_float()
        if owner:
            font = pdfium.FPDFTextObj_GetFont(ctypes.cast(owner, pdfium.FPDF_PAGEOBJECT))
            pdfium.FPDFFont_GetGlyphWidth(font, ord(self.text[index]), em, width)
        return width.value

    def upright(self, box: Box) -> Box:
        """Where a box of the stored page stands on the turned one."""
        if not self.turns:
            return box
        (x0, y0), (x1, y1) = self._turned(*box[:2]), self._turned(*box[2:])
        return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        if not self.turns:
            return x, y
        point = complex(x, y) / _DIRECTIONS[self.turns]
        return point.real, point.imag


def _turns_of(direction: complex) -> int | None:
    for turns, upright in enumerate(_DIRECTIONS):
        turned = direction / upright
        if abs(turned.imag) < _MOST_SLOPE * turned.real:
            return turns
    return None
