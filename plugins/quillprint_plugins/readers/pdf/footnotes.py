"""Finding footnotes: numbered small print, or numbered lines under a rule, at a column's foot."""

import math
import re
from itertools import pairwise

from quillprint_plugins.readers.pdf.layout import OTHER_SIZE, Box, TextLine, body_size, columns_of
from quillprint_plugins.readers.pdf.marks import labels

_NOTE_START = re.compile(r"\d{1,3}(?![\d.,)])|[*∗†⁰¹²³⁴-⁹]")
_LABEL = re.compile(r"[\[(]?(?:[\d⁰¹²³⁴-⁹]{1,3}|[*∗†‡§])")
_UNDERLINE = 0.25  # ems; a rule that is closer under a line belongs to that line
_WIDEST_STEP = 3  # ems, from the rule to the first note and between double-spaced notes
_MOST_RULES = 8  # the lowest on a page


def without_footnotes(
    pages: list[list[TextLine]], rules: list[list[Box]]
) -> tuple[list[list[TextLine]], int]:
    """The pages without their footnotes, and the number of lines that those had."""
    # Notes may outweigh the text, so its size is measured where they are not: above their rules.
    parted, separators = [], set[tuple[int, int]]()
    for page, its_rules in zip(pages, rules, strict=True):
        parted.append(_above_rules(page, its_rules, separators))
    small = body_size(parted) * (1 - OTHER_SIZE)
    kept = [
        [line for column in columns_of(page) for line in _above_small_print(column, small)]
        for page in parted
    ]
    return kept, sum(map(len, pages)) - sum(map(len, kept))


def _above_small_print(column: list[TextLine], small: float) -> list[TextLine]:
    if all(line.size >= small for line in column):
        return column
    floor = min((line.baseline for line in column if line.size >= small), default=-math.inf)
    starts = [line for line in column if line.baseline < floor and _NOTE_START.match(line.text)]
    top = max((line.baseline + line.size / 2 for line in starts), default=-math.inf)
    return [line for line in column if line.baseline > top or line.size >= small]


def _above_rules(
    page: list[TextLine], rules: list[Box], separators: set[tuple[int, int]]
) -> list[TextLine]:
    """The page without the notes under its rules. `separators` gathers those rules' two ends."""
    for rule in sorted(rules, key=lambda rule: rule.bottom)[:_MOST_RULES]:
        column = [line for line in page if line.left < rule.right and line.right > rule.left]
        above = [line for line in column if line.baseline > rule.bottom]
        below = [line for line in column if line.baseline <= rule.bottom]
        below.sort(key=lambda line: -line.baseline)
        if above and below and _parts_off_notes(rule, above, below, size := body_size([above])):
            marks = {mark for line in page for mark in line.marks}
            ends = round(rule.left), round(rule.right)
            if _are_notes(below, marks, size, is_separator=ends in separators):
                separators.add(ends)
                gone = set(map(id, below))
                page = [line for line in page if id(line) not in gone]
    return page


def _parts_off_notes(rule: Box, above: list[TextLine], below: list[TextLine], size: float) -> bool:
    """Whether a rule is a footnote separator: at the margin, with one block of lines below."""
    levels = [rule.bottom, *(line.baseline for line in below)]
    return (
        rule.left < min(line.left for line in below) + size
        and min(line.baseline for line in above) - rule.top > _UNDERLINE * size
        and all(upper - lower < _WIDEST_STEP * size for upper, lower in pairwise(levels))
        and all(line.size < size * (1 + OTHER_SIZE) for line in below)
    )


def _are_notes(lines: list[TextLine], marks: set[str], size: float, *, is_separator: bool) -> bool:
    """Whether a mark on the page points to the first line.

    In small print it may point to any, since the first may go on from the page before. Under
    the rule that parted off earlier notes, one note may fill all the lines.
    """
    is_small = all(line.size < size * (1 - OTHER_SIZE / 2) for line in lines)
    if is_small and is_separator:
        return True
    starts = (_LABEL.match(line.text) for line in (lines if is_small else lines[:1]))
    return any(marks.intersection(labels(start[0])) for start in starts if start)
