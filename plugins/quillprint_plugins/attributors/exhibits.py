"""What the bundled attributors show on a report."""

from collections.abc import Iterator, Sequence

from quillprint.reports.exhibits import Exhibit, Subject, Table
from quillprint_plugins.attributors.findings import Contrast, Evidence
from quillprint_plugins.features.mask_key import key_to_masks


def evidence_exhibits(
    subject: Subject, evidence: Sequence[Evidence], others: Sequence[Contrast] = ()
) -> Iterator[Exhibit]:
    """Show the features that tell the two best candidates apart, and then any other pairs."""
    for pair in (Contrast(*subject.sides, tuple(evidence)), *others):
        heaviest = max((abs(entry.weight) for entry in pair.evidence), default=0) or 1
        has_rates = any(entry.rate is not None for entry in pair.evidence)
        columns = ("Feature", "The text has", *["Uses in 1,000 words"] * has_rates, "Weight")
        caption = "More or less than the candidates' average. The heaviest feature counts as 100."
        for side, other, sign in ((pair.author, pair.against, 1), (pair.against, pair.author, -1)):
            rows = [
                (e.feature, e.amount, *[e.rate] * has_rates, round(100 * e.weight / heaviest))
                for e in pair.evidence
                if sign * e.weight > 0
            ]
            title = f"For {side} rather than {other}"
            yield Table(title, columns, rows, caption, "Weight", full_bar=100)
    shown = (evidence, *(pair.evidence for pair in others))
    yield from key_to_masks(entry.feature for own in shown for entry in own)
