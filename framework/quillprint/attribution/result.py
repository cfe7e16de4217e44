"""The answer for one questioned text."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import attrs

from quillprint.documents import Document
from quillprint.results import NOT_IN_JSON, Provenance, Result, plain, written_as
from quillprint.verification.verdicts import Verdict

if TYPE_CHECKING:
    from quillprint.verification.result import Verification

ASSUMPTION = "This assumes that the author is among the candidates."
OPEN_ASSUMPTION = (
    "The probabilities assume that, before the text was read, the chance of an author who is none "
    "of the candidates was {}, and that the candidates were equally likely."
)
UNTESTED = "This method does not say how often it is right; `evaluate` tests it on the candidates."
_MOST_STRETCHES_TOLD = 4


def percent(probability: float) -> str:
    """Write a probability without rounding it to a certainty."""
    if 0.01 <= probability <= 0.99:
        return f"{probability:.0%}"
    return "under 1%" if probability < 0.01 else "over 99%"


@attrs.frozen
class Ranked:
    author: str
    # Higher is more alike.
    score: float
    # That this candidate wrote the text; None for a method that cannot tell.
    probability: float | None = None


@attrs.frozen
class Window:
    """One step of a rolling attribution; `start` and `end` are offsets in the text."""

    start: int
    end: int
    author: str | None
    margin: float
    ranking: tuple[Ranked, ...]
    nobody: float | None = None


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
    # The probability that the author is none of the candidates; 0 where the set is closed.
    nobody: float | None = None
    # The log10 likelihood ratio of the first candidate against the second. It needs no prior.
    log10_lr: float | None = None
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

    @property
    def odds(self) -> str:
        """The ratio of the first candidate against the second as a sentence, where there is one."""
        if self.log10_lr is None:
            return ""
        first, second = (entry.author for entry in self.ranking[:2])
        return (
            f"Its style is about {float(f'{10**self.log10_lr:.2g}'):,g} times as likely if {first} "
            f"wrote it as if {second} did."
        )

    @property
    def leaders(self) -> dict[str | None, float]:
        """With windows: the share of the text in which each author is named, the largest first."""
        spans: Counter[str | None] = Counter()
        for stretch in self.stretches:
            if stretch.windows:
                spans[stretch.author] += stretch.end - stretch.start
        return {author: span / spans.total() for author, span in spans.most_common()}

    @property
    def changes_hands(self) -> bool:
        """Whether several candidates each lead for longer than one window, which may be noise."""
        least = min((window.end - window.start for window in self.windows), default=0)
        lasting = (s.author for s in self.stretches if s.windows > 1 and s.end - s.start >= least)
        return len(set(lasting) - {None}) > 1

    @property
    def along(self) -> str:
        """With windows: who leads where, as a sentence."""
        stretches, length = [s for s in self.stretches if s.windows], len(self.document.text)
        if len(stretches) > _MOST_STRETCHES_TOLD:
            parts = [f"{a or 'nobody'} in {percent(share)}" for a, share in self.leaders.items()]
            return (
                f"In {len(stretches):,} stretches, the windows name {', '.join(parts)} of the text."
            )
        if len(stretches) == 1:
            return f"The windows name {stretches[0].author or 'nobody'} throughout."
        parts = [f"{s.author or 'nobody'} to {s.end / length:.0%}" for s in stretches[:-1]]
        parts += [f"{s.author or 'nobody'} to the end" for s in stretches[-1:]]
        return f"The windows name {' of the text, then '.join(parts)}." * bool(parts)

    def to_dict(self) -> dict[str, Any]:
        line, checked = super().to_dict(), self.verification
        keys = attrs.fields_dict(Check)
        found = checked and {key: plain(getattr(checked, key, None)) for key in keys}
        # Spelt out, as a batch may hold millions of entries.
        ranking = [
            {"author": entry.author, "score": entry.score, "probability": entry.probability}
            for entry in self.ranking
        ]
        first = {key: line[key] for key in ("id", "author", "reason", "nobody", "margin")}
        return first | {"ranking": ranking, "verification": found} | line
