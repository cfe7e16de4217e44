"""From the characters of one page to the lines that a person reads on it."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from quillprint.reading.source import LINE_END_HYPHEN
from quillprint_plugins.readers.extraction.visibility import WHITE
from quillprint_plugins.readers.pdf.accents import attach_accents
from quillprint_plugins.readers.pdf.drawing import Drawing
from quillprint_plugins.readers.pdf.fallback_fonts import order_letters
from quillprint_plugins.readers.pdf.hidden import hidden_runs
from quillprint_plugins.readers.pdf.layout import Box, TextLine
from quillprint_plugins.readers.pdf.marks import take_marks, without_stray_marks
from quillprint_plugins.readers.pdf.right_to_left import mend_reversed
from quillprint_plugins.readers.pdf.runs import WIDE_GAP, TextRun, runs_of
from quillprint_plugins.readers.pdf.text_layer import TextLayer, TextStyle
from quillprint_plugins.readers.pdf.word_gaps import add_missed_spaces

_SPACE = 0.12  # ems; the narrowest letter is nearly twice as wide
_SAME_ROW = 0.6  # ems between two baselines; a raised character stands lower
_MUCH_LARGER = 1.6  # a drop cap is at least two lines tall
_LONGEST_STAMP = 200  # characters; a notice up the margin or the labels of a chart have fewer
_WATERMARK_SIZE = 2  # times the size of the text
_WATERMARK_SHADE = 120  # of 255; a colour is pale if even its darkest channel is lighter


class Page(NamedTuple):
    """What was found on a page."""

    lines: list[TextLine]
    rules: list[Box]
    hidden: list[str]
    stamps: list[str]  # watermarks, and other text that runs across the page's own
    has_picture: bool
    has_guessed_letters: bool
    turns: int  # the quarter turns that set its letters upright


def read_page(page: Any, turns: int) -> Iterator[Page]:
    """Read a page of PDFium's. `turns` is a guess, such as that of the page before.

    A passage that stands sideways to the rest, as a wide table may, follows as a page of its own.
    """
    main, others = _read(page, TextLayer(page, turns, is_guess=True))
    yield main
    for other in others:
        sideways, _ = _read(page, TextLayer(page, other, is_guess=False))
        yield sideways._replace(hidden=[], stamps=[], has_picture=False, turns=main.turns)


def _read(page: Any, layer: TextLayer) -> tuple[Page, list[int]]:
    """The text that is upright in this layer, and the turns that the page's other passages need."""
    runs, characters = runs_of(layer), list(layer.text)
    drawing = Drawing(page, layer, set().union(*(run.owners for run in runs)))
    for run in runs if drawing.opacity else ():
        opacity = run.style.opacity * drawing.opacity.get(run.owners[0], 1.0)
        run.style = run.style._replace(opacity=opacity)
    runs, unseen = hidden_runs(page, layer, runs, drawing)
    hidden = _take(runs, unseen, characters)
    upright = [run for run in runs if run.style.turns == layer.turns and run.start not in unseen]
    askew = [run for run in runs if run.style.turns != layer.turns and run.start not in unseen]
    lengths: Counter[int | None] = Counter()
    for run in askew:
        lengths[run.style.turns] += run.end - run.start
    others = [turns for turns in range(4) if lengths[turns] > _LONGEST_STAMP]
    stamped = _watermarks(upright) | {run.start for run in askew if run.style.turns not in others}
    stamps = _take(runs, stamped, characters)
    _take(runs, {run.start for run in askew}, characters)
    runs = [run for run in upright if run.start not in stamped]
    mend_reversed(layer, characters)
    add_missed_spaces(layer, runs, characters)
    attach_accents(layer, runs, characters)
    lines = [_line(layer, row, characters) for row in _rows(layer.text, runs, characters)]
    lines = without_stray_marks([line for line in lines if line.text])
    flags = drawing.picture_area > 0, layer.has_guessed_letters()
    return Page(lines, drawing.rules, hidden, stamps, *flags, layer.letter_turns), others


def _watermarks(runs: list[TextRun]) -> set[int]:
    """The `start` of each run that is large, pale and in the way of the text."""
    sizes: Counter[float] = Counter({0.0: 0})
    for run in runs:
        sizes[run.style.size] += run.end - run.start
    least = _WATERMARK_SIZE * sizes.most_common(1)[0][0]
    large = [run for run in runs if run.style.size >= least and run.end - run.start > 2]
    if not large:
        return set()
    # A pale title stands above the text.
    top = max((run.baseline for run in runs if run.style.size < least), default=-math.inf)
    return {run.start for run in large if run.baseline < top and _is_pale(run.style)}


def _is_pale(style: TextStyle) -> bool:
    """Return whether text is pale. White does not count, as headings on dark grounds use it."""
    return 0 < style.opacity < 1 or _WATERMARK_SHADE < min(style.colour) < max(WHITE)


def _take(runs: list[TextRun], chosen: set[int], characters: list[str]) -> list[str]:
    """Blank the chosen runs, and return their text with each unbroken stretch as one passage."""
    spans: list[tuple[int, int]] = []
    follows = False
    for run in runs if chosen else ():
        if run.start in chosen:
            spans.append((spans.pop()[0] if follows else run.start, run.end))
        follows = run.start in chosen
    passages = []
    for start, end in spans:
        passages.append(" ".join("".join(characters[start:end]).split()))
        characters[start:end] = [""] * (end - start)
    return [passage for passage in passages if any(map(str.isprintable, passage.replace(" ", "")))]


def _rows(text: str, runs: list[TextRun], characters: list[str]) -> list[list[TextRun]]:
    """Group the runs that follow one another closely, and settle the spaces between them."""
    rows: list[list[TextRun]] = []
    last, left, right = None, 0.0, 0.0
    for run in runs:
        if run.end - run.start < 3 and not "".join(characters[run.start : run.end]).strip():
            continue  # an accent that has gone to its letter
        between = text[last.end : run.start] if last else ""
        gap = max(run.left - right, left - run.right)
        if last and _runs_on(text, last, run, gap):
            # PDFium's spacing holds, unless it began a line here or saw text that has gone.
            if between.strip(" "):
                space = " " * (gap > _SPACE * max(last.style.size, run.style.size))
                characters[last.end : run.start] = [space] + [""] * (len(between) - 1)
            rows[-1].append(run)
            left, right = min(left, run.left), max(right, run.right)
        else:
            rows.append([run])
            left, right = run.left, run.right
        last = run
    return rows


def _runs_on(text: str, last: TextRun, run: TextRun, gap: float) -> bool:
    """Whether `run` continues the line that `last` ends, across a gap of so many points."""
    small, large = (last, run) if last.style.size < run.style.size else (run, last)
    em = large.style.size
    is_initial = em > _MUCH_LARGER * small.style.size and large.end - large.start <= 2
    if (is_initial and text[small.start].isalpha()) or text[last.end - 1] == LINE_END_HYPHEN:
        return False
    between = text[last.end : run.start].strip(" ")
    if gap < -em and between:
        return False
    # The gap that a hidden word leaves parts no columns.
    is_near = gap < WIDE_GAP * em or (len(between) > 1 and "\n" not in between)
    return is_near and abs(run.baseline - last.baseline) < em * _SAME_ROW


def _line(layer: TextLayer, row: list[TextRun], characters: list[str]) -> TextLine:
    main = row[0]
    start, end, left, right = main.start, row[-1].end, main.left, main.right
    if len(row) > 1:
        main = max(row, key=lambda run: (run.end - run.start) * run.style.size)
        left, right = min(run.left for run in row), max(run.right for run in row)
    size = max(main.style.size, 1.0)
    marks = take_marks(layer, characters, start, end, size)
    if len(row) > 1 or len(main.owners) > 1:
        order_letters(layer, row, characters)
    return TextLine("".join(characters[start:end]).strip(), left, right, main.baseline, size, marks)
