"""Is the reference of the case's kind?

Two novels set against news reports share their distance from the news, and any verifier takes
that for one author's style. So each side is measured as the reference's own slices are, with
their author left out: by its words that the reference lacks, by its use of the commonest tokens,
and by its distance from the nearest slices.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.features.counting import count_ngrams
from quillprint.features.matrix import Features
from quillprint.storage import stored
from quillprint.text.slicing import cover
from quillprint.text.tokens import Tokens
from quillprint.verification.reference import Reference

_REFERENCE_SLICES, _CASE_SLICES = 300, 20
# The most widespread tokens: those compared with the mean, and with the nearest slices.
_COMMONEST, _COMMON, _NEIGHBOURS = 50, 150, 5
_WEIGHTS = np.array([0.5, 0.25, 0.25])
# Times the median absolute deviation, it gives a normal distribution's deviation.
_NORMAL = 1.4826
# Keeps a reference of near copies from making every other text infinitely strange.
_LEAST_SPREAD = 0.005
# Both sides far out makes strangers look alike, and counts most. One side far out makes one
# author look like two, but may just be an unusual author.
_NEARER_AND_FURTHER = 0.75, 0.25


@attrs.frozen
class Standing:
    """How one side of a case stands to the reference."""

    # 0 for a typical reference text. Two sides at 1 are further out than 98 in 100 good cases.
    strangeness: float
    # Its share of the reference's common words, over the reference's own share of them.
    coverage: float
    # The length of the slices that it was judged in.
    words: int


@stored("suitability norms")
@attrs.frozen(eq=False)
class Norms:
    """What is usual in the reference's slices of one length."""

    words: int
    vocabulary: Sequence[str] = attrs.field(repr=False)  # the most widespread first
    profiles: Floats  # (slices, common tokens): the roots of their shares
    medians: Floats  # (measures,)
    spreads: Floats

    @classmethod
    def of(cls, reference: Reference, words: int) -> "Norms":
        """Two authors must fill a slice; half of them always do, at `Reference.slice_words`."""
        slices = reference.slices(words, _REFERENCE_SLICES)
        counts = _counted(slices.texts)
        counts = counts.columns(np.argsort(-counts.document_frequencies(), kind="stable"))
        shares = counts.relative().sparse().tocoo()
        first, last = np.full(shares.shape[1], len(counts)), np.zeros(shares.shape[1], np.intp)
        np.minimum.at(first, shares.col, slices.authors[shares.row])
        np.maximum.at(last, shares.col, slices.authors[shares.row])
        unseen = np.bincount(shares.row, shares.data * (first == last)[shares.col], len(counts))
        profiles = _profiles(counts)
        others = slices.authors[:, None] != slices.authors
        measures = _measures(
            unseen.astype(np.float64), profiles, profiles, others.astype(np.float64)
        )
        medians = np.median(measures, axis=0)
        spreads = np.maximum(_NORMAL * np.median(np.abs(measures - medians), axis=0), _LEAST_SPREAD)
        return cls(words, counts.names, profiles, medians, spreads)

    def standings(self, sides: Sequence[Sequence[Tokens]]) -> list[Standing]:
        """A side is the questioned text, or the known texts."""
        slices = [cover(side, self.words, _CASE_SLICES) for side in sides]
        counts = _counted([text for own in slices for text in own]).aligned(self.vocabulary)
        unseen = np.maximum(1 - counts.relative().sparse().sum(axis=1), 0)
        profiles, everyone = _profiles(counts), np.ones((len(counts), len(self.profiles)))
        measures = _measures(unseen, profiles, self.profiles, everyone)
        # In short slices chance widens the spread, and a real difference is fewer spreads.
        usual = (self.words / 900) ** (1 / 3)
        strangeness = (measures - self.medians) / self.spreads @ _WEIGHTS / usual
        names = (self.vocabulary[i] for i in range(profiles.shape[1]))
        is_word = np.array([any(map(str.isalpha, name)) for name in names])
        theirs = (self.profiles**2 @ is_word).mean()
        coverage = profiles**2 @ is_word / theirs if theirs else np.ones(len(profiles))
        parts = np.split(np.arange(len(counts)), np.cumsum(list(map(len, slices)))[:-1])
        return [
            Standing(float(strangeness[own].mean()), float(coverage[own].mean()), self.words)
            for own in parts
        ]


def strangeness_of(questioned: Standing, known: Standing) -> float:
    """The case's. A side counts for the more, the longer its slices are."""
    sides = sorted((questioned, known), key=lambda side: side.strangeness)
    weights = [
        share * side.words**0.75 for share, side in zip(_NEARER_AND_FURTHER, sides, strict=True)
    ]
    return float(np.average([side.strangeness for side in sides], weights=weights))


def _counted(slices: Sequence[Tokens]) -> Features:
    return count_ngrams([text.layer("lower") for text in slices])


def _profiles(counts: Features) -> Floats:
    roots: Floats = np.sqrt(counts.relative().sparse()[:, :_COMMON].toarray())
    return roots


def _measures(unseen: Floats, profiles: Floats, reference: Floats, allowed: Floats) -> Floats:
    """(slices, measures), each slice against the reference slices that `allowed` marks."""
    tiny, top = 1e-9, reference[:, :_COMMONEST]
    weights = allowed / allowed.sum(axis=1, keepdims=True)
    means = weights @ top
    variances = np.maximum(weights @ top**2 - means**2, 0)
    variances += 0.3 * variances.mean(axis=1, keepdims=True) + tiny
    from_mean = ((profiles[:, :_COMMONEST] - means) ** 2 / variances).sum(axis=1)

    squares = (profiles**2).sum(axis=1)[:, None] + (reference**2).sum(axis=1)
    distances = np.where(allowed, np.maximum(squares - 2 * profiles @ reference.T, 0), np.inf)
    nearest = np.sort(distances, axis=1)[:, : min(_NEIGHBOURS, int(allowed.sum(axis=1).min()))]
    return np.stack(
        [np.sqrt(unseen), np.log(from_mean + tiny), np.log(nearest.mean(axis=1) + tiny)], axis=1
    )
