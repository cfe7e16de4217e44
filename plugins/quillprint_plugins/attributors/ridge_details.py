"""What the ridge attributor tells beside its scores."""

from collections.abc import Iterator

import attrs

from quillprint.reports.exhibits import Exhibit, Subject
from quillprint_plugins.attributors.exhibits import evidence_exhibits
from quillprint_plugins.attributors.findings import (
    Contrast,
    CrossValidation,
    Evidence,
    Table,
    evidence_table,
)

# A margin is unusually narrow where less than this share of the tests had a narrower one.
_NARROW = 0.15
# Hardly any text of the candidates' own kind has a typicality below this.
_UNLIKE = -4


@attrs.frozen
class RidgeDetails:
    # The text was scored in this many slices, against the candidates' slices of that length.
    slices: int
    slice_words: int
    # For the first candidate against the second.
    evidence: tuple[Evidence, ...]
    # The same for the pair that the option `compare` names, or else for the first and the third.
    comparisons: tuple[Contrast, ...]
    # How much more (above 0) or less the text is like the candidates' texts as a whole than their
    # own held-out slices are, in deviations of those.
    typicality: float
    # Each view's share of the score, in the order of the option `kernel.views`.
    view_weights: tuple[float, ...]
    # None where no candidate has a second work to be tested on.
    cross_validation: CrossValidation | None

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        return evidence_exhibits(subject, self.evidence, self.comparisons)

    def tables(self) -> list[Table]:
        return evidence_table(self.evidence)

    @property
    def is_atypical(self) -> bool:
        """Whether the text seems to be of another kind than the candidates'."""
        return self.typicality < _UNLIKE

    @property
    def trust(self) -> str:
        """Say how far to trust this answer."""
        if self.is_atypical:
            return f"{self.overall_trust} This text is unlike theirs, so that does not hold here."
        tested = self.cross_validation
        if tested and tested.accuracy_at_margin is None and tested.narrower < _NARROW:
            return (
                f"{self.overall_trust} Few had a margin as narrow as this one, so that figure "
                "does not hold here."
            )
        if tested is None or tested.accuracy_at_margin is None:
            return self.overall_trust
        share = tested.accuracy_at_margin
        return f"{self.overall_trust} Of those with a margin like this one, {share:.0%} did."

    @property
    def overall_trust(self) -> str:
        if (tested := self.cross_validation) is None:
            return "How often this is right cannot be tested: no candidate has two works to spare."
        some = f" ({tested.candidates_tested} of {tested.candidates} have a work to spare)"
        return (
            f"Tested on the candidates' own works, one left out at a time, {tested.accuracy:.0%} "
            f"of {tested.slices:,} slices of about {tested.words:,} words ranked their author first"
            f"{some * (tested.candidates_tested < tested.candidates)}."
        )
