"""From printed lines back to paragraphs."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from quillprint.text.hyphens import LINE_END_HYPHEN
from quillprint_plugins.readers.paragraphs import PARAGRAPH

_PARAGRAPH_GAP = 1.2  # in line spacings; Word's smallest usual space after a paragraph gives 1.3
_INDENT = 0.6  # in ems; the smallest in use is 1
_OTHER_SIZE = 0.1  # headings and notes differ from the text by at least a point in ten
_SHORT = 4  # ems; a line that ends no sentence must fall this short to be a heading or a verse
_WIDE_WORD = 1.3  # a word may be this much wider than as many average characters
_FIRST_WORD = re.compile(r"[^\s\u2e80-\u9fff]+(?:\s\S+)?|.{1,3}")
_SENTENCE_END = re.compile(r"[.!?…:。！？：][\"'”“’»«)）」』]*$")
_NOTE_START = re.compile(r"\d{1,3}(?![\d.,)])|[*†]")


class Line(NamedTuple):
    """A printed line. Distances are in points, from the page's lower left corner."""

    text: str
    left: float
    right: float
    baseline: float
    size: float  # of its type


def body_size(pages: list[list[Line]]) -> float:
    """The size of type in which most of the text is set."""
    sizes: Counter[float] = Counter({1.0: 0})
    for size, lines in groupby(chain.from_iterable(pages), attrgetter("size")):
        sizes[round(size, 1)] += sum([len(line.text) for line in lines])
    return sizes.most_common(1)[0][0]


def line_spacing(pages: list[list[Line]]) -> float:
    """The usual distance between the lines of a paragraph."""
    steps = sorted(
        step
        for page in pages
        for above, below in pairwise(page)
        if (step := above.baseline - below.baseline) > above.size / 2
    )
    # Below the median, since in dialogue most steps are between paragraphs.
    return steps[len(steps) // 4] if steps else body_size(pages)


def without_footnotes(pages: list[list[Line]]) -> tuple[list[list[Line]], int]:
    """Drop numbered small print under the text of each page; also count its lines."""
    small = body_size(pages) * (1 - _OTHER_SIZE)
    kept = [
        [line for column, _ in _columns(page) for line in _above_notes(column, small)]
        for page in pages
    ]
    return kept, sum(map(len, pages)) - sum(map(len, kept))


def _above_notes(column: list[Line], small: float) -> list[Line]:
    if all(line.size >= small for line in column):
        return column
    floor = min((line.baseline for line in column if line.size >= small), default=-math.inf)
    starts = [line for line in column if line.baseline < floor and _NOTE_START.match(line.text)]
    top = max((line.baseline + line.size / 2 for line in starts), default=-math.inf)
    return [line for line in column if line.baseline > top or line.size >= small]


def flow(pages: list[list[Line]]) -> str:
    """All lines in order, with a PARAGRAPH mark or a line end after each."""
    spacing = line_spacing(pages)
    placed = [
        (line, margins) for page in pages for column, margins in _columns(page) for line in column
    ]
    pieces = [line.text for line, _ in placed[:1]]
    for (above, margins), (below, next_margins) in pairwise(placed):
        step = above.baseline - below.baseline
        same_column = margins is next_margins
        if above.text.endswith(LINE_END_HYPHEN):
            joint = ""
        elif same_column and abs(step) < above.size / 2:
            joint = " "  # PDFium ends a line at a raised or lowered character
        else:
            indent, room = below.left - next_margins[0], margins[1] - above.right
            if pieces[-2:-1] not in ([], [PARAGRAPH]):  # both may be lines of an indented block
                indent -= above.left - margins[0]
            set_apart = same_column and step > _PARAGRAPH_GAP * spacing
            joint = PARAGRAPH if set_apart or _looks_ended(above, below, indent, room) else "\n"
        pieces += joint, below.text
    return "".join(pieces)


def _looks_ended(above: Line, below: Line, indent: float, room: float) -> bool:
    if abs(above.size - below.size) > _OTHER_SIZE * above.size and not below.text[:1].islower():
        return True
    ends_sentence = _SENTENCE_END.search(above.text[-8:]) is not None
    if not ends_sentence and (below.text[:1].islower() or room < _SHORT * above.size):
        return False
    if ends_sentence and indent > _INDENT * below.size:
        return True
    # The line was ended on purpose if the next one's first words would have fitted on it.
    words = _FIRST_WORD.match(below.text)
    characters = len(words[0]) + 1 if words else 1
    return room > _WIDE_WORD * characters * (below.right - below.left) / max(len(below.text), 1)


def _columns(page: list[Line]) -> Iterator[tuple[list[Line], tuple[float, float]]]:
    """Runs of lines that go down the page, each with its left and right margin."""
    starts = [
        index
        for index, line in enumerate(page)
        if index == 0 or line.baseline > page[index - 1].baseline + 2 * line.size
    ]
    for start, end in pairwise([*starts, len(page)]):
        column = page[start:end]
        rights = sorted(line.right for line in column)
        # Not the very widest line: a title may span both columns.
        yield column, (min(line.left for line in column), rights[len(rights) * 9 // 10])
