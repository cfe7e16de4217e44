"""Finding line numbers: numbers in a margin that count up in even steps."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise

from quillprint_plugins.readers.pdf.layout import TextLine

_LEAST_NUMBERS = 3
_MOST_DIGITS = 5
_LONGEST_STEP = 10  # every line is numbered, or every second, fifth or tenth
_OPENING_NUMBER = re.compile(r"(\d{1,5}) (?=\S)")
_LEAST_OPENED = 0.7  # of the lines; the others are heads, page numbers and titles
_MOST_CROSSING = 0.15  # of the lines; a title, a head or a footer may reach into the margin


def without_line_numbers(pages: list[list[TextLine]]) -> list[list[TextLine]]:
    """The pages without the numbers that count their lines."""
    pages = [_without_opening_numbers(page) for page in pages]
    found = [_in_margins(page) for page in pages]
    steps: Counter[int] = Counter()
    for numbers in found:
        values = sorted(int(line.text) for line in numbers)
        steps.update(later - earlier for earlier, later in pairwise(values))
    step, count = steps.most_common(1)[0] if steps else (0, 0)
    if not 0 < step <= _LONGEST_STEP or count < max(_LEAST_NUMBERS - 1, steps.total() / 2):
        return pages
    gone = {id(line) for numbers in found for line in numbers}
    return [[line for line in page if id(line) not in gone] for page in pages]


def _without_opening_numbers(page: list[TextLine]) -> list[TextLine]:
    """Cut the numbers that are stored as the first word of each line of running text."""
    matches = [_OPENING_NUMBER.match(line.text) for line in page]
    opened = list(filter(None, matches))
    counting = sum(int(b[1]) - int(a[1]) == 1 for a, b in pairwise(opened))
    if counting < max(_LEAST_NUMBERS, _LEAST_OPENED * (len(page) - 1)):
        return page
    return [
        line._replace(text=line.text[match.end() :]) if match else line
        for line, match in zip(page, matches, strict=True)
    ]


def _in_margins(page: list[TextLine]) -> list[TextLine]:
    """The bare numbers that have next to no text above or below them."""
    numbers = [line for line in page if line.text.isdecimal() and len(line.text) <= _MOST_DIGITS]
    if not numbers:
        return []
    others = [line for line in page if not line.text.isdecimal()]
    lefts, rights = sorted(line.left for line in others), sorted(line.right for line in others)
    return [
        line
        for line in numbers
        if bisect_left(lefts, line.right) - bisect_right(rights, line.left)
        < _MOST_CROSSING * len(others)
    ]
