"""Splitting a page's characters into runs: stretches of one line that are drawn alike."""

import math
import re
from functools import cache
from itertools import compress, count, pairwise
from operator import and_, ne, not_

import attrs

from quillprint.reading.source import LINE_END_HYPHEN
from quillprint_plugins.readers.pdf.text_layer import UNPAINTED, TextLayer, TextStyle

WIDE_GAP = 0.7  # in ems: wider than a space, and narrower than the gap between two columns
_LINE = re.compile(f"[^\\s{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_LEAST_ROOM = 1.25  # ems that the gap between columns takes up with the letter before it
_DOUBTFUL_SIZE = 4.0  # points
_MEASURED = 12  # characters, among which one is nearly always as tall as a capital


@attrs.define
class TextRun:
    """The characters from `start` to `end`, without white space at either end."""

    start: int
    end: int
    style: TextStyle
    left: float
    right: float
    baseline: float
    owners: list[int]  # the text objects that draw it
    starts: list[int]  # the first character of each


def runs_of(layer: TextLayer) -> list[TextRun]:
    """The runs of a page, in PDFium's order."""
    starts, owners, line_starts = _text_objects(layer)
    keys, xs, ys = layer.settings(starts, owners)
    style_of = cache(layer.style)
    changes = (compress(count(1), map(ne, values, values[1:])) for values in (keys, ys))
    # OCR stretches each unpainted word over its picture, and has already found the lines.
    unpainted = [key[-1] in UNPAINTED for key in keys]
    joined = set(compress(count(1), map(and_, unpainted, unpainted[1:])))
    breaks = line_starts | (set().union(*changes) - joined)
    after_space = map(str.isspace, map(f" {layer.text}".__getitem__, starts))
    for n in set(compress(count(), after_space)) - breaks - joined:
        em = style_of(keys[n]).size
        has_room = abs(xs[n] - xs[n - 1]) > _LEAST_ROOM * em
        if has_room and _gap(layer, starts[n] - 2, starts[n]) > WIDE_GAP * em:
            breaks.add(n)
    runs = []
    starts.append(len(layer.text))
    for first, following in pairwise([*sorted(breaks), len(owners)]):
        start, middle = starts[first], (first + following) // 2
        end = start + len(layer.text[start : starts[following]].rstrip())
        # Text that reads from right to left starts at its right.
        sides = layer.sides(start) + layer.sides(end - 1)
        style = style_of(keys[middle])
        objects = owners[first:following], starts[first:following]
        run = TextRun(start, end, style, min(sides), max(sides), ys[middle], *objects)
        if style.size < _DOUBTFUL_SIZE:
            run.style = _sized_by_ink(layer, run)
        if math.isfinite(run.left + run.right + run.baseline + run.style.size):
            runs.append(run)
    return runs


def _text_objects(layer: TextLayer) -> tuple[list[int], list[int], set[int]]:
    """The first character and the address of each text object, and which objects open a line."""
    starts: list[int] = []
    owners: list[int] = []
    line_starts = set()
    for line in _LINE.finditer(layer.text):
        start, text = line.start(), line[0].rstrip()
        line_starts.add(len(starts))
        if (owner := layer.owner(start)) == layer.owner(start + len(text) - 1):
            starts.append(start)
            owners.append(owner)
        else:
            printed = list(compress(count(start), map(not_, map(str.isspace, text))))
            found = layer.owners(printed)
            is_new = list(map(ne, found, [0, *found]))
            starts += compress(printed, is_new)
            owners += compress(found, is_new)
    return starts, owners, line_starts


def _gap(layer: TextLayer, first: int, second: int) -> float:
    (left, right), (next_left, next_right) = layer.sides(first), layer.sides(second)
    return max(next_left - right, left - next_right)


def _sized_by_ink(layer: TextLayer, run: TextRun) -> TextStyle:
    """Measure a Type 3 font by its glyphs, since its nominal size leaves out its own scale."""
    boxes = [layer.ink(index) for index in range(run.start, run.end)[:_MEASURED]]
    height = max(box.top for box in boxes) - min(box.bottom for box in boxes)
    if run.style.turns == layer.turns and height > 2 * run.style.size:
        return run.style._replace(size=height, width=height)
    return run.style
