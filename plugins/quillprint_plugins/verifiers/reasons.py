"""The features behind a partial correlation: it is a sum over them of residual times residual."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint_plugins.kernel.extremes import extremes
from quillprint_plugins.kernel.fusion import FittedKernel, Seen
from quillprint_plugins.kernel.views import FittedView, Viewed
from quillprint_plugins.verifiers.exhibits import Reason, reason_exhibits

_PER = 1000


@attrs.frozen
class CorrelationDetails:
    correlation: float
    # The mean score of each known work against the others; None where there is one work.
    known_score: float | None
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
        return reason_exhibits(subject, self.features_for, self.features_against)


def reasons_of(
    kernel: FittedKernel, seen: Seen, sides: Floats, explained: Floats, cases: Ints, count: int
) -> Iterator[tuple[tuple[Reason, ...], tuple[Reason, ...]]]:
    """For each case, list the features that weigh most for and against one author.

    `sides` is (sides, slices) and averages each side's slices, and a case is two sides' numbers.
    `explained` is (sides, reference slices): the weights of each side's regression.
    """
    parts = zip(kernel.views, seen.views, kernel.lengths, seen.lengths, strict=True)
    views = [
        _Departures.of(view, viewed, sides, sides / ours, explained / theirs)
        for view, viewed, theirs, ours in parts
        if view.explain and count
    ]
    for case in cases:
        found = [reason for view in views for reason in view.extremes(case, count)]
        found.sort(key=lambda reason: (-abs(reason.weight), reason.feature))
        yield (
            tuple([reason for reason in found if reason.weight > 0][:count]),
            tuple([reason for reason in found if reason.weight < 0][:count]),
        )


@attrs.frozen(eq=False)
class _Departures:
    """How each side departs from what the reference explains, in one view.

    The features are the reference's, and then those that it lacks.
    """

    view: FittedView
    residuals: Floats  # (sides, features)
    # (features,): each one's place among `names`, or -1 where no side has it.
    places: Ints
    names: Sequence[str]
    rates: Floats  # (names + 1, sides), with zeros last

    @classmethod
    def of(
        cls, view: FittedView, viewed: Viewed, sides: Floats, scaled: Floats, explained: Floats
    ) -> "_Departures":
        features, width = viewed.places.copy(), len(view.names)
        unseen = np.flatnonzero(features < 0)
        features[unseen] = width + np.arange(len(unseen))
        places = np.full(width + len(unseen), -1)
        places[features] = np.arange(len(features))

        # Every slice is taken about the reference's centre, which is the mean of its slices.
        lacking = (scaled.sum(axis=1) - explained.sum(axis=1)) / explained.shape[1]
        residuals = np.zeros((len(sides), len(places)), np.float32)
        residuals[:, :width] = (view.values @ -(explained.T + lacking).astype(np.float32)).T
        own = (sparse.csr_array(scaled) @ viewed.values.T).tocoo()
        residuals[own.row, features[own.col]] += own.data

        measured = viewed.measured
        if view.scaling.total is not None and measured.totals is not None:
            sides = sides * _PER / np.maximum(measured.totals, 1)
        rates = np.zeros((len(features) + 1, len(sides)))
        rates[:-1] = measured.values.T @ sides.T
        return cls(view, residuals, places, measured.names, rates)

    def extremes(self, case: Ints, count: int) -> Iterator[Reason]:
        view = self.view
        weights = self.residuals[case[0]] * self.residuals[case[1]]
        chosen = extremes(weights, count, count)
        places = self.places[chosen]
        per = 1 if view.scaling.total is None else _PER
        for feature, place, weight, (questioned, known) in zip(
            chosen.tolist(),
            places.tolist(),
            weights[chosen].tolist(),
            self.rates[places[:, None], case].round(2).tolist(),
            strict=True,
        ):
            if feature < len(view.names):
                name, usual = view.names[feature], view.scaling.usual.item(feature) * per
            else:
                name, usual = self.names[place], 0.0
            weight = float(f"{view.weight * weight:.3g}")
            yield Reason(name, weight, questioned, known, round(usual, 2), extractor=view.extractor)
