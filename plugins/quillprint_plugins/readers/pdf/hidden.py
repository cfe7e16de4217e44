"""Finding the runs of text that a person who looks at the page cannot see.

Size and place are judged from the file. Colour, a clip or a shape on top only raises a suspicion,
because patterns and blending change what shows: the page is then drawn with and without that text.
"""

import ctypes
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from operator import sub
from typing import Any

import attrs
import pypdfium2.raw as pdfium

from quillprint_plugins.readers.extraction.visibility import (
    BLACK,
    WHITE,
    Colour,
    blend,
    is_invisible,
)
from quillprint_plugins.readers.pdf.drawing import Drawing, Order
from quillprint_plugins.readers.pdf.layout import Box
from quillprint_plugins.readers.pdf.runs import TextRun
from quillprint_plugins.readers.pdf.text_layer import TextLayer, TextStyle

_SMALLEST_PAGE = 400  # points along the longer side; a smaller page is enlarged to be read
_NARROWEST = 4  # type that is condensed more than this many times counts as smaller
_HEADING = 16  # points; larger type may be outlined or have a gradient, which PDFium calls white
_PIXELS = 800  # along the longer side of a page that is drawn
_PIXEL_BYTES = 4
_FEWEST_PIXELS = 6
_MIDDLE = 0.3  # ems from the baseline to the middle of a small letter
_SCAN = 0.5  # pictures over this share of the page may be a scan that lies on top of its words
_WORD = re.compile(r"\S+")


def hidden_runs(
    page: Any, layer: TextLayer, runs: list[TextRun], drawing: Drawing
) -> tuple[list[TextRun], set[int]]:
    """The runs, split where only some words can be seen, and the `start` of each unseen one."""
    frame = layer.upright(Box(*page.get_bbox()))
    longer_side = max(frame.right - frame.left, frame.top - frame.bottom, 1.0)
    zoom = max(1.0, _SMALLEST_PAGE / longer_side)
    styles = {run.style for run in runs}
    tiny = {s for s in styles if is_invisible(None, None, zoom * min(s.size, _NARROWEST * s.width))}
    pale = {style for style in styles if _blends_into(style, WHITE)}
    scanned = _read_from_pictures(runs, drawing) if any(not s.opacity for s in styles) else set()
    is_scan = drawing.picture_area > _SCAN * (frame.right - frame.left) * (frame.top - frame.bottom)
    # A picture may be white, unless all the text is pale, as on a dark slide.
    picture = None if pale == styles else WHITE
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
        elif _is_clipped(run, drawing) or (
            _is_suspect(run, drawing, picture, is_scan) if drawing.bands else style in pale
        ):
            suspects.append(run)
    if not suspects or min(page.get_size()) * _PIXELS < longer_side:
        return runs, hidden
    shows = _showing(page, frame, _PIXELS / longer_side, suspects)
    parts: dict[int, list[TextRun]] = {}
    for run in suspects:
        if not shows(run):
            hidden.add(run.start)
            continue
        words = list(_words(layer, run))
        # A lone comma is too faint to judge.
        judged = (w for w in words if any(map(str.isalnum, layer.text[w.start : w.end])))
        if unseen := [word.start for word in judged if not shows(word)]:
            hidden.update(unseen)
            parts[run.start] = words
    return [part for run in runs for part in parts.get(run.start, [run])], hidden


def _words(layer: TextLayer, run: TextRun) -> Iterator[TextRun]:
    for word in _WORD.finditer(layer.text, run.start, run.end):
        sides = layer.sides(word.start()) + layer.sides(word.end() - 1)
        yield attrs.evolve(
            run, start=word.start(), end=word.end(), left=min(sides), right=max(sides)
        )


def _blends_into(style: TextStyle, ground: Colour) -> bool:
    colour = style.colour if style.opacity == 1 else blend(style.colour, ground, style.opacity)
    return is_invisible(colour, ground, None)


def _middle(run: TextRun) -> tuple[float, float, float]:
    """The left, the right and the height of a line through a run, without its outer half ems."""
    trim = min(run.style.size, run.right - run.left) / 2
    return run.left + trim, run.right - trim, run.baseline + _MIDDLE * run.style.size


def _lies_in(run: TextRun, box: Box) -> bool:
    left, right, y = _middle(run)
    return box.left <= left and right <= box.right and box.bottom <= y <= box.top


def _read_from_pictures(runs: list[TextRun], drawing: Drawing) -> set[int]:
    """The `start` of each unpainted run that gives the words of a picture, as OCR does.

    A picture that mostly carries painted text is a background instead.
    """
    carried: defaultdict[Order, list[TextRun]] = defaultdict(list)
    for run in runs:
        for shape in drawing.shapes_along(*_middle(run)):
            if shape.colour is None:
                carried[shape.order].append(run)
                break
    found = set()
    for its_runs in carried.values():
        painted = sum(run.end - run.start for run in its_runs if run.style.opacity)
        if 2 * painted < sum(run.end - run.start for run in its_runs):
            found |= {run.start for run in its_runs if not run.style.opacity}
    return found


def _is_clipped(run: TextRun, drawing: Drawing) -> bool:
    clips = drawing.clips_of(run.owners[0])
    return bool(clips) and not all(_lies_in(run, box) for box in clips)


def _is_suspect(run: TextRun, drawing: Drawing, picture: Colour | None, is_scan: bool) -> bool:
    """Whether some of the run may be covered by a shape, or be of the colour of its ground."""
    if not run.style.opacity:
        return True
    for shape in drawing.shapes_along(*_middle(run)):
        if shape.order > drawing.place_of(run.owners[0]):
            if shape.colour is None and is_scan:
                return False
            if shape.is_opaque:
                return True
        elif (ground := shape.colour or picture) and _blends_into(run.style, ground):
            return True
        elif shape.fills_box and _lies_in(run, shape.box):
            return False
    return _blends_into(run.style, WHITE)


def _showing(page: Any, frame: Box, scale: float, runs: list[TextRun]) -> Callable[[TextRun], bool]:
    """Return a test of whether a run's place changes when these runs are not painted."""
    # Only the band of the page that holds the runs is drawn.
    top = min(frame.top, max(run.baseline + run.style.size for run in runs) + 2 / scale)
    bottom = max(frame.bottom, min(run.baseline for run in runs) - 2 / scale)
    crop = 0, bottom - frame.bottom, 0, frame.top - top
    if (top - bottom) * scale < 3:
        top, crop = frame.top, (0, 0, 0, 0)

    def drawn() -> tuple[bytes, int]:
        options = {"draw_annots": False, "force_bitmap_format": pdfium.FPDFBitmap_BGRx}
        with closing(page.render(scale, crop=crop, may_draw_forms=False, **options)) as bitmap:
            return bytes(bitmap.buffer), bitmap.stride

    before, stride = drawn()
    for run in runs:
        for owner in run.owners:
            item = ctypes.cast(owner, pdfium.FPDF_PAGEOBJECT)
            pdfium.FPDFTextObj_SetTextRenderMode(item, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    after, _ = drawn()

    def pixels(start: float, end: float, count: int) -> range:
        return range(count)[max(0, int(start * scale)) : max(0, int(end * scale)) + 1]

    def shows(run: TextRun) -> bool:
        depth = top - run.baseline
        across = pixels(run.left - frame.left, run.right - frame.left, stride // _PIXEL_BYTES)
        # The pixels at its ends may hold some of a neighbour's ink.
        across = across[1:-1] if len(across) > _FEWEST_PIXELS else across
        for row in pixels(depth - 2 * _MIDDLE * run.style.size, depth, len(before) // stride):
            start = row * stride + across.start * _PIXEL_BYTES
            end = start + len(across) * _PIXEL_BYTES
            if before[start:end] != after[start:end]:
                change = max(map(abs, map(sub, before[start:end], after[start:end])))
                if not is_invisible((change, change, change), BLACK, None):
                    return True
        return False

    return (lambda _: False) if before == after else shows
