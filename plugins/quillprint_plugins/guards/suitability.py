"""A guard against a reference of another kind than the case.

Two novels set against news reports share their distance from the news, and any verifier takes
that for one author's style. So each side is measured as the reference's own slices are, with
their author left out: by its words that the reference lacks, by its use of the commonest tokens,
and by its distance from the nearest slices.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats
from quillprint.features.counting import count_ngrams
from quillprint.features.matrix import Features
from quillprint.storage import stored
from quillprint.text.corpus import Corpus
from quillprint.text.slicing import cover
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Guard
from quillprint.verification.lengths import USUAL
from quillprint.verification.reference import Reference
from quillprint.verification.verifier import Case
from quillprint.workers import batched
from quillprint_plugins.guards.wording import subject_of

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
# Text in the reference's language has over half of its share of common words, whatever its kind.
_LEAST_COVERAGE = 1 / 3
_SIDES_TOGETHER = 100


@attrs.frozen
class Standing:
    """How one side of a case stands to the reference."""

    # 0 for a typical reference text. Two sides at 1 are further out than 98 in 100 good cases.
    strangeness: float
    # Its share of the reference's common words, over the reference's own share of them.
    coverage: float
    # The length of the slices that it was judged in.
    words: int


@attrs.frozen
class Suitability(Guard):
    """Withholds the ratio where the reference is of another genre, period or language."""

    tasks = ("verify",)
    needs_calibrator = True

    max_strangeness: float | None = option(
        1.0, "How unlike the reference a case may be; 1 passes 98 in 100 good cases.", above=0
    )
    same_language: bool = option(True, "Withhold it if the reference's common words are missing.")

    def check(self, cases: Sequence[Case], corpus: Corpus) -> Sequence[Case]:
        reference = Reference.of(corpus)
        able = [case for case in cases if case.lengths.shorter and not case.reason]
        standings, checked = _standings(able, reference), {}
        for case in able:
            sides = standings.get((case.questioned,)), standings.get(case.known)
            if sides[0] and sides[1]:
                limit = self.max_strangeness
                checked[case] = attrs.evolve(
                    case,
                    reason=self._reason(sides[0], sides[1]),
                    strangeness=strangeness_of(sides[0], sides[1]) if limit else 0.0,
                )
        return [checked.get(case, case) for case in cases]

    def prepare(self, corpus: Corpus) -> None:
        for lengths in USUAL:
            _norms(Reference.of(corpus), lengths.questioned)

    def _reason(self, questioned: Standing, known: Standing) -> str | None:
        foreign = [side.coverage < _LEAST_COVERAGE for side in (questioned, known)]
        if self.same_language and any(foreign):
            return (
                f"{subject_of(foreign)} not in the language of the reference, as its common words "
                "are missing. Supply questioned, known and reference texts in one language."
            )
        limit = self.max_strangeness
        if limit is None or strangeness_of(questioned, known) <= limit:
            return None
        nearer, further = sorted((questioned, known), key=lambda side: side.strangeness)
        if nearer.strangeness > limit / 2 or nearer.words < further.words:
            return (
                "The reference is unsuitable: the case's texts are unlike "
                "it, which would make any two authors look alike. Supply a reference of the same "
                "genre, period and spelling."
            )
        return (
            f"{subject_of([further is questioned, further is known])} of another kind than the "
            "reference and the other side, which would make even one author look like two. "
            "Supply known texts and a reference of the questioned text's genre and period."
        )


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
        """Measure the slices of a reference in which at least two authors fill one."""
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
        """Measure each side, which is a questioned text or a candidate's known texts."""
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
    """A weighted mean of the sides' strangeness, in which longer slices count for more."""
    sides = sorted((questioned, known), key=lambda side: side.strangeness)
    weights = [
        share * side.words**0.75 for share, side in zip(_NEARER_AND_FURTHER, sides, strict=True)
    ]
    return float(np.average([side.strangeness for side in sides], weights=weights))


def _norms(reference: Reference, side_words: int) -> Norms | None:
    """The norms for the longest slices that a side fills, if two authors fill them too."""
    words = reference.slice_words(side_words)
    if sum(total >= words for total in reference.author_words) < 2:
        return None
    return reference.memo(("norms", words), lambda _: Norms.of(reference, words))


def _standings(cases: Sequence[Case], reference: Reference) -> dict[tuple[Tokens, ...], Standing]:
    groups: dict[Norms, list[tuple[Tokens, ...]]] = {}
    for side in dict.fromkeys(s for case in cases for s in ((case.questioned,), case.known)):
        if norms := _norms(reference, sum(text.word_count for text in side)):
            groups.setdefault(norms, []).append(side)
    return {
        side: standing
        for norms, sides in groups.items()
        for batch in batched(sides, lambda _: 1, _SIDES_TOGETHER)
        for side, standing in zip(batch, norms.standings(batch), strict=True)
    }


def _counted(slices: Sequence[Tokens]) -> Features:
    return count_ngrams([text.layer("lower") for text in slices])


def _profiles(counts: Features) -> Floats:
    roots: Floats = np.sqrt(counts.relative().sparse()[:, :_COMMON].toarray())
    return roots


def _measures(unseen: Floats, profiles: Floats, reference: Floats, allowed: Floats) -> Floats:
    """Return (slices, measures), comparing each slice with those that `allowed` marks."""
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
