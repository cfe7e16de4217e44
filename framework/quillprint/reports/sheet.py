"""What a page is made of: each task turns its results into a sheet, for the template."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from quillprint.documents import Document
from quillprint.reports.exhibits import Exhibit, Figure, Mark


@attrs.frozen
class Heading:
    text: str


@attrs.frozen
class Link:
    """A table cell that leads to another place on the page."""

    text: str
    target: str


@attrs.frozen
class Formatted:
    """A table cell that reads as `text` and sorts as `value`."""

    text: str
    value: float


@attrs.frozen
class Band:
    """A stretch of a text under a label. Bands of one group have one colour, and None is grey."""

    start: int
    end: int
    label: str
    group: int | None


@attrs.frozen
class Stop:
    """A place in a text that a click on its plot can lead to."""

    offset: int
    # On the plot's horizontal axis.
    at: float
    # What the text is called from here to the next stop.
    label: str


@attrs.frozen(eq=False)
class BandedText:
    """A text in bands. If it has `stops`, they are in order, and each band begins at one."""

    title: str
    document: Document
    bands: Sequence[Band]
    caption: str = ""
    stops: Sequence[Stop] = ()


@attrs.frozen(eq=False)
class AlongFigure(Figure):
    """A plot along the sheet's `BandedText`. A click on it shows the text at the nearest stop."""


@attrs.frozen(eq=False)
class TextsFigure(Figure):
    """A figure of many texts, which the page's script names from `data` (see probes.js)."""

    data: Mapping[str, Any] = attrs.Factory(dict)


@attrs.frozen(eq=False)
class ShadedText:
    """A `MarkedText` with its subject; `omitted` holds the ranges that were not scored."""

    title: str
    document: Document
    marks: Sequence[Mark] = ()
    sides: tuple[str, str] = ("", "")
    caption: str = ""
    omitted: Sequence[tuple[int, int]] = ()


@attrs.frozen(eq=False)
class PairViewer:
    """Two texts side by side. The page's script draws the chosen pair from `data`."""

    data: Mapping[str, Any]


@attrs.frozen(eq=False)
class SourcedText:
    """A text with each shared passage in the colour of its source."""

    title: str
    document: Document
    sources: Sequence[str]
    # Each passage's start and end, and the position of its source.
    spans: Sequence[tuple[int, int, int]]


@attrs.frozen(eq=False)
class Excerpt:
    """A passage and its twin, each in pieces that are matched or not. The twin may be left out."""

    caption: str
    ours: Sequence[tuple[str, bool]]
    theirs: Sequence[tuple[str, bool]]


@attrs.frozen(eq=False)
class Passages:
    """The passages that a text shares with the source at this position."""

    title: str
    source: int
    excerpts: Sequence[Excerpt]


Block: TypeAlias = Exhibit | Heading | BandedText | ShadedText | SourcedText | Passages | PairViewer


@attrs.frozen(eq=False, kw_only=True)
class Sheet:
    # One plain sentence, and those that explain it.
    finding: str
    explanation: Sequence[str] = ()
    # Shown on a scale under the finding.
    log10_lr: float | None = None
    facts: Mapping[str, str] = attrs.Factory(dict)
    warnings: Sequence[str] = ()
    evidence: Sequence[Block] = ()
    # In a batch: a sheet for each result, which `part_link` leads to, under its name.
    parts: Sequence[tuple[str, "Sheet"]] = ()


def part_link(name: str, position: int) -> Link:
    return Link(name, f"result-{position + 1}")
