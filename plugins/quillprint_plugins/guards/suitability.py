"""A guard against a reference of another kind than the case.

Two novels set against news reports share their distance from the news, and any verifier takes
that for one author's style. So each side is measured as the reference's own slices are, with
their author left out: by its words that the reference lacks, by its use of the commonest tokens,
and by its distance from the nearest slices.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import attrs
import numpy as np
from scipy import sparse

from quillprint import option
from quillprint.arrays import Bools, Floats
from quillprint.features.extractor import count_ngrams
from quillprint.features.matrix import Features
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint.verification.verifier import USUAL, Reference
from quillprint.workers import batched
from quillprint_plugins.guards.wording import subject_of
from quillprint_plugins.sampling import SliceOrigins, cover, reference_slices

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

# A questioned text or a candidate's known texts, and the reference texts that its case leaves out.
_Side: TypeAlias = tuple[tuple[Tokens, ...], frozenset[int]]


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
    heeds_left_out = True

    max_strangeness: float | None = option(
        1.0, "How unlike the reference a case may be; 1 passes 98 in 100 good cases.", above=0
    )
    same_language: bool = option(True, "Withhold it if the reference's common words are missing.")

    def check(self, cases: Sequence[Case], corpus: Corpus) -> Sequence[Case]:
        reference = Reference.of(corpus)
        able = [case for case in cases if case.lengths.shorter and not case.reason]
        standings, checked = _standings(able, reference), {}
        for case in able:
            questioned, known = map(standings.get, _sides(case))
            if questioned and known:
                limit = self.max_strangeness
                checked[case] = attrs.evolve(
                    case,
                    reason=self._reason(questioned, known),
                    strangeness=strangeness_of(questioned, known) if limit else 0.0,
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


@stored("suitability norms", revision=2)
@attrs.frozen(eq=False)
class Norms:
    """What is usual in the reference's slices of one length."""

    words: int
    vocabulary: Sequence[str] = attrs.field(repr=False)  # the most widespread first
    origins: SliceOrigins
    uses: sparse.csr_array  # (slices, vocabulary): whether the slice has the token
    profiles: Floats  # (slices, common tokens): the roots of their shares
    measures: Floats  # (slices, measures): each slice against the other authors' slices

    @classmethod
    def of(cls, reference: Reference, words: int) -> "Norms":
        """Measure the slices of a reference in which at least two authors fill one."""
        slices, origins = reference_slices(reference, words, _REFERENCE_SLICES)
        counts, authors = _counted(slices), origins.authors
        counts = counts.columns(np.argsort(-counts.document_frequencies(), kind="stable"))
        shares = counts.relative().sparse().tocoo()
        first, last = np.full(shares.shape[1], authors.max()), np.zeros(shares.shape[1], np.intp)
        np.minimum.at(first, shares.col, authors[shares.row])
        np.maximum.at(last, shares.col, authors[shares.row])
        unseen = np.bincount(shares.row, shares.data * (first == last)[shares.col], len(counts))
        profiles, others = _profiles(counts), authors[:, None] != authors
        measures = _measures(unseen.astype(np.float64), profiles, profiles, others)
        return cls(words, counts.names, origins, counts.sparse().astype(bool), profiles, measures)

    def standings(self, sides: Sequence[_Side]) -> dict[_Side, Standing]:
        """Measure each side against the slices that it does not leave out, if there are any."""
        slices = [cover(texts, self.words, _CASE_SLICES) for texts, _ in sides]
        counts = _counted([text for own in slices for text in own]).aligned(self.vocabulary)
        shares, profiles = counts.relative().sparse(), _profiles(counts)
        owners = np.repeat(np.arange(len(sides)), list(map(len, slices)))
        strangeness, coverage = np.full((2, len(owners)), np.nan)
        for left_out in {left_out for _, left_out in sides}:
            rows = np.array([own == left_out for _, own in sides])[owners]
            if (kept := ~self.origins.from_texts(left_out)).any():
                is_used = kept @ self.uses if left_out else np.ones(shares.shape[1], bool)
                unseen = np.maximum(1 - shares[rows] @ is_used, 0)
                strangeness[rows], coverage[rows] = self._standings(unseen, profiles[rows], kept)
        means = (np.bincount(owners, own) / np.bincount(owners) for own in (strangeness, coverage))
        return {
            side: Standing(float(strange), float(covered), self.words)
            for side, strange, covered in zip(sides, *means, strict=True)
            if not np.isnan(strange)
        }

    def _standings(self, unseen: Floats, profiles: Floats, kept: Bools) -> tuple[Floats, Floats]:
        """Return new slices' strangeness and coverage, beside the `kept` reference slices."""
        reference, usual = self.profiles[kept], self.measures[kept]
        measures = _measures(unseen, profiles, reference, np.ones((1, len(reference)), bool))
        medians = np.median(usual, axis=0)
        spreads = np.maximum(_NORMAL * np.median(np.abs(usual - medians), axis=0), _LEAST_SPREAD)
        # In short slices chance widens the spread, and a real difference is fewer spreads.
        strangeness = (measures - medians) / spreads @ _WEIGHTS / (self.words / 900) ** (1 / 3)
        theirs = (reference**2 @ self._is_word).mean()
        return strangeness, profiles**2 @ self._is_word / theirs if theirs else np.ones(len(unseen))

    @cached_property
    def _is_word(self) -> Floats:
        names = (self.vocabulary[n] for n in range(self.profiles.shape[1]))
        return np.array([any(map(str.isalpha, name)) for name in names], float)


def strangeness_of(questioned: Standing, known: Standing) -> float:
    """A weighted mean of the sides' strangeness, in which longer slices count for more."""
    sides = sorted((questioned, known), key=lambda side: side.strangeness)
    weights = [
        share * side.words**0.75 for share, side in zip(_NEARER_AND_FURTHER, sides, strict=True)
    ]
    return float(np.average([side.strangeness for side in sides], weights=weights))


def _norms(reference: Reference, side_words: int) -> Norms | None:
    """Return the norms for the longest slices that a side and two reference authors can fill."""
    words = reference.slice_words(side_words)
    if sum(total >= words for total in reference.author_words) < 2:
        return None
    return reference.memo(("norms", words), lambda _: Norms.of(reference, words))


def _sides(case: Case) -> tuple[_Side, _Side]:
    return ((case.questioned,), case.left_out), (case.known, case.left_out)


def _standings(cases: Sequence[Case], reference: Reference) -> dict[_Side, Standing]:
    groups: dict[Norms, list[_Side]] = {}
    for side in dict.fromkeys(side for case in cases for side in _sides(case)):
        if norms := _norms(reference, sum(text.word_count for text in side[0])):
            groups.setdefault(norms, []).append(side)
    standings: dict[_Side, Standing] = {}
    for norms, sides in groups.items():
        for batch in batched(sides, lambda _: 1, _SIDES_TOGETHER):
            standings |= norms.standings(batch)
    return standings


def _counted(slices: Sequence[Tokens]) -> Features:
    return count_ngrams([text.layer("lower") for text in slices])


def _profiles(counts: Features) -> Floats:
    roots: Floats = np.sqrt(counts.relative().sparse()[:, :_COMMON].toarray())
    return roots


def _measures(unseen: Floats, profiles: Floats, reference: Floats, allowed: Bools) -> Floats:
    """Return (slices, measures), comparing each slice with those that `allowed` marks."""
    tiny, top = 1e-9, reference[:, :_COMMONEST]
    weights = allowed / allowed.sum(axis=1, keepdims=True)
    means = weights @ top
    variances = np.maximum(weights @ top**2 - means**2, 0)
    variances += 0.3 * variances.mean(axis=1, keepdims=True) + tiny
    from_mean = ((profiles[:, :_COMMONEST] - means) ** 2 / variances).sum(axis=1)

    squares = (profiles**2).sum(axis=1)[:, None] + (reference**2).sum(axis=1)
    distances = np.where(allowed, np.maximum(squares - 2 * profiles @ reference.T, 0), np.inf)
    count = min(_NEIGHBOURS, int(allowed.sum(axis=1).min()))
    nearest = np.partition(distances, count - 1, axis=1)[:, :count]
    return np.stack(
        [np.sqrt(unseen), np.log(from_mean + tiny), np.log(nearest.mean(axis=1) + tiny)], axis=1
    )
