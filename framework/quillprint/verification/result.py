"""The answer to one verification problem."""

from typing import Any

import attrs

from quillprint.documents import Document
from quillprint.results import NOT_IN_JSON, Result
from quillprint.verification.calibration import Calibration
from quillprint.verification.verdicts import Verdict
from quillprint.verification.verifier import SharedPassage


@attrs.frozen(kw_only=True)
class Opinion:
    """What one verifier finds."""

    verifier: str
    # Higher is more alike. It is 0 where nothing could be scored, and `reason` then says why.
    score: float
    # None where the recipe has no calibrator, and where the ratio is withheld.
    log10_lr: float | None = None
    # None where the recipe has no calibrator.
    verdict: Verdict | None = None
    # The ratio in the words of the ENFSI guideline.
    wording: str | None = None
    # Why the ratio is withheld, and what to supply.
    reason: str | None = None
    calibration: Calibration | None = attrs.field(default=None, repr=False)
    details: Any = attrs.field(default=None, repr=False)


@attrs.frozen
class Opinions:
    """The details of a recipe with a second opinion."""

    opinions: tuple[Opinion, ...]
    # Whether both ratios point the same way; None where one is withheld.
    agree: bool | None


@attrs.frozen(kw_only=True)
class Verification(Result):
    """The answer to one problem. The fields that it shares with `Opinion` mean the same."""

    id: str
    score: float
    log10_lr: float | None = None
    verdict: Verdict | None = None
    wording: str | None = None
    reason: str | None = None
    # What was left to score, once shared passages were cut out.
    questioned_words: int = 0
    known_words: int = 0
    shared_passages: tuple[SharedPassage, ...] = attrs.field(default=(), repr=False)
    calibration: Calibration | None = attrs.field(default=None, repr=False)
    details: Any = attrs.field(default=None, repr=False)
    questioned: Document | None = attrs.field(default=None, repr=False, metadata=NOT_IN_JSON)
    # A report names the known texts by these.
    known_ids: tuple[str, ...] = attrs.field(default=(), repr=False, metadata=NOT_IN_JSON)
    known_author: str | None = attrs.field(default=None, repr=False, metadata=NOT_IN_JSON)

    @property
    def summary(self) -> str:
        """The finding in plain sentences."""
        if self.reason:
            return f"No likelihood ratio is given. {self.reason}"
        if self.log10_lr is None:
            return f"The score is {self.score:.3f}; higher is more alike. A score is no verdict."
        sides = "one author", "different authors"
        favoured, other = sides if self.log10_lr > 0 else sides[::-1]
        times = float(f"{10 ** abs(self.log10_lr):.2g}")
        sentences = [
            f"These styles are about {times:,g} times as likely with {favoured} as with {other}: "
            f"{self.wording}."
        ]
        if isinstance(self.details, Opinions):
            sentences.append(
                "The two methods agree, and this is the more cautious ratio."
                if self.details.agree
                else "The two methods disagree."
            )
        if self.calibration:
            sentences.append(self.calibration.summary)
        return " ".join(sentences)
