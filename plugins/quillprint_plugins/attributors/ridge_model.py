"""A ridge regression for each view, on slices of one length, and the weighing of the views."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint.text.slicing import windows
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors.findings import HeldOutMargins
from quillprint_plugins.attributors.layout import SliceLayout
from quillprint_plugins.attributors.open_set import Background
from quillprint_plugins.attributors.view_ridge import HeldOut, Scored, ViewRidge
from quillprint_plugins.sampling import evenly

# The deviation of strangers' scores is drawn towards the kernel's own, as if by so many works.
_WORKS_FOR_SPREAD = 4
# A candidate's own such deviation is drawn towards everybody's, as if by so many other authors.
_AUTHORS_FOR_SPREAD = 4
# A kernel that varies less than this has too few slices to show its deviation.
_LEAST_SPREAD = 0.005
# A view that seems to tell nobody apart keeps this separation, so that the weights never vanish.
_LEAST_SEPARATION = 0.05
# Works that share no feature must not make typicality infinite.
_LEAST_COSINE = 1e-3
# So many slices are cut into pieces, to show how typicality falls with a text's length.
_SLICES_CUT = 12


@attrs.frozen(eq=False)
class Scores:
    """Texts, each the mean of its slices."""

    # (texts, candidates): in deviations of the scores that other candidates' slices get.
    values: Floats
    # (texts,): the cosine with the mean slice, over that of the candidates' own held-out slices.
    typicality: Floats
    pooling: sparse.csr_array  # (texts, slices)
    views: Sequence[Scored]
    # For each text, the fitted slices that were left out; empty if none were for any.
    without: Sequence[Ints]


@stored("ridge model", revision=2)
@attrs.frozen(eq=False)
class RidgeModel:
    words: int
    ridges: tuple[ViewRidge, ...]
    factors: Floats  # (views, candidates): what the scores are multiplied by
    shares: Floats  # (views,): each one's share of the whole
    background: Background
    trials: HeldOutMargins | None
    # The (lengths, views) typicality of the candidates' slices, and of pieces of them.
    lengths: Floats
    typicality: Floats
    warnings: tuple[str, ...]

    @classmethod
    def of(
        cls,
        fits: Sequence[tuple[ViewRidge, HeldOut]],
        slices: Sequence[Tokens],
        words: int,
        warnings: tuple[str, ...],
    ) -> "RidgeModel":
        """Weigh each view by how far it sets held-out works' authors above the other candidates."""
        ridges, held = zip(*fits, strict=True)
        layout = ridges[0].layout
        authors = np.concatenate([p.members[p.tested_authors] for p in layout.panels])
        tested = len(np.unique(authors))
        deviations, own = np.array([_moments(layout, h.scores, h.spread) for h in held]).T
        separations = np.maximum(own / deviations, _LEAST_SEPARATION)
        # Few tested authors say little, so the views are drawn together as if by one more, for
        # whom no view has earned more than the usual weight.
        weights = np.array([ridge.view.weight for ridge in ridges])
        untested = np.minimum(weights, np.median(weights)) * separations.mean()
        shares = tested * weights * separations + untested
        shares /= shares.sum()
        factors = shares / deviations

        by_panel = zip(*(h.scores for h in held), strict=True)
        fused = [np.tensordot(factors, scores, 1) for scores in by_panel]
        spread = float(factors @ [h.spread for h in held])
        deviation, separation = _moments(layout, fused, spread)
        widths = deviation * _widths(layout, fused)
        fused = [table / widths[p.members] for p, table in zip(layout.panels, fused, strict=True)]
        lengths, falls = _typicality_by_length(ridges, slices)
        means = np.maximum([h.typicality.mean() for h in held], _LEAST_COSINE)
        cosines = shares @ ([h.typicality for h in held] / means[:, None])
        return cls(
            words,
            ridges,
            np.outer(factors, 1 / widths),
            shares,
            Background(
                separation / deviation,
                tested,
                sum(len(panel.tested) for panel in layout.panels),
                len(np.unique(layout.groups)),
                float(cosines.std()),
            ),
            HeldOutMargins.of(fused, layout, words),
            lengths,
            falls * means,
            warnings,
        )

    @property
    def layout(self) -> SliceLayout:
        return self.ridges[0].layout

    def score(self, texts: Sequence[Sequence[Tokens]], without: Sequence[Ints] = ()) -> Scores:
        """Score texts, given as slices; `without` has each one's fitted slices to leave out."""
        slices, counts = [piece for own in texts for piece in own], np.array(list(map(len, texts)))
        bounds = np.append(0, np.cumsum(counts))
        pooling = sparse.csr_array((np.repeat(1 / counts, counts), np.arange(len(slices)), bounds))
        runs = list(zip(map(slice, bounds, bounds[1:]), without, strict=False))
        views = [ridge.score(slices, runs) for ridge in self.ridges]
        values = sum(f * (pooling @ v.scores) for f, v in zip(self.factors, views, strict=True))
        sizes = np.log([own[0].word_count for own in texts])
        usual = np.array([np.interp(sizes, np.log(self.lengths), t) for t in self.typicality.T])
        found = np.array([pooling @ view.typicality for view in views])
        return Scores(np.asarray(values), self.shares @ (found / usual), pooling, views, without)


def _moments(layout: SliceLayout, scores: Sequence[Floats], spread: float) -> tuple[float, float]:
    """Return the deviation of held-out scores for other candidates, and the mean for the author."""
    own, others, works = [], [], sum(len(panel.tested) for panel in layout.panels)
    for panel, table in zip(layout.panels, scores, strict=True):
        is_own = panel.tested_authors[:, None] == np.arange(len(panel.members))
        own.append(table[is_own])
        others.append(table[~is_own])
    prior = max(spread, _LEAST_SPREAD) ** 2
    if not works:
        return prior**0.5, 0.0
    variance = works * np.concatenate(others).var() + _WORKS_FOR_SPREAD * prior
    return float(np.sqrt(variance / (works + _WORKS_FOR_SPREAD))), np.concatenate(own).mean()


def _widths(layout: SliceLayout, scores: Sequence[Floats]) -> Floats:
    """Return how widely other authors' slices score for each candidate, over the usual width.

    Some candidates resemble several others, and would otherwise take texts from them.
    """
    widths = np.ones(layout.candidates)
    for panel, table in zip(layout.panels, scores, strict=True):
        is_other = panel.tested_authors[:, None] != np.arange(len(panel.members))
        # One other author shows only how far those two are apart.
        if (authors := len(np.unique(panel.tested_authors)) - 2) > 0 and table.any():
            squares = np.mean(table**2, axis=0, where=is_other)
            trust = authors / (authors + _AUTHORS_FOR_SPREAD)
            widths[panel.members] = np.sqrt(trust * squares / squares.mean() + 1 - trust)
    return widths


def _typicality_by_length(
    ridges: Sequence[ViewRidge], slices: Sequence[Tokens]
) -> tuple[Floats, Floats]:
    """Return lengths, and the (lengths, views) typicality at each as a share of a whole slice's.

    A short text lacks most features, and so lies further from the mean slice. The last length is
    twice a slice's, extrapolated.
    """
    sample = evenly(slices, _SLICES_CUT)
    parts = np.array([27, 9, 3, 1])
    pieces = [windows(t, max(t.word_count // n, 1), most=1)[0] for n in parts for t in sample]
    found = []
    for ridge in ridges:
        along, rest = ridge.cosine.place(ridge.view.see(pieces))
        found.append((along / np.hypot(along, rest)).reshape(len(parts), -1).mean(axis=1))
    falls = np.maximum(np.transpose(found), _LEAST_COSINE)
    falls = falls / falls[-1]
    longer = 1 + (1 - falls[-2]) * np.log(2) / np.log(3)
    words = np.mean([text.word_count for text in slices])
    return words / np.append(parts, 0.5), np.vstack([falls, longer])
