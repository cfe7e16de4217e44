"""Where the style of one document changes."""

from typing import Any

import attrs

from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.errors import counted
from quillprint.results import NOT_IN_JSON, Result


@attrs.frozen
class Segment:
    """A run of units in one style."""

    # In units, from 0; the end is exclusive.
    start: int
    end: int
    # Like segments share a group. Groups are numbered from 0 in the order that they appear.
    group: int
    # In code points.
    span: tuple[int, int]
    words: int


@attrs.frozen
class FeatureChange:
    """A feature's value before and after a change. Counts are given per 1,000."""

    feature: str
    before: float
    after: float


@attrs.frozen
class Cut:
    """The change between two neighbouring segments."""

    # The first unit of the later segment.
    at: int
    strength: float
    # The features that differ most come first.
    differences: tuple[FeatureChange, ...]


@attrs.frozen(kw_only=True)
class Segmentation(Result):
    id: str
    unit: str
    # 0 or 1, and a number, for each gap; gap i lies between units i and i + 1.
    changes: tuple[int, ...] = attrs.field(repr=False)
    strengths: tuple[float, ...] = attrs.field(repr=False)
    segments: tuple[Segment, ...]
    cuts: tuple[Cut, ...] = attrs.field(repr=False)
    # Where files are the units: their names.
    files: tuple[str, ...] = attrs.field(default=(), repr=False)
    details: Any = attrs.field(default=None, repr=False)
    document: Document = attrs.field(repr=False, metadata=NOT_IN_JSON)
    # (units, 2): where each unit stands in the document's text.
    spans: Ints = attrs.field(repr=False, eq=False, metadata=NOT_IN_JSON)

    @property
    def finding(self) -> str:
        """The result in a plain sentence, with units counted from 1."""
        if not self.cuts:
            return f"No change of style was found in {counted(len(self.spans), self.unit)}."
        strongest = max(self.cuts, key=lambda cut: cut.strength).at
        place = self.files[strongest - 1] if self.files else f"{self.unit} {strongest:,}"
        if len(self.cuts) == 1:
            return f"The style changes once, after {place}."
        return f"The style changes {len(self.cuts):,} times, most strongly after {place}."
