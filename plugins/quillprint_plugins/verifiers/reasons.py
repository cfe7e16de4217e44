"""The features behind a partial correlation: it is a sum over them of residual times residual."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeAlias

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint.features.matrix import Features, picked_names
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case
from quillprint_plugins.kernel.extremes import extremes
from quillprint_plugins.kernel.fusion import FittedKernel, Seen
from quillprint_plugins.kernel.views import FittedView, Viewed
from quillprint_plugins.verifiers.exhibits import Reason, reason_exhibits

_PER = 1000

_Side: TypeAlias = tuple[Tokens, ...]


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
    kernel: FittedKernel,
    seen: Seen,
    sides: Floats,
    explained: Floats,
    pairs: Ints,
    cases: Sequence[Case],
    slice_words: int,
    count: int,
) -> Iterator[tuple[tuple[Reason, ...], tuple[Reason, ...]]]:
    """For each case, list the features that weigh most for and against one author.

    `sides` is (sides, slices) and averages each side's slices, and `pairs` holds the numbers of
    each case's two sides. `explained` is (sides, reference slices): the weights of each side's
    regression.
    """
    whole = [((case.questioned,), case.known) for case in cases]
    reasons: list[list[Reason]] = [[] for _ in cases]
    parts = zip(kernel.views, seen.views, kernel.lengths, seen.lengths, strict=True)
    for view, viewed, theirs, ours in parts:
        if view.explain and count:
            departures = _Departures.of(view, viewed, sides / ours, explained / theirs)
            found_here = departures.extremes(pairs, whole, slice_words, count)
            for found, own in zip(reasons, found_here, strict=True):
                found += own
    for found in reasons:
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
    # The names of the features that the reference lacks.
    unseen: Sequence[str]

    @classmethod
    def of(
        cls, view: FittedView, viewed: Viewed, scaled: Floats, explained: Floats
    ) -> "_Departures":
        features, width = viewed.places.copy(), len(view.names)
        unseen = np.flatnonzero(features < 0)
        features[unseen] = width + np.arange(len(unseen))

        # Every slice is taken about the reference's centre, which is the mean of its slices.
        lacking = (scaled.sum(axis=1) - explained.sum(axis=1)) / explained.shape[1]
        residuals = np.zeros((width + len(unseen), len(scaled)), np.float32)
        residuals[:width] = view.values @ -(explained.T + lacking).astype(np.float32)
        residuals[features] += viewed.values @ scaled.T
        return cls(view, residuals.T.copy(), picked_names(viewed.measured.names, unseen))

    def extremes(
        self, pairs: Ints, whole: Sequence[tuple[_Side, _Side]], slice_words: int, count: int
    ) -> Iterator[list[Reason]]:
        """Yield each case's strongest features. `whole` has the texts of each case's two sides."""
        view, width, residuals = self.view, len(self.view.names), self.residuals
        chosen = [extremes(residuals[q] * residuals[k], count, count) for q, k in pairs]
        # Only the chosen features are named, and looked up in the whole texts.
        listed = np.unique(np.concatenate(chosen))
        parts = (
            picked_names(view.names, listed[listed < width]),
            picked_names(self.unseen, listed[listed >= width] - width),
        )
        rows = {side: row for row, side in enumerate(dict.fromkeys(chain.from_iterable(whole)))}
        measured = _rates(view, list(rows))
        rates = np.hstack([measured.aligned(part).dense() for part in parts]).round(2)
        names = list(chain.from_iterable(parts))
        per = 1 if view.scaling.total is None else _PER * view.scaling.total / slice_words
        for (q, k), sides, features in zip(pairs, whole, chosen, strict=True):
            found, columns = [], listed.searchsorted(features)
            for feature, column, weight, (questioned, known) in zip(
                features.tolist(),
                columns.tolist(),
                (residuals[q, features] * residuals[k, features]).tolist(),
                rates[[rows[side] for side in sides], columns[:, None]].tolist(),
                strict=True,
            ):
                usual = view.scaling.usual.item(feature) * per if feature < width else 0.0
                figures = float(f"{view.weight * weight:.3g}"), questioned, known, round(usual, 2)
                is_frequent = residuals.item(q, feature) > 0 and questioned > usual
                found.append(
                    Reason(
                        names[column], *figures, extractor=view.extractor, is_frequent=is_frequent
                    )
                )
            yield found


def _rates(view: FittedView, sides: Sequence[_Side]) -> Features:
    """Measure each side whole, since its slices may overlap or leave parts out."""
    texts = [text for side in sides for text in side]
    measured = (view.vectorizer.transform if view.vectorizer else view.extractor.measure)(texts)
    owners = np.repeat(np.arange(len(sides)), list(map(len, sides)))
    words = np.array([text.word_count for text in texts])
    # Counts are summed over a side's texts, and other measures averaged.
    shares = (words if view.scaling.total is None else _PER) / np.bincount(owners, words)[owners]
    pooling = sparse.csr_array((shares, (owners, np.arange(len(texts)))))
    return Features(pooling @ measured.sparse(), measured.names)
