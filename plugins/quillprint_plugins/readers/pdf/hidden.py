"""Finding the runs of text that a person who looks at the page cannot see.

Size and place are judged from the file. Colour only raises a suspicion, because clipping, patterns
and blending all change what shows: the page is then drawn with and without the suspected text.
"""

import ctypes
from collections import defaultdict
from contextlib import closing
from operator import sub
from typing import Any

import pypdfium2.raw as pdfium

from quillprint_plugins.readers.pdf.drawing import Drawing, Order
from quillprint_plugins.readers.pdf.layout import Box
from quillprint_plugins.readers.pdf.runs import TextRun
from quillprint_plugins.readers.pdf.text_layer import TextStyle
from quillprint_plugins.readers.visibility import BLACK, WHITE, Colour, blend, is_invisible

_SMALLEST_PAGE = 400  # points along the longer side; a smaller page is enlarged to be read
_NARROWEST = 4  # type that is condensed more than this many times counts as smaller
_HEADING = 16  # points; larger type may be outlined or have a gradient, which PDFium calls white
_PIXELS = 800  # along the longer side of a page that is drawn
_PIXEL_BYTES = 4
_MIDDLE = 0.3  # ems from the baseline to the middle of a small letter


def hidden_runs(page: Any, frame: Box, runs: list[TextRun], drawing: Drawing) -> set[int]:
    """The `start` of each run that cannot be seen on a page whose edges are `frame`."""
    longer_side = max(frame.right - frame.left, frame.top - frame.bottom, 1.0)
    zoom = max(1.0, _SMALLEST_PAGE / longer_side)
    styles = {run.style for run in runs}
    tiny = {s for s in styles if is_invisible(None, None, zoom * min(s.size, _NARROWEST * s.width))}
    pale = {style for style in styles if _blends_into(style, WHITE)}
    scanned = _read_from_pictures(runs, drawing) if any(not s.opacity for s in styles) else set()
    hidden, suspects = set(), []
    for run in runs:
        style = run.style
        if (
            run.right < frame.left
            or run.left > frame.right
            or not frame.bottom - style.size < run.baseline < frame.top
        ):
            hidden.add(run.start)
        elif run.start in scanned:
            continue
        elif style in tiny or (style in pale and drawing.is_empty and style.size < _HEADING):
            hidden.add(run.start)
        elif _is_suspect(run, drawing, style in pale) if drawing.bands else style in pale:
            suspects.append(run)
    if suspects:
        hidden.update(_without_effect(page, frame, _PIXELS / longer_side, suspects))
    return hidden


def _blends_into(style: TextStyle, ground: Colour) -> bool:
    colour = style.colour if style.opacity == 1 else blend(style.colour, ground, style.opacity)
    return is_invisible(colour, ground, None)


def _middle(run: TextRun) -> tuple[float, float]:
    return (run.left + run.right) / 2, run.baseline + _MIDDLE * run.style.size


def _read_from_pictures(runs: list[TextRun], drawing: Drawing) -> set[int]:
    """The `start` of each unpainted run that gives the words of a picture, as OCR does.

    A picture that mostly carries painted text is a background instead.
    """
    carried: defaultdict[Order, list[TextRun]] = defaultdict(list)
    for run in runs:
        for shape in drawing.shapes_at(*_middle(run)):
            if shape.colour is None:
                carried[shape.order].append(run)
                break
    found = set()
    for its_runs in carried.values():
        painted = sum(run.end - run.start for run in its_runs if run.style.opacity)
        if 2 * painted < sum(run.end - run.start for run in its_runs):
            found |= {run.start for run in its_runs if not run.style.opacity}
    return found


def _is_suspect(run: TextRun, drawing: Drawing, is_pale: bool) -> bool:
    """Whether the run may be covered by a shape, or be of the colour of its ground."""
    for shape in drawing.shapes_at(*_middle(run)):
        if shape.colour is None:  # some scans lie on top of their words
            return not run.style.opacity
        if shape.order > drawing.place_of(run.owners[0]):
            if shape.fills_box:
                return True
        elif _blends_into(run.style, shape.colour):
            return True
        elif shape.fills_box:
            return False
    return is_pale


def _without_effect(page: Any, frame: Box, scale: float, runs: list[TextRun]) -> list[int]:
    """Return the `start` of each run whose removal leaves the rendered page the same."""
    if min(page.get_size()) * scale < 1:
        return []

    def drawn() -> tuple[bytes, int]:
        options = {"draw_annots": False, "force_bitmap_format": pdfium.FPDFBitmap_BGRx}
        with closing(page.render(scale, may_draw_forms=False, **options)) as bitmap:
            return bytes(bitmap.buffer), bitmap.stride

    before, stride = drawn()
    for run in runs:
        for owner in run.owners:
            item = ctypes.cast(owner, pdfium.FPDF_PAGEOBJECT)
            pdfium.FPDFTextObj_SetTextRenderMode(item, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    after, _ = drawn()

    def pixels(start: float, end: float, count: int) -> range:
        return range(count)[max(0, int(start * scale)) : max(0, int(end * scale)) + 1]

    def looks_the_same(run: TextRun) -> bool:
        depth = frame.top - run.baseline
        across = pixels(run.left - frame.left, run.right - frame.left, stride // _PIXEL_BYTES)
        for row in pixels(depth - 2 * _MIDDLE * run.style.size, depth, len(before) // stride):
            start = row * stride + across.start * _PIXEL_BYTES
            end = start + len(across) * _PIXEL_BYTES
            if before[start:end] != after[start:end]:
                change = max(map(abs, map(sub, before[start:end], after[start:end])))
                if not is_invisible((change, change, change), BLACK, None):
                    return False
        return True

    is_unchanged = before == after
    return [run.start for run in runs if is_unchanged or looks_the_same(run)]
