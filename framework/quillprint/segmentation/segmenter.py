"""The segmenter kind: changes of style in a sequence of units."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Protocol

import attrs

from quillprint.arrays import Bools, Floats, Ints
from quillprint.components import Component
from quillprint.errors import InputError
from quillprint.text.tokens import Tokens


@attrs.frozen(eq=False)
class Units:
    """A document as its paragraphs, sentences, lines or files.

    A segmenter is given two units or more, each with at least one word in it.
    """

    tokens: Tokens
    bounds: Ints  # (units + 1,): unit i is tokens[bounds[i] : bounds[i + 1]]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def texts(self) -> list[Tokens]:
        """Return the tokens of each unit."""
        return self.tokens.split(self.bounds)


@attrs.frozen(eq=False)
class Changes:
    """A segmenter's answer for one document. Gap i lies between units i and i + 1."""

    found: Bools  # (gaps,)
    strengths: Floats  # (gaps,): finite; higher is more of a change
    # (units,): any integers, the same throughout a segment, and shared by like segments.
    # Without them each segment is a group of its own.
    groups: Ints | None = None
    # An attrs instance with the method's own findings.
    details: Any = None
    warnings: tuple[str, ...] = ()


@attrs.frozen(eq=False)
class Labelled:
    """A training document with its true changes."""

    units: Units
    changes: Bools  # (gaps,): the truth


@attrs.frozen(eq=False)
class Training:
    """The data for `Segmenter.fit`. It always has gaps with a change and gaps without one."""

    # From a folder of authors, these are spliced together from their works.
    documents: Sequence[Labelled]
    # From a folder of authors, also the works themselves: see `work.document.author`.
    works: Sequence[Tokens] = ()


class Finder(Protocol):
    """What `Segmenter.fit` returns: a `@stored` object, or the segmenter itself."""

    def segment(self, documents: Sequence[Units]) -> Sequence[Changes | InputError]:
        """Return each document's changes, or an error for it. No answer depends on another."""


class Segmenter(Component):
    """The base class of segmenters. A subclass writes `segment`, and `fit` if it learns."""

    kind: ClassVar[str] = "segmenter"

    @property
    def learns(self) -> bool:
        """Whether `fit` learns anything; `evaluate` then cross-validates."""
        return type(self).fit is not Segmenter.fit

    @abstractmethod
    def segment(self, documents: Sequence[Units]) -> Sequence[Changes | InputError]:
        """Segment without fitting. A segmenter that must be fitted raises `RecipeError`."""

    def fit(self, training: Training) -> Finder:
        """Learn from documents whose changes are known."""
        return self
