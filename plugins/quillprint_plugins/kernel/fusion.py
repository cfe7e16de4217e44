"""The fused kernel: the weighted mean of the views' cosines, about the reference's centre."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import RecipeError, option
from quillprint.arrays import Floats
from quillprint.features.similarity import Similarity
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.clause_shapes import ClauseShapes
from quillprint_plugins.features.frames import Frames
from quillprint_plugins.features.prefixes import Prefixes
from quillprint_plugins.features.words import Words
from quillprint_plugins.kernel.gram import gram
from quillprint_plugins.kernel.measured_view import MeasuredView
from quillprint_plugins.kernel.views import FittedView, View, Viewed
from quillprint_plugins.similarity.cosine import Cosine

# A view with few features has noisy cosines, and so a lower weight.
VIEWS = (
    View(Characters(n=2), weight=0.8),
    View(Characters(n=3), weight=1.5),
    View(Prefixes(), weight=0.8),
    View(Words(punctuation=True), weight=1.2, explain=True),
    View(Frames(n=2, keep=200), explain=True),
    View(ClauseShapes(), weight=0.4),
)
# A slice this near to the centre has no direction in the view, only rounding error.
_LEAST_SQUARED_LENGTH = 1e-2


@attrs.frozen
class Kernel:
    """Which views of a slice are taken, and how they are scaled and fused."""

    views: tuple[View, ...] = option(VIEWS, "Each a feature extractor, with its weight.")
    smoothing: float = option(0.2, "Added to the variance of a count's root.", above=0)
    clip: float = option(1.6, "The most deviations that one feature counts for.", above=0)
    similarity: Similarity | None = option(
        None, "How two slices are compared in each view; the cosine otherwise."
    )
    measured_features: int = option(
        1000, "How many features of each view a measure other than the cosine gets.", at_least=1
    )

    def __attrs_post_init__(self) -> None:
        if not self.views:
            raise RecipeError("views: give at least one.")

    @property
    def is_linear(self) -> bool:
        """Whether the kernel is a sum over features, so that each feature's part can be given."""
        return self.similarity in (None, Cosine())

    def fit(self, slices: Sequence[Tokens]) -> tuple["FittedKernel", Floats]:
        """Learn from slices of one length; return that, and their own (slices, slices) kernel."""
        views, centres, lengths = [], [], []
        fused = np.zeros((len(slices), len(slices)), np.float32)
        total = sum(view.weight for view in self.views)
        for view in self.views:
            fitted = view.fit(slices, self.smoothing, self.clip)
            if self.similarity is None or self.is_linear:
                products = gram(fitted.values)
            else:
                fitted, products = MeasuredView.of(fitted, self.similarity, self.measured_features)
            centre = products.mean(axis=1, dtype=np.float64)
            length = lengths_of(products.diagonal() - 2 * centre + centre.mean())
            views.append(attrs.evolve(fitted, weight=view.weight / total))
            centres.append(centre)
            lengths.append(length)
            fused += views[-1].weight * _cosines(products, centre, centre, centre, length, length)
        return FittedKernel(tuple(views), np.array(centres), np.array(lengths)), fused


@attrs.frozen(eq=False)
class Seen:
    """New slices, with their kernel values against the reference and themselves."""

    to_reference: Floats  # (slices, reference slices): the kernel
    to_itself: Floats  # (slices,): 1, unless a slice lies at the centre of some view
    views: tuple[Viewed, ...]
    centres: Floats  # (views, slices): the product with the reference's centre
    lengths: Floats  # (views, slices): the distance from that centre


@stored("fitted kernel")
@attrs.frozen(eq=False)
class FittedKernel:
    views: tuple[FittedView, ...]  # their weights sum to 1
    centres: Floats  # (views, reference slices), as in `Seen`
    lengths: Floats  # (views, reference slices)

    @property
    def is_linear(self) -> bool:
        """As `Kernel.is_linear`. If it is not, scores must come from `see`."""
        return not isinstance(self.views[0], MeasuredView)

    def see(self, slices: Sequence[Tokens]) -> Seen:
        """Compute the kernel for new slices. No value depends on the other slices given."""
        fused, own = np.zeros((len(slices), self.centres.shape[1])), np.zeros(len(slices))
        seen = tuple(view.see(slices) for view in self.views)
        centres, lengths = np.empty((2, len(seen), len(slices)))
        for v, (view, viewed) in enumerate(zip(self.views, seen, strict=True)):
            products, ours = view.products(viewed), self.centres[v]
            centres[v] = products.mean(axis=1, dtype=np.float64)
            squares = viewed.squares - 2 * centres[v] + ours.mean()
            lengths[v] = lengths_of(squares)
            cosines = _cosines(products, centres[v], ours, ours, lengths[v], self.lengths[v])
            fused += view.weight * cosines
            own += view.weight * squares / lengths[v] ** 2
        return Seen(fused, own, seen, centres, lengths)

    def among(self, seen: Seen, sums: Floats) -> Floats:
        """(slices, sums): the other slices' kernel with (sums, slices) weighted sums of them."""
        fused = np.zeros(sums.shape[::-1])
        for v, (view, viewed) in enumerate(zip(self.views, seen.views, strict=True)):
            centres, lengths = seen.centres[v], seen.lengths[v]
            weights = sums / lengths
            products = viewed.among(weights) - weights @ centres
            products -= np.outer(centres - self.centres[v].mean(), weights.sum(axis=1))
            fused += view.weight * products / lengths[:, None]
        return fused


def lengths_of(squares: Floats) -> Floats:
    """Return slices' distances from the centre, given their squared distances."""
    return np.asarray(np.sqrt(np.maximum(squares, _LEAST_SQUARED_LENGTH)))


def _cosines(
    products: Floats, left: Floats, right: Floats, reference: Floats, rows: Floats, columns: Floats
) -> Floats:
    """Centre products by each side's product with the centre, and divide by their lengths."""
    cosines: Floats = products - (left - reference.mean())[:, None]
    cosines -= right
    cosines /= rows[:, None]
    cosines /= columns
    return cosines
