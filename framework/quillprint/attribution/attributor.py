"""The attributor kind: it ranks candidates for a text, and may decline to choose."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol, TypeAlias, runtime_checkable

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.components import Component
from quillprint.errors import InputError
from quillprint.text.tokens import Tokens

# Each candidate's works. There are at least two candidates, and every work has words.
Candidates: TypeAlias = Mapping[str, Sequence[Tokens]]


@attrs.frozen(eq=False)
class Decision:
    """A method's scores for one text. The best wins, unless it is tied, improbable or declined."""

    # A finite number for each candidate, in the order given to `fit`. Higher is more alike.
    scores: Floats
    # Why the method names nobody, as a sentence.
    declined: str | None = None
    # An attrs instance with the method's own findings.
    details: Any = None
    warnings: tuple[str, ...] = ()
    # For each candidate, the natural log of the likelihood ratio that they wrote the text rather
    # than an unknown outsider, rising with the score. The result's probabilities come from these.
    log_ratios: Floats | None = None


class Ranker(Protocol):
    """A fitted attributor. Mark it `@stored`, so that it can be saved."""

    def rank(self, texts: Sequence[Tokens]) -> Sequence[Decision | InputError]:
        """Return a decision or an error for each text. No answer depends on another text."""


@runtime_checkable
class LeavesWorksOut(Protocol):
    """A ranker may offer this, so that a text among the candidates' works needs no new fit."""

    def rank_without(
        self, texts: Sequence[Tokens], works: Sequence[Sequence[int]]
    ) -> Sequence[Decision | None]:
        """Rank each text without its `works`, as `labelled` numbers them. None asks for a refit."""


class Attributor(Component):
    """The base class of attributors. A subclass writes `fit`, whose result ranks candidates."""

    kind: ClassVar[str] = "attributor"

    @abstractmethod
    def fit(self, candidates: Candidates) -> Ranker:
        """Learn from the candidates' works."""

    def without_details(self) -> "Attributor":
        """Return a copy that ranks the same but need not explain. Evaluation uses it."""
        return self


def labelled(candidates: Candidates) -> tuple[list[Tokens], Ints]:
    """Return all the works in one list, and the number of each one's author."""
    works = [work for own in candidates.values() for work in own]
    return works, np.repeat(np.arange(len(candidates)), [len(own) for own in candidates.values()])


def best_first(scores: Floats) -> Ints:
    """Return the candidates' numbers from the highest score down, along the last axis."""
    return np.argsort(-scores, axis=-1, kind="stable")
