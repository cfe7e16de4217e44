"""What the bundled attributors show on a report."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from quillprint.reports.exhibits import Exhibit, Subject, Table
from quillprint_plugins.attributors.findings import Evidence

if TYPE_CHECKING:
    from quillprint_plugins.attributors.marusenko import MarusenkoDetails


def evidence_exhibits(subject: Subject, evidence: Sequence[Evidence]) -> Iterator[Exhibit]:
    """The features that tell the two best candidates apart."""
    heaviest = max((abs(entry.weight) for entry in evidence), default=0) or 1
    columns = ("Feature", "The text has", "Weight")
    for (side, other), sign in ((subject.sides, 1), (subject.sides[::-1], -1)):
        own = [entry for entry in evidence if sign * entry.weight > 0]
        rows = [
            (e.feature, "more" if e.more else "less", round(100 * e.weight / heaviest)) for e in own
        ]
        caption = "More or less than the candidates' average. The heaviest feature counts as 100."
        if any("[word]" in entry.feature.lower() for entry in own):
            caption += " [word] stands for any rarer word, and [Word] for one with a capital."
        yield Table(f"For {side} rather than {other}", columns, rows, caption, bars="Weight")


def marusenko_exhibits(details: "MarusenkoDetails") -> Iterator[Exhibit]:
    """The tables of Marusenko's method, with a row for each parameter."""
    t, critical = np.array(details.t), np.array(details.critical)
    failed = (t >= critical).sum(axis=1).tolist()
    figures = details.units, failed, details.distances, details.probabilities
    yield Table(
        "The text against each candidate",
        ("Candidate", "Units", "Parameters that differ", "Distance", "Probability"),
        list(zip(details.classes, *figures, strict=False)),
        f"The text has {details.units[-1]:,} units, and the {details.rule} rule decides. The "
        "probabilities only restate the distances; they are not the chance of authorship.",
    )
    marked = [
        [f"{value:.2f}{' *' * (value >= limit)}" for value, limit in zip(*row, strict=True)]
        for row in zip(t.T.tolist(), critical.T.tolist(), strict=True)
    ]
    yield Table(
        "Student's t between the text and each candidate",
        ("Parameter", *details.classes),
        [(name, *row) for name, row in zip(details.parameters, marked, strict=True)],
        "A star marks a significant difference: t reaches its critical value.",
    )
    tables = {
        "The mean of each parameter": details.raw,
        "The centred means": details.centred,
        "The normalised means": details.normalised,
        "The critical values of t": details.critical,
    }
    for title, table in tables.items():
        columns = ("Parameter", *(*details.classes, "Questioned text")[: len(table)])
        rows = list(zip(details.parameters, *table, strict=True))
        yield Table(title, columns, rows, folded=table is not details.raw)
