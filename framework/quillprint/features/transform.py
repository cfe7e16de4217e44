"""The transform kind: a map from one feature matrix to another."""

from abc import abstractmethod
from typing import ClassVar, Protocol

from quillprint.components import Component
from quillprint.features.matrix import Features


class FittedTransform(Protocol):
    """What `Transform.fit` returns: a `@stored` object, or the transform itself."""

    def apply(self, features: Features) -> Features:
        """Transform the features. Each new row must depend on its own old row alone."""


class Transform(Component):
    """The base class of transforms. A subclass writes `fit`."""

    kind: ClassVar[str] = "transform"
    # Whether the transform is undefined on negative values.
    needs_non_negative: ClassVar[bool] = False

    @abstractmethod
    def fit(self, features: Features) -> FittedTransform:
        """Learn from the reference's rows, and return an object with the method `apply`."""

    def gives_negative(self, given_negative: bool) -> bool:
        """Whether the output can be negative, given whether the input can."""
        return given_negative
