"""The lines of a page, and the measures that the steps of the layout share."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

OTHER_SIZE = 0.1  # headings and notes differ from the text by at least a point in ten


class TextLine(NamedTuple):
    """A printed line, or a part of one that a wide gap sets off.

    Distances are in points, on a page that is turned so that its text is upright.
    """

    text: str
    left: float
    right: float
    baseline: float
    size: float  # of its type
    marks: tuple[str, ...] = ()  # the raised marks that were taken out of `text`


class Box(NamedTuple):
    """An upright rectangle."""

    left: float
    bottom: float
    right: float
    top: float


def body_size(pages: list[list[TextLine]]) -> float:
    """The size of type in which most of the text is set."""
    sizes: Counter[float] = Counter({1.0: 0})
    for size, lines in groupby(chain.from_iterable(pages), attrgetter("size")):
        sizes[round(size, 1)] += sum([len(line.text) for line in lines])
    return sizes.most_common(1)[0][0]


def line_spacing(pages: list[list[TextLine]]) -> float:
    """The usual distance between the lines of a paragraph."""
    steps = sorted(
        step
        for page in pages
        for above, below in pairwise(page)
        if (step := above.baseline - below.baseline) > above.size / 2
    )
    # Below the median, since in dialogue most steps are between paragraphs.
    return steps[len(steps) // 4] if steps else body_size(pages)


def columns_of(page: list[TextLine]) -> Iterator[list[TextLine]]:
    """Split a page's lines wherever the next one stands higher up."""
    starts = [
        index
        for index, line in enumerate(page)
        if index == 0 or line.baseline > page[index - 1].baseline + 2 * line.size
    ]
    for start, end in pairwise([*starts, len(page)]):
        yield page[start:end]
