"""The feature extractor kind: from tokens to named columns, then through transforms."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.components import Component, option
from quillprint.errors import RecipeError
from quillprint.features.counting import count_ngrams as count_ngrams
from quillprint.features.matrix import Features
from quillprint.features.sweep_cache import measured_once
from quillprint.features.transform import FittedTransform, Transform
from quillprint.storage import stored
from quillprint.symbols import Symbols
from quillprint.text.tokens import Tokens


@attrs.frozen
class FeatureExtractor(Component):
    """The base class of feature extractors. It fits and scales what `measure` returns."""

    kind: ClassVar[str] = "feature_extractor"
    # Whether `measure` can return negative values.
    measures_negative: ClassVar[bool] = False

    scale: Transform | None = option(None, "One transform, applied before `transforms`.")
    transforms: tuple[Transform, ...] = option((), "Transforms, applied in order.")

    def __attrs_post_init__(self) -> None:
        negative = self.measures_negative
        for transform in self.steps:
            if negative and transform.needs_non_negative:
                raise RecipeError(
                    f"transforms: {type(transform).__name__.lower()} cannot take negative values, "
                    "which the step before it gives. Change the order, or the scale."
                )
            negative = transform.gives_negative(negative)

    @abstractmethod
    def measure(self, texts: Sequence[Tokens]) -> Features:
        """Return a row of raw values for each text. A row must depend on its own text alone.

        The columns may be just those that occur in these texts.
        """

    def adapt(self, texts: Sequence[Tokens]) -> Self:
        """Return a copy whose options hold what `measure` must know about the reference."""
        return self

    def select(self, measured: Features) -> Ints:
        """Choose the columns to keep, from the reference's rows."""
        return np.arange(len(measured.names))

    @property
    def steps(self) -> tuple[Transform, ...]:
        """The scaling and the other transforms, in the order in which they run."""
        return (self.scale, *self.transforms) if self.scale else self.transforms

    @property
    def gives_negative(self) -> bool:
        """Whether the final values can be negative."""
        negative = self.measures_negative
        for transform in self.steps:
            negative = transform.gives_negative(negative)
        return negative

    def fit(self, texts: Sequence[Tokens]) -> tuple["Vectorizer", Features]:
        """Learn the vocabulary and the scaling; return the vectorizer and these texts' rows."""
        adapted = self.adapt(texts)
        return adapted.fit_measured(_measured(adapted, texts))

    def fit_measured(self, measured: Features) -> tuple["Vectorizer", Features]:
        """Fit on rows that `measure` has already returned, such as those of one fold."""
        columns = self.select(measured)
        features = measured.columns(columns)
        names, fitted = features.names, []
        for transform in self.steps:
            fitted.append(transform.fit(features))
            features = fitted[-1].apply(features)
        return Vectorizer(self, names, columns, tuple(fitted)), features


@stored("vectorizer")
@attrs.frozen(eq=False)
class Vectorizer:
    """A fitted extractor: it gives any text a row over the same columns."""

    extractor: FeatureExtractor
    names: Sequence[str]  # before the transforms
    columns: Ints  # where they stood in the matrix that it was fitted on
    steps: tuple[FittedTransform, ...]

    def transform(self, texts: Sequence[Tokens]) -> Features:
        """Return the rows of these texts over the fitted columns."""
        return self._finish(_measured(self.extractor, texts).aligned(self.names))

    def transform_measured(self, measured: Features) -> Features:
        """Transform measured rows that have the same columns as `fit_measured` was given."""
        return self._finish(Features(measured.values[:, self.columns], self.names, measured.totals))

    def _finish(self, features: Features) -> Features:
        for step in self.steps:
            features = step.apply(features)
        return features


@attrs.frozen
class NgramExtractor(FeatureExtractor):
    """An extractor that counts n-grams of the sequence that `symbols` returns."""

    # What stands between the symbols in a column's name.
    separator: ClassVar[str] = " "

    n: int | tuple[int, ...] = option(1, "The n-gram's size, or several.", at_least=1, at_most=32)
    top: int | None = option(None, "Keep only this many of the most frequent.", at_least=1)
    cull: float = option(
        0.0, "First drop those found in less than this share of the texts.", at_least=0, at_most=1
    )

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if self.n == ():
            raise RecipeError("n: give at least one size.")

    @abstractmethod
    def symbols(self, text: Tokens) -> Symbols:
        """Return the sequence whose n-grams are counted."""

    def measure(self, texts: Sequence[Tokens]) -> Features:
        """Count the n-grams of each text's symbols."""
        return count_ngrams([self.symbols(text) for text in texts], self.n, self.separator)

    def select(self, measured: Features) -> Ints:
        """Choose the columns, the most frequent first if `top` is set. Ties go by name."""
        counts = measured.column_sums()
        if self.cull:
            counts[measured.document_frequencies() / len(measured) < self.cull] = 0
        if self.top is None:
            return np.flatnonzero(counts)
        least = np.partition(counts, -self.top)[-self.top] if self.top < len(counts) else 0
        columns = np.flatnonzero((counts >= least) & (counts > 0))
        return columns[np.argsort(-counts[columns], kind="stable")[: self.top]]


def _measured(extractor: FeatureExtractor, texts: Sequence[Tokens]) -> Features:
    """Measure texts. The runs of a sweep share the result if only later steps differ."""
    is_counts = type(extractor).measure is NgramExtractor.measure
    later = ("scale", "transforms", "top", "cull") if is_counts else ("scale", "transforms")
    options = attrs.asdict(extractor, recurse=False, filter=attrs.filters.exclude(*later))
    return measured_once((type(extractor), options), extractor.measure, texts, is_counts=is_counts)
