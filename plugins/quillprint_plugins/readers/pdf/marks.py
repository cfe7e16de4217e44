"""Taking out the raised marks that point to notes and references."""

import re
import unicodedata
from bisect import bisect
from operator import attrgetter

from quillprint_plugins.readers.pdf.layout import OTHER_SIZE, TextLine
from quillprint_plugins.readers.pdf.text_layer import TextLayer

_SUPERSCRIPTS = "⁰¹²³⁴-⁹"
_SIGN = f"[0-9*∗†‡§{_SUPERSCRIPTS}]"
# The last sign of what may be a mark. A superscript after a letter or two is a power, as in km².
# Endnotes have Roman numerals, which are looked for only after punctuation.
_CANDIDATE = re.compile(
    f"[ivx{_SIGN[1:]}(?:(?<=[.,;:!?”][ivx])|(?<![ivx])(?!{_SIGN})(?<!\\b\\w[²³])(?<!\\b\\w\\w[²³]))"
)
_PART_OF_MARK = re.compile(f"{_SIGN}|[][(),;–−ivx-]")
_ONLY_MARK = re.compile(f"[\\[(]?{_SIGN}(?:{_PART_OF_MARK.pattern}| )*")
_LABEL = re.compile(r"[0-9]+|[*†‡§]")
_GAP_BEFORE_STOP = re.compile(" (?=[,.])")  # where the mark stood
_RAISED = 0.2  # ems above the baseline; a superscript stands at about a third
_LONGEST = 40  # characters
_MOST_NEIGHBOURS = 20


def labels(mark: str) -> list[str]:
    """The numbers and signs in a mark, in their plain form."""
    return _LABEL.findall(unicodedata.normalize("NFKC", mark).replace("∗", "*"))


def take_marks(
    layer: TextLayer, characters: list[str], start: int, end: int, size: float
) -> tuple[str, ...]:
    """Blank the marks among a line's characters, and return their labels.

    A mark that opens the line stays, because it numbers a note rather than pointing to one.
    """
    text, found = layer.text, []
    letter = searched = start
    for match in _CANDIDATE.finditer(text, start, end):
        index = match.start()
        # The letter before it gives the baseline, because the lines of a scanned page slope.
        behind = range(index - 1, searched - 1, -1)
        letter = next((i for i in behind if text[i].isalpha() and characters[i]), letter)
        searched = index
        if index == start or not characters[index]:
            continue
        level = layer.origin(letter)[1]
        if not _is_raised(layer, index, level, size):
            continue
        first = last = index
        while first > max(start, index - _LONGEST) and _continues(layer, first - 1, level, size):
            first -= 1
        while last + 1 < end and _continues(layer, last + 1, level, size):
            last += 1
        found += labels(text[first : last + 1])
        if not text[last + 1 : last + 2].isalpha():  # the space before it is no longer needed
            while text[first - 1].isspace():
                first -= 1
        if not characters[first - 2] and text[first - 1] in ",–-" and text[first - 2].isdigit():
            first -= 1  # a comma between two marks, in a font that has no raised one
        characters[first : last + 1] = [""] * (last + 1 - first)
    return tuple(found)


def _continues(layer: TextLayer, index: int, level: float, size: float) -> bool:
    return bool(_PART_OF_MARK.match(layer.text, index)) and _is_raised(layer, index, level, size)


def _is_raised(layer: TextLayer, index: int, level: float, size: float) -> bool:
    height = layer.origin(index)[1]
    if layer.text[index].isdigit():  # a font may have digits that are raised by design
        height = max(height, layer.ink(index).bottom)
    return _RAISED * size < height - level < size


def without_stray_marks(page: list[TextLine]) -> list[TextLine]:
    """Take out the marks that are stored apart from their lines, as browsers may store them."""
    strays = [
        line for line in page if len(line.text) < _LONGEST and _ONLY_MARK.fullmatch(line.text)
    ]
    if not strays:
        return page
    rising = sorted(page, key=attrgetter("baseline"))
    baselines = [line.baseline for line in rising]
    gone, marks = set(), dict[int, list[str]]()
    for mark in strays:
        below = bisect(baselines, mark.baseline - _RAISED * mark.size)
        for host in reversed(rising[max(0, below - _MOST_NEIGHBOURS) : below]):
            if mark.baseline - host.baseline > (1 - 2 * _RAISED) * host.size:
                break
            is_smaller = mark.size < (1 - OTHER_SIZE) * host.size
            if is_smaller and host.left < mark.left < host.right + host.size / 2:
                gone.add(id(mark))
                marks.setdefault(id(host), [*host.marks]).extend(labels(mark.text))
                break
    return [
        line._replace(text=_GAP_BEFORE_STOP.sub("", line.text), marks=tuple(marks[id(line)]))
        if id(line) in marks
        else line
        for line in page
        if id(line) not in gone
    ]
