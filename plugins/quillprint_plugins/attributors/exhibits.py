"""What the bundled attributors show on a report."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from quillprint.reports.exhibits import Exhibit, Subject, Table
from quillprint_plugins.attributors.findings import Evidence
from quillprint_plugins.features.mask_key import key_to_masks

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
        title = f"For {side} rather than {other}"
        yield Table(title, columns, rows, caption, "Weight", full_bar=100)
    yield from key_to_masks(entry.feature for entry in evidence)


def marusenko_exhibits(details: "MarusenkoDetails") -> Iterator[Exhibit]:
    """The tables of Marusenko's method."""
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
        """Whichever are more, the texts or the parameters, run down the page."""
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
