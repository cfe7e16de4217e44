"""What a page draws besides its text: pictures, filled shapes and rules, and how it clips."""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, filterfalse, repeat
from typing import Any, NamedTuple, TypeAlias

import pypdfium2
import pypdfium2.raw as pdfium

from quillprint_plugins.readers.extraction.visibility import WHITE, Colour, blend
from quillprint_plugins.readers.pdf.layout import Box
from quillprint_plugins.readers.pdf.text_layer import TextLayer, unchecked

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
_get_clip = unchecked(pdfium.FPDFPageObj_GetClipPath, ctypes.c_void_p)
_count_clip_paths = unchecked(pdfium.FPDFClipPath_CountPaths)
_count_clip_points = unchecked(pdfium.FPDFClipPath_CountPathSegments)
_get_clip_point = unchecked(pdfium.FPDFClipPath_GetPathSegment, ctypes.c_void_p)
_get_point = unchecked(pdfium.FPDFPathSegment_GetPoint)

# The number of an object in the order of drawing, after those of the forms that hold it.
Order: TypeAlias = tuple[int, ...]


class PaintedShape(NamedTuple):
    """A picture or a filled path."""

    box: Box
    colour: Colour | None  # None for a picture or a gradient
    is_opaque: bool
    fills_box: bool
    order: Order  # a shape covers whatever is earlier in the order of drawing


class Drawing:
    """The shapes and rules of a page, placed as its text layer is."""

    def __init__(self, page: Any, layer: TextLayer, text_objects: set[int]) -> None:
        self.rules: list[Box] = []
        self.picture_area, self.is_empty = 0.0, True
        self.opacity: dict[int, float] = {}  # of the objects that are in a translucent form
        self._places: dict[int, tuple[Order, int]] = {}
        self.bands: defaultdict[int, list[PaintedShape]] = defaultdict(list)
        # The matrix of each form, and the boxes that it and the forms around it are clipped to.
        self._forms: dict[Order, tuple[Any, list[Box]]] = {(): (None, [])}
        self._clip_boxes: dict[int, Box] = {}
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

    def shapes_along(self, left: float, right: float, y: float) -> Iterator[PaintedShape]:
        """The shapes whose boxes meet a level line, from the uppermost down."""
        for shape in self.bands.get(_band(y), [])[: -_MOST_SHAPES_IN_BAND - 1 : -1]:
            box = shape.box
            if box.left <= right and left <= box.right and box.bottom <= y <= box.top:
                yield shape

    def clips_of(self, address: int) -> list[Box]:
        """The boxes outside which nothing of an object shows."""
        matrix, boxes = self._forms[self._places.get(address, ((), 0))[0]]
        clip = ctypes.c_void_p(_get_clip(ctypes.c_void_p(address)))
        for path in range(_count_clip_paths(clip)):
            # Objects under one clip share its points.
            if (key := _get_clip_point(clip, path, 0)) and key not in self._clip_boxes:
                self._clip_boxes[key] = self._clip_box(clip, path, matrix)
            boxes = [*boxes, self._clip_boxes[key]] if key else boxes
        return boxes

    def _clip_box(self, clip: ctypes.c_void_p, path: int, matrix: Any) -> Box:
        points = []
        for number in range(_count_clip_points(clip, path)):
            _get_point(ctypes.c_void_p(_get_clip_point(clip, path, number)), *self._sides[:2])
            points.append(self._bounds[:2])
        xs, ys = zip(*points, strict=True)
        bounds = min(xs), min(ys), max(xs), max(ys)
        return self._layer.upright(Box(*(matrix.on_rect(*bounds) if matrix else bounds)))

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
                inner = inner.multiply(matrix) if matrix else inner
                place = self.place_of(item.value or 0)
                self._forms[place] = inner, self.clips_of(item.value or 0)
                alpha = self._numbers[3] / 255 if _get_fill(item, *self._answers) else 1.0
                held = _objects(_form_object, form, pdfium.FPDFFormObj_CountObjects(form))
                self._add_all(held, inner, opacity * alpha, place)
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
        colour, alpha, fills_box = None, 255, True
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
        self.picture_area += width * height * (kind == pdfium.FPDF_PAGEOBJ_IMAGE)
        shape = PaintedShape(box, colour, alpha == 255, fills_box, self.place_of(item.value))
        for band in range(_band(box.bottom), _band(box.top) + 1):
            self.bands[band].append(shape)


def _objects(get: Any, holder: Any, number: int) -> list[int]:
    return list(map(get, repeat(holder), range(number)))


def _band(y: float) -> int:
    return max(-_MOST_BANDS, min(int(y // _BAND), _MOST_BANDS))
