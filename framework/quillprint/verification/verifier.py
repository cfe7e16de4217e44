"""The verifier kind: a score for a questioned text against one candidate's known texts."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Protocol

import attrs

from quillprint.components import Component
from quillprint.errors import InputError
from quillprint.text.tokens import Tokens
from quillprint.verification.lengths import Lengths


@attrs.frozen(eq=False)
class Case:
    questioned: Tokens
    known: tuple[Tokens, ...]
    # Positions in the reference. The score must be as if those texts had never been in it.
    left_out: frozenset[int] = frozenset()

    @property
    def lengths(self) -> Lengths:
        return Lengths(self.questioned.word_count, sum(text.word_count for text in self.known))


@attrs.frozen
class Score:
    """Higher is more alike. A score is no likelihood ratio; a calibrator makes one from it."""

    value: float
    # An attrs instance with the method's own findings.
    details: Any = None
    warnings: tuple[str, ...] = ()


class Scorer(Protocol):
    """A `@stored` class, or the verifier itself where it learns nothing from the reference."""

    def score(self, cases: Sequence[Case]) -> Sequence[Score | InputError]:
        """Each case's score, which depends on no other case, or the reason why it has none."""


class Verifier(Component):
    kind: ClassVar[str] = "verifier"
    needs_reference: ClassVar[bool] = True
    # Whether different authors score higher on longer texts. A calibrated case is then cut to
    # the very lengths of its trials.
    drifts_with_length: ClassVar[bool] = True

    @abstractmethod
    def fit(self, reference: Sequence[Tokens]) -> Scorer:
        """Learn from other authors' texts; `text.document.author` names them where known."""
