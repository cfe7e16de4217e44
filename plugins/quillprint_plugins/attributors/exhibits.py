"""What the bundled attributors show on a report."""

from collections.abc import Iterator, Sequence

from quillprint.reports.exhibits import Exhibit, Subject, Table
from quillprint_plugins.attributors.findings import Evidence
from quillprint_plugins.features.mask_key import key_to_masks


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
