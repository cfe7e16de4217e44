"""The features behind a partial correlation: it is a sum over them of residual times residual."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint.features.matrix import Features
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case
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
    texts = list(dict.fromkeys(side for case in cases for side in ((case.questioned,), case.known)))
    numbers = {side: number for number, side in enumerate(texts)}
    parts = zip(kernel.views, seen.views, kernel.lengths, seen.lengths, strict=True)
    views = [
        _Departures.of(view, viewed, sides / ours, explained / theirs, texts)
        for view, viewed, theirs, ours in parts
        if view.explain and count
    ]
    for pair, case in zip(pairs, cases, strict=True):
        rows = [numbers[case.questioned,], numbers[case.known]]
        found = [r for view in views for r in view.extremes(pair, rows, slice_words, count)]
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
    rates: Floats  # (sides' texts, features)
    # The places among `names` of the features that the reference lacks.
    unseen: Ints
    names: Sequence[str]

    @classmethod
    def of(
        cls,
        view: FittedView,
        viewed: Viewed,
        scaled: Floats,
        explained: Floats,
        texts: Sequence[Sequence[Tokens]],
    ) -> "_Departures":
        features, width = viewed.places.copy(), len(view.names)
        unseen = np.flatnonzero(features < 0)
        features[unseen] = width + np.arange(len(unseen))

        # Every slice is taken about the reference's centre, which is the mean of its slices.
        lacking = (scaled.sum(axis=1) - explained.sum(axis=1)) / explained.shape[1]
        residuals = np.zeros((len(scaled), width + len(unseen)), np.float32)
        residuals[:, :width] = (view.values @ -(explained.T + lacking).astype(np.float32)).T
        own = (sparse.csr_array(scaled) @ viewed.values.T).tocoo()
        residuals[own.row, features[own.col]] += own.data

        names, whole = viewed.measured.names, _rates(view, texts)
        columns = whole.aligned(view.names).sparse(), whole.aligned(names).sparse()[:, unseen]
        return cls(view, residuals, sparse.hstack(columns).toarray(), unseen, names)

    def extremes(
        self, pair: Ints, rows: Sequence[int], slice_words: int, count: int
    ) -> Iterator[Reason]:
        view, width = self.view, len(self.view.names)
        weights = self.residuals[pair[0]] * self.residuals[pair[1]]
        chosen = extremes(weights, count, count)
        per = 1 if view.scaling.total is None else _PER * view.scaling.total / slice_words
        for feature, weight, (questioned, known) in zip(
            chosen.tolist(),
            weights[chosen].tolist(),
            self.rates[rows, chosen[:, None]].round(2).tolist(),
            strict=True,
        ):
            if feature < width:
                name, usual = view.names[feature], view.scaling.usual.item(feature) * per
            else:
                name, usual = self.names[self.unseen[feature - width]], 0.0
            weight = float(f"{view.weight * weight:.3g}")
            is_frequent = self.residuals.item(pair[0], feature) > 0 and questioned > usual
            rates = questioned, known, round(usual, 2)
            yield Reason(name, weight, *rates, extractor=view.extractor, is_frequent=is_frequent)


def _rates(view: FittedView, sides: Sequence[Sequence[Tokens]]) -> Features:
    """Measure each side whole, since its slices may overlap or leave parts out."""
    texts = [text for side in sides for text in side]
    measured = (view.vectorizer.transform if view.vectorizer else view.extractor.measure)(texts)
    owners = np.repeat(np.arange(len(sides)), list(map(len, sides)))
    words = np.array([text.word_count for text in texts])
    # Counts are summed over a side's texts, and other measures averaged.
    shares = (words if view.scaling.total is None else _PER) / np.bincount(owners, words)[owners]
    pooling = sparse.csr_array((shares, (owners, np.arange(len(texts)))))
    return Features(pooling @ measured.sparse(), measured.names)
