"""Finding running heads and page numbers: lines at a page's edge that recur in one place."""

import re
from collections import Counter, defaultdict
from operator import attrgetter

from quillprint_plugins.readers.pdf.layout import TextLine, body_size, line_spacing

_MOST_ROWS = 3  # a letterhead or a journal's footer runs to three lines
_SAME_PLACE = 2.0  # points
_SET_APART = 1.4  # in line spacings
_HEADING = 1.15  # a line this much larger than the text is a chapter's title
_LEAST_SHARE = 0.3  # of the pages; a head may stand on every other page only
_SETTLED = 0.8  # where this share of the rows recur, the place is kept for heads
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.|strana|str\.|страница|стр\.|sayfa|seite|第) ?)?\d{1,4}"
    r"(?: ?(?:/|of|z|из|von) ?\d{1,4})?[-–—\]) 页頁]*",
    re.IGNORECASE,
)
_ROMAN = re.compile(r"(?=.)x{0,3}(?:ix|iv|v?i{0,3})")


def without_running_heads(pages: list[list[TextLine]]) -> list[list[TextLine]]:
    """The pages without their headers, footers and numbers."""
    spacing, size = line_spacing(pages), body_size(pages)
    for from_top in (True, False):
        for _ in range(_MOST_ROWS):
            rows = {index: _outer_row(page, from_top) for index, page in enumerate(pages) if page}
            found = _furniture(rows, pages, spacing, size)
            if not found:
                break
            pages = [
                _without(page, set(map(id, rows[index]))) if index in found else page
                for index, page in enumerate(pages)
            ]
    return pages


def _without(page: list[TextLine], row: set[int]) -> list[TextLine]:
    return [line for line in page if id(line) not in row]


def _outer_row(page: list[TextLine], from_top: bool) -> list[TextLine]:
    edge = (max if from_top else min)(page, key=attrgetter("baseline"))
    level, reach = edge.baseline, edge.size / 2
    return [line for line in page if abs(line.baseline - level) < reach]


def _furniture(
    rows: dict[int, list[TextLine]], pages: list[list[TextLine]], spacing: float, size: float
) -> set[int]:
    """Find the pages whose top or bottom row is a running head or a page number."""
    texts = {index: " ".join(line.text for line in row) for index, row in rows.items()}
    apart = {index for index, row in rows.items() if _is_set_apart(row, pages[index], spacing)}
    found = {
        index
        for index, text in texts.items()
        if _PAGE_NUMBER.fullmatch(text) or (index in apart and _ROMAN.fullmatch(text))
    }
    for place in _places(rows, size):
        wordings = {index: _NUMBER.sub("", texts[index]).strip() for index in place}
        counts = Counter(wordings.values())
        # A head that changes with every section still carries the page's number.
        offsets = {index: _offsets(texts[index], index) for index in place}
        offset_counts = Counter(offset for each in offsets.values() for offset in each)
        recurring = {
            index
            for index in place
            if counts[wordings[index]] > 1 or any(offset_counts[o] > 2 for o in offsets[index])
        }
        # The first line of the text also has a fixed place, but it seldom says the same twice.
        if 2 * len(recurring) > len(place) and len(place) >= _LEAST_SHARE * len(rows):
            found |= recurring
            if len(recurring) >= _SETTLED * len(place):  # the head of a one-page chapter
                found |= apart.intersection(place)
    # A row that is alone on its page is the page's text, as on slides or two copies of one note.
    return {
        index
        for index in found
        if len(rows[index]) < len(pages[index]) or _PAGE_NUMBER.fullmatch(texts[index])
    }


def _places(rows: dict[int, list[TextLine]], size: float) -> list[list[int]]:
    """Pages, grouped by how high their outer row stands."""
    places: defaultdict[float, list[int]] = defaultdict(list)
    level = float("-inf")
    for index, row in sorted(rows.items(), key=lambda item: item[1][0].baseline):
        if row[0].size <= _HEADING * size:
            if row[0].baseline - level > _SAME_PLACE:
                level = row[0].baseline
            places[level].append(index)
    return list(places.values())


def _is_set_apart(row: list[TextLine], page: list[TextLine], spacing: float) -> bool:
    level, near, far = row[0].baseline, row[0].size / 2, _SET_APART * spacing
    return not any(near <= abs(line.baseline - level) <= far for line in page)


def _offsets(text: str, index: int) -> set[int]:
    words = text.split()
    return {
        int(word) - index for word in words[:1] + words[-1:] if word.isdecimal() and len(word) < 5
    }
