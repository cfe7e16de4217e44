"""The verifier kind: a score for a questioned text against one candidate's known texts."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal, Protocol

import attrs

from quillprint.components import Component
from quillprint.errors import InputError
from quillprint.text.tokens import Tokens
from quillprint.verification.lengths import SLICE_LENGTHS as SLICE_LENGTHS
from quillprint.verification.lengths import USUAL as USUAL
from quillprint.verification.lengths import Lengths as Lengths
from quillprint.verification.lengths import round_down as round_down
from quillprint.verification.portfolios import ClassScores as ClassScores
from quillprint.verification.portfolios import ClassVerifier as ClassVerifier
from quillprint.verification.portfolios import OwnScore as OwnScore
from quillprint.verification.portfolios import Portfolio as Portfolio
from quillprint.verification.reference import Reference as Reference
from quillprint.verification.reference import left_out_warning as left_out_warning


@attrs.frozen
class SharedPassage:
    """A passage of the questioned text that also stands in a known one, and was cut."""

    known_id: str
    # Offsets in the questioned text.
    start: int
    end: int
    words: int


@attrs.frozen(eq=False)
class Case:
    """A questioned text and the candidate's known texts, with what the guards have found."""

    questioned: Tokens
    # Empty in attribution, where the candidates' works are the corpus.
    known: tuple[Tokens, ...]
    # Positions in the corpus. The score must be as if those texts had never been in it.
    left_out: frozenset[int] = frozenset()

    task: Literal["verify", "attribute"] = attrs.field(default="verify", kw_only=True)
    # Why no answer is due. The case is still scored.
    reason: str | None = attrs.field(default=None, kw_only=True)
    warnings: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    was_cut: bool = attrs.field(default=False, kw_only=True)
    shared_passages: tuple[SharedPassage, ...] = attrs.field(default=(), kw_only=True)
    # For a calibrator: how unlike the reference the case is; 0 for a typical reference text.
    strangeness: float = attrs.field(default=0.0, kw_only=True)

    @property
    def lengths(self) -> Lengths:
        """The number of words that are left on each side."""
        return Lengths(self.questioned.word_count, sum(text.word_count for text in self.known))

    def cut(
        self, questioned: Tokens, *warnings: str, known: Iterable[Tokens] | None = None
    ) -> "Case":
        """Keep only these parts of the texts, such as `text[keep]`, and say what was cut."""
        kept = self.known if known is None else tuple(text for text in known if text.word_count)
        notes = (*self.warnings, *warnings)
        return attrs.evolve(self, questioned=questioned, known=kept, warnings=notes, was_cut=True)

    def withhold(self, reason: str | None) -> "Case":
        """Give the reason why no answer is due, if there is one. The first reason stands."""
        return attrs.evolve(self, reason=reason) if reason and not self.reason else self

    def leave_out(self, places: Iterable[int], *warnings: str) -> "Case":
        """Answer this case as if the corpus lacked the texts at these positions."""
        if (left_out := self.left_out.union(places)) == self.left_out:
            return self
        return attrs.evolve(self, left_out=left_out, warnings=(*self.warnings, *warnings))


@attrs.frozen
class Score:
    """Higher is more alike. A score is no likelihood ratio; a calibrator makes one from it."""

    value: float
    # An attrs instance with the method's own findings.
    details: Any = None
    warnings: tuple[str, ...] = ()
    # Where the candidate may stand in the reference under another name: the higher score that the
    # case might get without that. It weakens a ratio below 1, and never lifts one above 1.
    without_alias: "Score | None" = attrs.field(default=None, kw_only=True)


class Scorer(Protocol):
    """A fitted verifier: a `@stored` class, or the verifier itself if it learns nothing."""

    def score(self, cases: Sequence[Case]) -> Sequence[Score | InputError]:
        """Return a score or an error for each case. No answer depends on another case."""


class Verifier(Component):
    """The base class of verifiers. A subclass writes `fit`, whose result scores cases."""

    kind: ClassVar[str] = "verifier"
    needs_reference: ClassVar[bool] = True
    # Whether different authors score higher on longer texts. A calibrated case is then cut to
    # the very lengths of its trials.
    drifts_with_length: ClassVar[bool] = True

    @abstractmethod
    def fit(self, reference: Sequence[Tokens]) -> Scorer:
        """Learn from other authors' texts; `text.document.author` names them where known."""
