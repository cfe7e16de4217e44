"""What a page draws besides its text: pictures, filled shapes and rules."""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, filterfalse, repeat
from typing import Any, NamedTuple, TypeAlias

import pypdfium2
import pypdfium2.raw as pdfium

from quillprint_plugins.readers.pdf.layout import Box
from quillprint_plugins.readers.pdf.text_layer import TextLayer, unchecked
from quillprint_plugins.readers.visibility import WHITE, Colour, blend

_THICKEST_RULE = 3.0  # points; a thinner shape is no ground for text either
_SHORTEST_RULE = 20.0
_BAND = 32  # points; shapes are filed by the bands of the page that they reach into
_MOST_BANDS = 500  # a page is at most 14,400 points tall
_MOST_SHAPES_IN_BAND = 200  # more are a chart or a map, and only the uppermost are looked at
_RECTANGLE_SEGMENTS = 5

_page_object = unchecked(pdfium.FPDFPage_GetObject, ctypes.c_void_p)
_form_object = unchecked(pdfium.FPDFFormObj_GetObject, ctypes.c_void_p)
_get_type = unchecked(pdfium.FPDFPageObj_GetType)
_get_bounds = unchecked(pdfium.FPDFPageObj_GetBounds)
_get_fill = unchecked(pdfium.FPDFPageObj_GetFillColor)
_get_draw_mode = unchecked(pdfium.FPDFPath_GetDrawMode)
_count_segments = unchecked(pdfium.FPDFPath_CountSegments)

# The number of an object in the order of drawing, after those of the forms that hold it.
Order: TypeAlias = tuple[int, ...]


class PaintedShape(NamedTuple):
    """A picture or a filled path."""

    box: Box
    colour: Colour | None  # None for a picture or a gradient
    fills_box: bool
    order: Order  # a shape covers whatever is earlier in the order of drawing


class Drawing:
    """The shapes and rules of a page, placed as its text layer is."""

    def __init__(self, page: Any, layer: TextLayer, text_objects: set[int]) -> None:
        self.rules: list[Box] = []
        self.has_picture, self.is_empty = False, True
        self.opacity: dict[int, float] = {}  # of the objects that are in a translucent form
        self._places: dict[int, tuple[Order, int]] = {}
        self.bands: defaultdict[int, list[PaintedShape]] = defaultdict(list)
        self._layer, self._text_objects = layer, text_objects
        self._bounds, self._numbers = (ctypes.c_float * 4)(), (ctypes.c_uint * 4)()
        self._sides = [ctypes.byref(self._bounds, 4 * n) for n in range(4)]
        self._answers = [ctypes.byref(self._numbers, 4 * n) for n in range(4)]
        addresses = _objects(_page_object, page.raw, pdfium.FPDFPage_CountObjects(page))
        self._add_all(addresses, None, 1.0, ())

    def place_of(self, address: int) -> Order:
        """Return an object's position in the order of drawing."""
        form, number = self._places.get(address, ((), 0))
        return (*form, number)

    def shapes_at(self, x: float, y: float) -> Iterator[PaintedShape]:
        """The shapes whose boxes hold a point, from the uppermost down."""
        for shape in self.bands.get(_band(y), [])[: -_MOST_SHAPES_IN_BAND - 1 : -1]:
            left, bottom, right, top = shape.box
            if left <= x <= right and bottom <= y <= top:
                yield shape

    def _add_all(self, addresses: list[int], matrix: Any, opacity: float, order: Order) -> None:
        """Add the objects of the page, or of a form that has this matrix, opacity and order."""
        others = map(ctypes.c_void_p, filterfalse(self._text_objects.__contains__, addresses))
        drawn = [(x, kind) for x in others if (kind := _get_type(x)) != pdfium.FPDF_PAGEOBJ_TEXT]
        if drawn or order:
            self.is_empty = False
            self._places.update(zip(addresses, zip(repeat(order), count()), strict=False))
        if opacity < 1:
            self.opacity.update(dict.fromkeys(addresses, opacity))
        for item, kind in drawn:
            if kind == pdfium.FPDF_PAGEOBJ_FORM:  # PDFium limits how deep forms are nested
                form, own = ctypes.cast(item, pdfium.FPDF_PAGEOBJECT), pdfium.FS_MATRIX()
                pdfium.FPDFPageObj_GetMatrix(form, own)
                inner = pypdfium2.PdfMatrix.from_raw(own)
                alpha = self._numbers[3] / 255 if _get_fill(item, *self._answers) else 1.0
                self._add_all(
                    _objects(_form_object, form, pdfium.FPDFFormObj_CountObjects(form)),
                    inner.multiply(matrix) if matrix else inner,
                    opacity * alpha,
                    self.place_of(item.value or 0),
                )
            elif _get_bounds(item, *self._sides):
                bounds = matrix.on_rect(*self._bounds) if matrix else self._bounds[:]
                if math.isfinite(sum(bounds)):
                    self._add(item, kind, self._layer.upright(Box(*bounds)))

    def _add(self, item: Any, kind: int, box: Box) -> None:
        width, height = box.right - box.left, box.top - box.bottom
        if min(width, height) <= _THICKEST_RULE:
            if width >= _SHORTEST_RULE:
                self.rules.append(box)
            return
        colour, fills_box = None, True
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            _get_draw_mode(item, *self._answers[:2])
            if self._numbers[0] == pdfium.FPDF_FILLMODE_NONE:
                return
            _get_fill(item, *self._answers)
            red, green, blue, alpha = self._numbers[:]
            colour = (red, green, blue)
            if alpha < 255:
                colour = blend(colour, WHITE, alpha / 255)
            fills_box = alpha == 255 and _count_segments(item) <= _RECTANGLE_SEGMENTS
        self.has_picture |= kind == pdfium.FPDF_PAGEOBJ_IMAGE
        shape = PaintedShape(box, colour, fills_box, self.place_of(item.value))
        for band in range(_band(box.bottom), _band(box.top) + 1):
            self.bands[band].append(shape)


def _objects(get: Any, holder: Any, number: int) -> list[int]:
    return list(map(get, repeat(holder), range(number)))


def _band(y: float) -> int:
    return max(-_MOST_BANDS, min(int(y // _BAND), _MOST_BANDS))
