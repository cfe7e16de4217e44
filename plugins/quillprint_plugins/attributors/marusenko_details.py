"""The figures behind a decision by Marusenko's method, and their tables on a report."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from quillprint.reports.exhibits import Exhibit, Subject, Table
from quillprint_plugins.attributors import findings

Rows = tuple[tuple[float, ...], ...]
# Larger tables are not printed in the terminal, only in the JSON line and the report.
_MOST_CELLS_SHOWN = 60


@attrs.frozen
class MarusenkoDetails:
    rule: str
    parameters: tuple[str, ...]
    # The candidates. The tables have a row for each, and a column for each parameter; `units`,
    # `raw`, `centred` and `normalised` have one more row at the end, for the questioned text.
    classes: tuple[str, ...]
    units: tuple[int, ...]
    raw: Rows
    centred: Rows
    normalised: Rows
    t: Rows
    critical: Rows
    # From the questioned text to each class, in the normalised table.
    distances: tuple[float, ...]
    probabilities: tuple[float, ...]

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        return marusenko_exhibits(self)

    def tables(self) -> list[findings.Table]:
        if len(self.classes) * len(self.parameters) > _MOST_CELLS_SHOWN:
            return []
        names, columns = (*self.classes, "(questioned)"), ("", *self.parameters)
        titled = {"Raw": self.raw, "Centred": self.centred, "Normalised": self.normalised}
        titled["t against the questioned text"] = self.t
        return [
            (title, columns, [(name, *row) for name, row in zip(names, rows, strict=False)])
            for title, rows in titled.items()
        ]


def marusenko_exhibits(details: MarusenkoDetails) -> Iterator[Exhibit]:
    """Yield the tables of Marusenko's method for a report."""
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

    def table(title: str, rows: Sequence[Sequence[object]], caption: str = "") -> Table:
        """Make a table with the texts or the parameters as its rows, whichever are more."""
        names = (*details.classes, "Questioned text")[: len(rows)]
        lines = [
            ("", *details.parameters),
            *((n, *row) for n, row in zip(names, rows, strict=True)),
        ]
        if len(details.parameters) > len(names):
            lines = list(zip(*lines, strict=True))
        return Table(title, list(map(str, lines[0])), lines[1:], caption, folded=not caption)

    starred = [
        [f"{value:.2f}{'*' * (value >= limit)}" for value, limit in zip(*row, strict=True)]
        for row in zip(details.t, details.critical, strict=True)
    ]
    yield table("The parameters", details.raw, "The mean over each side's units.")
    yield table(
        "Student's t between the text and each candidate",
        starred,
        "A star marks a significant difference: t reaches its critical value.",
    )
    yield table("The critical values of t", details.critical)
    yield table("The centred parameters", details.centred)
    yield table("The normalised parameters", details.normalised)
