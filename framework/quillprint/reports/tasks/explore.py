"""The report on a corpus: its trees, its map, its distances, and Zeta."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from quillprint.exploration.result import Exploration
from quillprint.exploration.zeta import Zeta
from quillprint.reports import charts
from quillprint.reports.exhibits import Table
from quillprint.reports.formatting import counted, percent
from quillprint.reports.sheet import Block, Formatted, Heading, Sheet, TextsFigure
from quillprint.reports.tasks.corpus_figures import Texts, draw_points, figures

if TYPE_CHECKING:
    from matplotlib.axes import Axes

QUESTION = "Which texts are alike?"
LIMITS = (
    "Nearness is no proof of authorship: genre, period and subject also make it.",
    "A tree always has branches and a text always has a nearest neighbour, even where nothing is "
    "really close. Trust the groups that the consensus tree keeps.",
    "A map shows two directions out of many, so texts that touch on it may lie far apart.",
)
_LOADINGS_SHOWN = 10


def sheet(results: Sequence[Exploration]) -> Sheet:
    if len(results) > 1:
        parts = [(f"Corpus {n}", sheet([result])) for n, result in enumerate(results, 1)]
        return Sheet(finding=f"{len(results)} corpora were explored.", parts=parts)
    (found,) = results
    author = {sample.id: sample.author for sample in found.samples}
    texts = Texts.of(found)
    label = dict(zip(author, found.labels, strict=True))
    closest = min(found.placements, key=lambda placement: placement.neighbours[0].distance)
    finding = f"The two most alike texts are {label[closest.id]} and {label[closest.nearest]}."
    explanation = ["Nearness in style is no proof of authorship."]
    facts = {"Texts": f"{len(author):,}", "Features": f"{len(found.features.names):,}"}
    if agreement := found.agreement:
        finding, explanation = agreement, [f"{finding} {explanation[0]}"]
        facts["Authors"] = f"{len(texts.series):,}"
    nearest = Table(
        "Each text's nearest neighbour",
        ("Text", "Words", "Nearest", "Distance", "Same author"),
        [
            (
                label[p.id],
                p.words,
                label[p.nearest],
                p.neighbours[0].distance,
                p.author == author[p.nearest] if p.author and author[p.nearest] else None,
            )
            for p in found.placements
        ],
    )
    evidence = [*figures(found, texts), nearest, *_loadings(found)]
    if found.zeta:
        evidence += _zeta(found.zeta, texts)
    return Sheet(
        finding=finding,
        explanation=explanation,
        facts=facts,
        warnings=found.warnings,
        evidence=evidence,
    )


def _loadings(found: Exploration) -> Iterator[Block]:
    if (loadings := found.map.loadings) is None:
        return
    rows = [
        (axis + 1, found.features.names[feature], float(column[feature]))
        for axis, column in enumerate(loadings.T[:2])
        for feature in np.argsort(-np.abs(column), kind="stable")[:_LOADINGS_SHOWN].tolist()
    ]
    columns = ("Axis", "Feature", "Loading")
    yield Table("The features behind the map's axes", columns, rows, bars="Loading", folded=True)


def _zeta(zeta: Zeta, texts: Texts) -> Iterator[Block]:
    first, second = zeta.groups
    yield Heading(f"Zeta: {first} against {second}")
    caption = (
        f"The share of each side's segments of {counted(zeta.segment_words, 'word')} that have "
        "the word. Zeta is the difference."
    )
    for group, markers in zip(zeta.groups, (zeta.preferred, zeta.avoided), strict=True):
        rows = [(m.word, *(Formatted(percent(s), s) for s in m.shares), m.zeta) for m in markers]
        yield Table(
            f"Words that mark {group}", ("Word", *zeta.groups, "Zeta"), rows, caption, "Zeta"
        )

    owners = zeta.owners.tolist()

    def draw(axes: "Axes") -> None:
        draw_points(axes, zeta.points, owners, texts, size=4)
        axes.set_xlabel(f"Words that mark {charts.label(first)}")
        axes.set_ylabel(f"Words that mark {charts.label(second)}")
        axes.locator_params(steps=[1, 2, 5, 10])
        charts.as_percent(axes, "xy")

    yield TextsFigure(
        "Craig's plot",
        draw,
        "A point for each segment, by its share of each side's words. The words were chosen on "
        "these two sides, so the sides would part even by chance; it is other texts that tell.",
        texts.map_inches,
        wide=True,
        data={"points": texts.points(zeta.points, owners)},
    )
