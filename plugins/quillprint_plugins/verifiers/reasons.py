"""The features behind a partial correlation: it is a sum over them of residual times residual."""

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint_plugins.kernel.fusion import FittedKernel, Seen
from quillprint_plugins.kernel.views import FittedView, Viewed


@attrs.frozen
class Reason:
    feature: str
    # Its part of the covariance: positive where both sides depart from the reference one way.
    weight: float
    # Uses in 1,000 tokens; for a feature that is no count, its mean.
    questioned: float
    known: float
    reference: float

    @property
    def summary(self) -> str:
        return f"‹{self.feature}›" if self.questioned or self.known else f"no ‹{self.feature}›"


def reasons_of(
    kernel: FittedKernel, seen: Seen, regression: Floats, sides: Floats, count: int
) -> tuple[tuple[Reason, ...], tuple[Reason, ...]]:
    """Those for and those against. `sides` is (2, slices) and averages each side's slices."""
    found: list[Reason] = []
    explained = sides @ regression  # (2, reference slices)
    parts = zip(kernel.views, seen.views, kernel.lengths, seen.lengths, strict=True)
    for view, viewed, theirs, ours in parts:
        if view.explain and count:
            found += _in_view(view, viewed, sides / ours, explained / theirs, sides, count)
    found.sort(key=lambda reason: (-abs(reason.weight), reason.feature))
    return (
        tuple([reason for reason in found if reason.weight > 0][:count]),
        tuple([reason for reason in found if reason.weight < 0][:count]),
    )


def _in_view(
    view: FittedView, viewed: Viewed, own: Floats, explained: Floats, sides: Floats, count: int
) -> list[Reason]:
    # Every slice is taken about the reference's centre, which is the mean of its slices.
    centred = explained + (own.sum(axis=1) - explained.sum(axis=1))[:, None] / explained.shape[1]
    unseen, width = np.flatnonzero(viewed.places < 0), len(view.names)
    places = viewed.places.copy()
    places[unseen] = width + np.arange(len(unseen))
    residuals = np.zeros((width + len(unseen), 2))
    residuals[:width] = -(view.values @ centred.T.astype(np.float32))
    residuals[places] += viewed.values @ own.T
    weights = view.weight * residuals[:, 0] * residuals[:, 1]

    per = 1 if view.scaling.total is None else 1000
    rates = np.zeros((len(weights), 3))
    rates[places, :2] = per * (sides @ viewed.measured.relative().values).T
    rates[:width, 2] = per * view.scaling.usual
    chosen = np.arange(len(weights))
    if len(weights) > 2 * count:
        order = np.argpartition(weights, [count, -count])
        chosen = np.append(order[:count], order[-count:])
    return [
        Reason(
            view.names[f] if f < width else viewed.measured.names[int(unseen[f - width])],
            float(f"{weights[f]:.3g}"),
            *rates[f].round(2).tolist(),
        )
        for f in chosen.tolist()
    ]
