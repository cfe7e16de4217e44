"""The features behind a partial correlation: it is a sum over them of residual times residual."""

from collections.abc import Iterator

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.features.extractor import FeatureExtractor
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.results import NOT_IN_JSON
from quillprint_plugins.kernel.fusion import FittedKernel, Seen
from quillprint_plugins.kernel.views import FittedView, Viewed

_PER = 1000


@attrs.frozen
class Reason:
    feature: str
    # Its part of the covariance: positive where both sides depart from the reference one way.
    weight: float
    # Uses in 1,000 tokens; for a feature that is no count, its mean.
    questioned: float
    known: float
    reference: float
    # A report finds the feature in the text with it.
    extractor: FeatureExtractor | None = attrs.field(
        default=None, eq=False, repr=False, kw_only=True, metadata=NOT_IN_JSON
    )

    @property
    def summary(self) -> str:
        return f"‹{self.feature}›" if self.questioned or self.known else f"no ‹{self.feature}›"


@attrs.frozen
class CorrelationDetails:
    correlation: float
    slice_words: int
    questioned_slices: int
    known_slices: int
    reference_slices: int
    features_for: tuple[Reason, ...]
    features_against: tuple[Reason, ...]

    @property
    def summary(self) -> str:
        lists = ("for one author", self.features_for), ("against", self.features_against)
        return " ".join(
            f"Weighing most {side}: {', '.join(reason.summary for reason in reasons[:5])}."
            for side, reasons in lists
            if reasons
        )

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        from quillprint_plugins.verifiers.exhibits import reason_exhibits

        return reason_exhibits(subject, self.features_for, self.features_against)


def reasons_of(
    kernel: FittedKernel, seen: Seen, slices: Ints, sides: Floats, regression: Floats, count: int
) -> tuple[tuple[Reason, ...], tuple[Reason, ...]]:
    """Those for and those against. `sides` is (2, slices), and averages each side's slices."""
    found: list[Reason] = []
    explained = sides @ regression  # (2, reference slices)
    parts = zip(kernel.views, seen.views, kernel.lengths, seen.lengths[:, slices], strict=True)
    for view, viewed, theirs, ours in parts:
        if view.explain and count:
            weights, own = _weigh(view, viewed, slices, sides / ours, explained / theirs)
            chosen = _extremes(weights, count)
            rates = _rates(viewed, slices, sides, own[chosen], view.scaling.total is not None)
            for feature, (questioned, known) in zip(chosen.tolist(), rates.tolist(), strict=True):
                if feature < len(view.names):
                    name, usual = view.names[feature], float(view.scaling.usual[feature])
                else:
                    name, usual = viewed.measured.names[int(own[feature])], 0.0
                usual *= 1 if view.scaling.total is None else _PER
                weight = float(f"{weights[feature]:.3g}")
                uses = questioned, known, round(usual, 2)
                found.append(Reason(name, weight, *uses, extractor=view.extractor))
    found.sort(key=lambda reason: (-abs(reason.weight), reason.feature))
    return (
        tuple([reason for reason in found if reason.weight > 0][:count]),
        tuple([reason for reason in found if reason.weight < 0][:count]),
    )


def _weigh(
    view: FittedView, viewed: Viewed, slices: Ints, sides: Floats, explained: Floats
) -> tuple[Floats, Ints]:
    """For the reference's features and then the new ones: the weight, and the place in `viewed`."""
    # Every slice is taken about the reference's centre, which is the mean of its slices.
    centred = explained + (sides.sum(axis=1) - explained.sum(axis=1))[:, None] / explained.shape[1]
    columns, values = viewed.part(slices)
    places, width = viewed.places[columns], len(view.names)
    unseen = np.flatnonzero(places < 0)
    places[unseen] = width + np.arange(len(unseen))
    residuals = np.zeros((2, width + len(unseen)))
    for side, own, weights in zip(residuals, sides @ values, centred, strict=True):
        side[:width] = view.values @ -weights.astype(np.float32)
        side[places] += own
    where = np.full(residuals.shape[1], -1)
    where[places] = columns
    return view.weight * residuals[0] * residuals[1], where


def _extremes(weights: Floats, count: int) -> Ints:
    if len(weights) <= 2 * count:
        return np.arange(len(weights))
    ordered = np.sort(weights)
    outer = np.flatnonzero((weights <= ordered[count - 1]) | (weights >= ordered[-count]))
    outer = outer[np.argsort(weights[outer], kind="stable")]
    return np.append(outer[:count], outer[-count:])


def _rates(viewed: Viewed, slices: Ints, sides: Floats, features: Ints, counted: bool) -> Floats:
    """(features, 2), where a feature of -1 is one that neither side has."""
    measured = viewed.measured.rows(slices)
    rates = np.zeros((len(features), 2))
    values = measured.sparse()[:, features[features >= 0]].toarray()
    if counted and measured.totals is not None:
        values = values * _PER / np.maximum(measured.totals, 1)[:, None]
    rates[features >= 0] = (sides @ values).T
    return rates.round(2)
