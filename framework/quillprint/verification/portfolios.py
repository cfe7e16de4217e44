"""What a verifier and a calibrator are asked when a whole class is judged at once."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import attrs

from quillprint.text.tokens import Tokens
from quillprint.verification.lengths import Lengths


@attrs.frozen(eq=False)
class Portfolio:
    """One student's texts, as the guards left them. Either side may be empty."""

    new: tuple[Tokens, ...]
    earlier: tuple[Tokens, ...]


@attrs.frozen
class OwnScore:
    """How like its student's earlier work a text is."""

    # In standard deviations above what an outsider's text would get.
    value: float
    lengths: Lengths
    # An attrs instance with the method's own findings.
    details: Any = None


@attrs.frozen
class ClassScores:
    """A verifier's scores for a whole class."""

    # One for each new text of each student with earlier work, in order; None if it has no score.
    new: Sequence[OwnScore | None]
    # Each earlier text against its student's other earlier texts. These are taken to be honest.
    trials: Sequence[OwnScore]


@runtime_checkable
class ClassVerifier(Protocol):
    """A verifier that scores a whole class in one step. Any other is asked case by case."""

    def score_class(self, portfolios: Sequence[Portfolio]) -> ClassScores:
        """Score each student's texts, with the other students as the reference."""


@attrs.frozen
class Rating:
    """What one score says about whether the student wrote the text."""

    log10_lr: float
    # The share of honest essays of these lengths that would score as low, or lower.
    honest_share: float
    # Whether that is rare enough to deserve a look.
    is_unusual: bool


@attrs.frozen
class ClassRatings:
    """A rating for each new score and each trial, by one rule."""

    new: Sequence[Rating]
    trials: Sequence[Rating]
    # The share of honest essays that the rule is set to flag at most.
    false_alarms: float
    # The share of outsiders' essays that it would flag in this class.
    power: float


@runtime_checkable
class ClassCalibrator(Protocol):
    """A calibrator that can allow for what a new assignment does to everybody's score."""

    def rate_class(self, new: Sequence[OwnScore], trials: Sequence[OwnScore]) -> ClassRatings:
        """Rate the new essays, and rate the trials as if they were a new assignment."""
