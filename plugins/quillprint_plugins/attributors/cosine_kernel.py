"""The kernel between slices in one view, for the ridge attributor."""

from functools import cached_property

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint_plugins.kernel.fusion import lengths_of
from quillprint_plugins.kernel.views import FittedView, Viewed


@stored("cosine kernel")
@attrs.frozen(eq=False)
class CosineKernel:
    """The cosine of two slices, once the direction of the mean slice is taken out of both.

    A text of another length or subject lies nearer to zero along that direction. Subtracting the
    mean itself would count this for some candidates and against others.
    """

    centre: Floats  # (features,): the mean slice, as a unit vector
    along: Floats  # (slices,): each one's product with the centre
    lengths: Floats  # (slices,): the length of the rest

    @classmethod
    def fit(cls, view: FittedView) -> "CosineKernel":
        values = view.values
        mean = values @ np.ones(values.shape[1], np.float32)
        centre = mean / (float(np.sqrt(np.square(mean, dtype=float).sum())) or 1)
        along = values.T @ centre.astype(float)
        squares = np.bincount(values.indices, values.data**2, values.shape[1])
        return cls(centre, along, lengths_of(squares - along**2))

    @cached_property
    def reach(self) -> float:
        """The length of the mean slice."""
        return float(self.along.mean()) or 1.0

    def place(self, viewed: Viewed) -> tuple[Floats, Floats]:
        """Return `along` and `lengths` for new slices."""
        known = viewed.places >= 0
        centre = np.zeros(len(known))
        centre[known] = self.centre[viewed.places[known]]
        along = viewed.values.T @ centre
        return along, lengths_of(viewed.squares - along**2)

    def between(self, products: Floats, along: Floats, lengths: Floats, rows: Ints) -> Floats:
        """Turn some slices' products with the fitted slices `rows` into their kernel."""
        kernel = products - np.outer(along, self.along[rows])
        kernel /= lengths[:, None]
        kernel /= self.lengths[rows]
        return np.asarray(kernel)

    def by_feature(self, view: FittedView, weights: Floats) -> Floats:
        """Turn (slices, k) weights on the kernel into (features, k) weights on the features."""
        weights = (weights / self.lengths[:, None]).astype(np.float32)
        table = view.values @ weights
        table -= np.outer(self.centre, (self.along @ weights).astype(np.float32))
        return np.asarray(table)
