"""Putting lines in reading order where a file stores its columns row by row."""

import re
from collections import Counter
from itertools import accumulate, groupby, pairwise

from quillprint.reading.source import LINE_END_HYPHEN
from quillprint_plugins.readers.pdf.layout import TextLine, columns_of

_LEAST_ROWS = 3
_NARROWEST = 9  # ems; a newspaper's column has 14
_FULL = 0.7  # most lines of prose fill this share of their column; most cells of a table do not
_CONTINUED = 0.25  # at least this share of the lines of prose go on with a sentence
_MOST_COLUMNS = 8
_STOP = re.compile("[,.;](?: |$)")  # set off by a mark that has been taken out
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


def in_reading_order(page: list[TextLine]) -> list[TextLine]:
    """The lines with each column whole, and with the parts of each printed line joined.

    Otherwise the stored order stays, since most programs store text in the order it was written.
    """
    ordered: list[TextLine] = []
    for stretch in columns_of(page):
        for line in _untangled(stretch, _MOST_COLUMNS):
            if ordered and _share_a_row(ordered[-1], line):
                line = _joined(ordered.pop(), line)
            ordered.append(line)
    return ordered


def _untangled(lines: list[TextLine], most_columns: int) -> list[TextLine]:
    gutter = _gutter(lines) if most_columns > 1 else None
    if gutter is None:
        return lines
    ordered = []
    # A title or a figure that spans the gutter ends the columns above it.
    for spans, group in groupby(lines, lambda line: line.left < gutter < line.right):
        band = list(group)
        sides = [[line for line in band if (line.left >= gutter) == right] for right in (0, 1)]
        if not spans:
            sides = [_untangled(side, most_columns // 2) for side in sides]
            if all(map(_is_prose, sides)):
                first, second = sides[::-1] if _reads_leftwards(band) else sides
                band = first + second
        ordered += band
    return ordered


def _gutter(lines: list[TextLine]) -> float | None:
    """The place across the page that the stored order jumps over most often."""
    edges: list[tuple[float, int]] = []
    for one, other in pairwise(lines):
        if one.right < other.left:
            edges += (one.right, 1), (other.left, -1)
        elif other.right < one.left:
            edges += (other.right, 1), (one.left, -1)
    edges.sort()
    jumps = list(accumulate(change for _, change in edges))
    if max(jumps, default=0) < _LEAST_ROWS:
        return None
    best = jumps.index(max(jumps))
    return (edges[best][0] + edges[best + 1][0]) / 2


def _is_prose(lines: list[TextLine]) -> bool:
    """Whether the lines make columns of running text, rather than of a table or of chance gaps."""
    for column in columns_of(lines) if lines else [[]]:
        rows = [list(row) for _, row in groupby(column, lambda line: round(line.baseline))]
        lefts = Counter(round(min(line.left for line in row)) for row in rows)
        rights = Counter(round(max(line.right for line in row)) for row in rows)
        flush = rights if _reads_leftwards(column) else lefts
        if max(flush.values(), default=0) < max(_LEAST_ROWS - 1, len(rows) / 4):
            return False
        # The cells of a table each start anew, with a capital or a figure.
        starts = [row[0].text[0] for row in rows]
        if sum(x.isalpha() and not x.isupper() for x in starts) < _CONTINUED * len(rows):
            return False
        width = max(rights) - min(lefts)
        full = sum(sum(line.right - line.left for line in row) > _FULL * width for row in rows)
        if width < _NARROWEST * min(line.size for line in column) or 2 * full < len(rows):
            return False
    return True


def _reads_leftwards(lines: list[TextLine]) -> bool:
    return 2 * sum(bool(_RIGHT_TO_LEFT.search(line.text)) for line in lines) > len(lines)


def _share_a_row(one: TextLine, other: TextLine) -> bool:
    return abs(one.baseline - other.baseline) < max(one.size, other.size) / 2


def _joined(one: TextLine, other: TextLine) -> TextLine:
    main = max(one, other, key=lambda line: len(line.text))
    space = "" if one.text.endswith(LINE_END_HYPHEN) or _STOP.match(other.text) else " "
    left, right = min(one.left, other.left), max(one.right, other.right)
    text = one.text + space + other.text
    return TextLine(text, left, right, main.baseline, main.size, one.marks + other.marks)
