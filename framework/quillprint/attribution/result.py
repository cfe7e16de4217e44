"""The answer for one questioned text."""

from typing import TYPE_CHECKING, Any

import attrs

from quillprint.documents import Document
from quillprint.results import NOT_IN_JSON, Provenance, Result, plain, written_as
from quillprint.verification.verdicts import Verdict

if TYPE_CHECKING:
    from quillprint.verification.result import Verification

ASSUMPTION = "This assumes that the author is among the candidates."
UNTESTED = "This method does not say how often it is right; `evaluate` tests it on the candidates."


@attrs.frozen
class Ranked:
    author: str
    # Higher is more alike. It is no probability.
    score: float


@attrs.frozen
class Window:
    """One step of a rolling attribution; `start` and `end` are offsets in the text."""

    start: int
    end: int
    author: str | None
    margin: float
    ranking: tuple[Ranked, ...]


@attrs.frozen
class Stretch:
    """Neighbouring windows with one author, or a passage that was left out and has none.

    Stretches do not overlap.
    """

    start: int
    end: int
    author: str | None
    windows: int


@attrs.frozen
class Check:
    """The part of the winner's verification that an attribution's JSON line holds."""

    score: float
    log10_lr: float | None
    verdict: Verdict | None
    reason: str | None
    provenance: Provenance


@attrs.frozen(kw_only=True)
class Attribution(Result):
    id: str
    # None where nobody is named; `reason` then says why.
    author: str | None
    reason: str | None = None
    # The best score less the second best.
    margin: float
    # Every candidate, best first, also where nobody is named.
    ranking: tuple[Ranked, ...] = attrs.field(metadata=written_as(tuple[Ranked, ...]))
    assumption: str = ASSUMPTION
    words: int
    # The start and end of each passage that was copied or repeated, and so did not count.
    omitted: tuple[tuple[int, int], ...] = ()
    details: Any = None
    # With a reference: the text against the best candidate's works.
    verification: "Verification | None" = attrs.field(
        default=None, repr=False, metadata=written_as(Check | None)
    )
    windows: tuple[Window, ...] = attrs.field(default=(), repr=False)
    stretches: tuple[Stretch, ...] = ()
    document: Document = attrs.field(repr=False, metadata=NOT_IN_JSON)

    @property
    def trust(self) -> str:
        """How far to trust this answer, in a sentence or two."""
        return str(getattr(self.details, "trust", UNTESTED))

    def to_dict(self) -> dict[str, Any]:
        line, checked = super().to_dict(), self.verification
        keys = attrs.fields_dict(Check)
        found = checked and {key: plain(getattr(checked, key, None)) for key in keys}
        # Spelt out, as a batch may hold millions of entries.
        ranking = [{"author": entry.author, "score": entry.score} for entry in self.ranking]
        first = {key: line[key] for key in ("id", "author", "reason", "margin")}
        return first | {"ranking": ranking, "verification": found} | line
