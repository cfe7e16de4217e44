"""The report on segmentation: the strength of change along a document, and its segments."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from quillprint.output.labels import short_ids
from quillprint.reports import charts
from quillprint.reports.details import blocks_of, subject_of
from quillprint.reports.exhibits import Table
from quillprint.reports.formatting import counted, written
from quillprint.reports.sheet import AlongFigure, Band, BandedText, Block, Sheet, Stop, part_link
from quillprint.segmentation.result import Segmentation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

QUESTION = "Where does the style change?"
LIMITS = (
    "A change of style may come from a new subject, genre or source, or from dialogue, as well as "
    "from another writer.",
    "Finding no change does not show that one person wrote it all: short insertions and similar "
    "writers are often missed.",
    "Segments of one style are alike. That does not say who wrote them, nor how many people did.",
)
# A narrower segment has no room for its letter.
_NARROWEST_LABELLED = 0.025
_DIFFERENCES_SHOWN = 6


def sheet(results: Sequence[Segmentation]) -> Sheet:
    names = short_ids([result.id for result in results])
    parts = [(name, _one(result, name)) for result, name in zip(results, names, strict=True)]
    if len(results) == 1:
        return parts[0][1]
    rows = [
        (
            part_link(name, position),
            sum(segment.words for segment in result.segments),
            len(result.cuts),
            len({segment.group for segment in result.segments}),
            max(result.strengths, default=None),
        )
        for position, (name, result) in enumerate(zip(names, results, strict=True))
    ]
    columns = ("Document", "Words", "Changes", "Styles", "Greatest strength")
    changed = sum(bool(result.cuts) for result in results)
    return Sheet(
        finding=f"A change of style was found in {changed:,} of {len(results):,} documents.",
        evidence=[Table("All documents", columns, rows, "A name leads to the document itself.")],
        parts=parts,
    )


def _one(result: Segmentation, name: str) -> Sheet:
    finding = result.finding
    for path, short in zip(result.files, short_ids(result.files), strict=True):
        finding = finding.replace(f"after {path}.", f"after {short}.")
    styles = len({segment.group for segment in result.segments})
    explanation = (
        f"That cuts the document into {len(result.segments):,} segments, in "
        f"{counted(styles, 'style')}. A change of style need not be a change of author."
    )
    words = sum(segment.words for segment in result.segments)
    return Sheet(
        finding=finding,
        explanation=[explanation] * bool(result.cuts),
        facts={
            "Document": name,
            "Length": counted(words, "word"),
            "Units": counted(len(result.spans), result.unit),
        },
        warnings=result.warnings,
        evidence=list(_evidence(result)),
    )


def _evidence(result: Segmentation) -> Iterator[Block]:
    units = short_ids(result.files) or [f"{unit + 1:,}" for unit in range(len(result.spans))]
    places = [
        " to ".join(dict.fromkeys((units[segment.start], units[segment.end - 1])))
        for segment in result.segments
    ]
    if result.strengths:
        yield AlongFigure(
            "The strength of change along the document",
            partial(_strengths, result),
            f"How much the style differs across the gap after each {result.unit}. A ring marks a "
            "change, and segments with one letter are alike in style.",
            3,
            wide=True,
        )
    if result.cuts:
        starts = [None, *(cut.strength for cut in result.cuts)]
        yield Table(
            "The segments",
            (f"{result.unit.capitalize()}s", "Style", "Words", "Strength"),
            [
                (place, _letter(segment.group), segment.words, strength)
                for place, segment, strength in zip(places, result.segments, starts, strict=True)
            ],
            "The strength is that of the change with which a segment begins.",
        )
        yield Table(
            "What changes",
            (f"After {result.unit}", "Feature", "Before", "After"),
            [
                (units[cut.at - 1], found.feature, found.before, found.after)
                for cut in result.cuts
                for found in cut.differences[:_DIFFERENCES_SHOWN]
            ],
            "The most telling features of each change. Uses in 1,000 words and punctuation marks, "
            "unless the recipe measures something else.",
        )
    blocks = blocks_of(
        result.details, subject_of(result.document, ("a change", "no change"), result.provenance)
    )
    bands, stops = [], []
    for place, segment, cut in zip(places, result.segments, (None, *result.cuts), strict=True):
        unit = "" if result.files else f"{result.unit}{'s' * (segment.end - segment.start > 1)} "
        strength = f" · strength {written(cut.strength)}" if cut else ""
        label = f"Style {_letter(segment.group)} · {unit}{place}{strength}"
        bands.append(Band(*segment.span, label, segment.group))
        for n in range(segment.start, segment.end):
            name = units[n] if result.files else f"{result.unit} {units[n]}"
            label = f"{name} · style {_letter(segment.group)}"
            stops.append(Stop(int(result.spans[n, 0]), n + 0.5, label))
    yield BandedText("The text, by segment", result.document, bands, stops=stops)
    yield from blocks


def _letter(group: int) -> str:
    """Name a group with letters: A to Z, then AA, as a spreadsheet names its columns."""
    return (_letter(group // 26 - 1) if group >= 26 else "") + chr(ord("A") + group % 26)


def _strengths(result: Segmentation, axes: "Axes") -> None:
    count, strengths = len(result.spans), np.array(result.strengths)
    # Unit n, counted from 1, is centred on n, so the gap after it lies at n + 0.5.
    gaps, across = np.arange(1, count) + 0.5, axes.get_xaxis_transform()
    axes.broken_barh(
        [(segment.start + 0.5, segment.end - segment.start) for segment in result.segments],
        (0, 1),
        facecolors=[charts.colour(segment.group) for segment in result.segments],
        alpha=0.16,
        transform=across,
    )
    for segment in result.segments:
        if segment.end - segment.start >= _NARROWEST_LABELLED * count:
            middle, letter = (segment.start + segment.end + 1) / 2, _letter(segment.group)
            axes.text(middle, 1.02, letter, transform=across, ha="center", fontweight="bold")
    few = count <= charts.MOST_POINTS // 10
    axes.plot(gaps, strengths, color=charts.INK, linewidth=1.1, marker="." if few else "")
    cut = np.flatnonzero(result.changes)
    axes.plot(gaps[cut], strengths[cut], "o", color=charts.INK, markerfacecolor="white", mew=1.6)
    low, high = min(strengths.min(), 0), strengths.max()
    # Without the level that a change must reach, the highest ripple would look like one.
    if isinstance(threshold := getattr(result.details, "threshold", None), int | float):
        line = axes.axhline(threshold, color=charts.INK, linestyle=":", linewidth=1)
        charts.legend(axes, [(line, "the least that counts as a change")])
        high = max(high, threshold)
    axes.set(xlim=(0.5, count + 0.5), ylim=(low, high + 0.1 * (high - low or 1)))
    axes.set(xlabel=result.unit.capitalize(), ylabel="Strength")
    axes.locator_params(axis="x", integer=True)
