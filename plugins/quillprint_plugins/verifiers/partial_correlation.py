"""The default verifier: how alike two texts are in what the reference cannot explain.

1. Cut the case and the reference into slices of one length.
2. Fuse several views of them into one kernel.
3. Take the mean partial correlation of the two sides' slices, given the reference's.
4. State it in deviations from what the reference's authors get as strangers.

After step 2 all is algebra on the kernel, so thousands of trials cost no further counting.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import TypeAlias

import attrs
import numpy as np

from quillprint import InputError, option
from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint.text.slicing import cover
from quillprint.text.tokens import Tokens
from quillprint.verification.calibrator import ScorePrior, TrialScores
from quillprint.verification.lengths import SLICE_RUNGS
from quillprint.verification.reference import Reference
from quillprint.verification.trials import (
    KNOWN_PIECE,
    Excerpt,
    TrialSample,
    draw_groups,
    pair_up,
    trial_scores,
)
from quillprint.verification.verifier import Case, Lengths, Score, Verifier
from quillprint_plugins.kernel.fusion import FittedKernel, Kernel
from quillprint_plugins.verifiers.known_works import known_scores
from quillprint_plugins.verifiers.reasons import CorrelationDetails, reasons_of
from quillprint_plugins.verifiers.residuals import Cohort, Comparison

# Trials are cheap here, so each sample meets several others.
_RIVALS = 4
# Further digits would be rounding, which differs between machines.
_DIGITS = 4
# Enough to spread the cost of each call; more would make the products wider and slower.
_SLICES_TOGETHER = 96
# Known texts are counted again with each such set, which must therefore dwarf them.
_TIMES_THE_KNOWN = 4

_Side: TypeAlias = tuple[Tokens, ...]


@attrs.frozen
class PartialCorrelation(Verifier):
    """How alike two texts are in what the reference cannot explain, over several views.

    The score is in standard deviations above what a stranger would get.
    """

    kernel: Kernel = option(Kernel(), "The views of a slice, and their fusion.")
    ridge: float = option(0.05, "Restrains the regression on the reference.", at_least=0.001)
    author_ridge: float = option(
        1.0, "Restrains it further where reference authors differ, as style does.", at_least=0
    )
    kinship: float = option(
        1.5, "The discount for resembling the same reference texts.", at_least=0
    )
    reference_slices: int = option(500, "The most used of it.", at_least=20, at_most=5000)
    case_slices: int = option(100, "The most used of each side.", at_least=1, at_most=2000)
    reasons: int = option(10, "How many features to list for, and against.", at_least=0)

    def fit(self, reference: Sequence[Tokens]) -> "CorrelationScorer":
        return CorrelationScorer(self, Reference.of(reference))


@stored("correlation model")
@attrs.frozen(eq=False)
class CorrelationModel:
    """The reference in slices of one length."""

    method: PartialCorrelation
    words: int
    kernel: FittedKernel
    gram: Floats  # (slices, slices)
    authors: Ints
    works: Ints
    _held_out: dict[tuple[int, ...], Comparison] = attrs.field(factory=dict, init=False)

    def score(self, cases: Sequence[Case]) -> Iterator[Score]:
        """Cases are counted together, and a side that several share is counted once."""
        sides: dict[_Side, list[Tokens]] = {}
        waiting: list[Case] = []
        for done, case in enumerate(cases, 1):
            for side in ((case.questioned,), case.known):
                if side not in sides:
                    sides[side] = cover(side, self.words, self.method.case_slices)
            waiting.append(case)
            enough = _SLICES_TOGETHER + _TIMES_THE_KNOWN * len(sides[case.known])
            if sum(map(len, sides.values())) >= enough or done == len(cases):
                yield from self._score(waiting, sides)
                sides, waiting = {}, []

    def _score(self, cases: Sequence[Case], sides: dict[_Side, list[Tokens]]) -> Iterator[Score]:
        slices = [piece for own in sides.values() for piece in own]
        seen = self.kernel.see(slices)
        among = partial(self.kernel.among, seen)
        comparison = self._cohort.compare(seen.to_reference, seen.to_itself, among)
        counts = np.array(list(map(len, sides.values())))
        means = np.repeat(np.diag(1 / counts), counts, axis=1)  # (sides, slices)
        numbers = {side: number for number, side in enumerate(sides)}
        pairs = np.array([(numbers[case.questioned,], numbers[case.known]) for case in cases])
        known, columns = np.unique(pairs[:, 1], return_inverse=True)
        scores, correlations = (
            table[np.arange(len(cases)), columns].round(_DIGITS).tolist()
            for table in comparison.scores(means[pairs[:, 0]], means[known], self._kinship)
        )
        found = reasons_of(self.kernel, seen, means, comparison.weights, pairs, self.method.reasons)
        ends = np.cumsum(counts)
        spans = [(range(ends[k] - counts[k], ends[k]), int(counts[q])) for q, k in pairs]
        own = known_scores(comparison, self._kinship, slices, spans)
        for score, correlation, span, reasons in zip(
            scores, correlations, spans, found, strict=True
        ):
            sizes = self.words, span[1], len(span[0]), len(self.gram)
            known_score = round(own[span], _DIGITS) if span in own else None
            yield Score(score, CorrelationDetails(correlation, known_score, *sizes, *reasons))

    def run_trials(self, lengths: Lengths, count: int, seed: int) -> TrialScores:
        sizes = np.bincount(self.works)
        firsts = np.cumsum(sizes) - sizes
        owners = self.authors[firsts]
        oeuvres = [np.flatnonzero(owners == author).tolist() for author in range(owners[-1] + 1)]
        questioned, known, piece = (
            min(max(round(words / self.words), 1), self.method.case_slices)
            for words in (lengths.questioned, lengths.known, max(lengths.questioned, KNOWN_PIECE))
        )
        pairs: list[tuple[TrialSample, TrialSample]] = []
        scores = [np.zeros(0)]
        for group in draw_groups(oeuvres, sizes.tolist(), (questioned, known, piece), count, seed):
            if len(oeuvres) - len(group.authors) < 2:
                continue
            held = np.flatnonzero(np.isin(self.authors, group.authors))
            starts = np.searchsorted(held, firsts).tolist()
            table, _ = self._without(group.authors, held).scores(
                _rows([sample.questioned for sample in group.samples], starts, len(held)),
                _rows([sample.known for sample in group.samples], starts, len(held)),
                self._kinship,
            )
            chosen = pair_up(group, _RIVALS, seed)
            pairs += [(group.samples[i], group.samples[j]) for i, j in chosen]
            scores.append(table[tuple(np.transpose(chosen))])
        return trial_scores(pairs, np.concatenate(scores).round(_DIGITS))

    @property
    def _kinship(self) -> float:
        """The option `kinship`, scaled down for short slices, whose weights are noisier."""
        return self.method.kinship * math.sqrt(self.words / SLICE_RUNGS[-1])

    @cached_property
    def _cohort(self) -> Cohort:
        return Cohort.of(self.gram, self.authors, self.method.ridge, self.method.author_ridge)

    def _without(self, authors: tuple[int, ...], held: Ints) -> Comparison:
        """The held-out authors' slices, compared as a case's are, with the others as cohort."""
        if authors not in self._held_out:
            rest = np.delete(np.arange(len(self.gram)), held)
            # The kernel is centred anew, on those others.
            means = self.gram[:, rest].mean(axis=1, dtype=np.float64)
            gram = self.gram - means[:, None] - means + means[rest].mean()
            ridges = self.method.ridge, self.method.author_ridge
            cohort = Cohort.of(gram[np.ix_(rest, rest)], self.authors[rest], *ridges)
            own = gram[np.ix_(held, held)]
            among = partial(np.inner, own)
            found = cohort.compare(gram[np.ix_(held, rest)], own.diagonal(), among)
            self._held_out.setdefault(authors, found)
        return self._held_out[authors]


@stored("correlation scorer")
@attrs.frozen(eq=False)
class CorrelationScorer:
    method: PartialCorrelation
    reference: Reference
    # By the words in a slice; each is made when a case first needs it.
    models: dict[int, CorrelationModel | None] = attrs.Factory(dict)

    def score(self, cases: Sequence[Case]) -> list[Score | InputError]:
        scores: dict[Case, Score | InputError] = dict.fromkeys(cases, InputError(_TOO_SMALL))
        groups: dict[frozenset[int], list[Case]] = {}
        for case in cases:
            if case.lengths.shorter < SLICE_RUNGS[0]:
                scores[case] = InputError(f"a side has under {SLICE_RUNGS[0]} words to score.")
            else:
                groups.setdefault(case.left_out, []).append(case)
        for left_out, group in groups.items():
            scorer = self.method.fit(self.reference.without(left_out)) if left_out else self
            models: dict[CorrelationModel | None, list[Case]] = {}
            for case in group:
                models.setdefault(scorer._model(case.lengths), []).append(case)
            for model, alike in models.items():
                scores.update(zip(alike, model.score(alike), strict=True) if model else ())
        return [scores[case] for case in cases]

    def run_trials(self, lengths: Lengths, count: int, seed: int) -> TrialScores:
        model = self._model(lengths)
        return model.run_trials(lengths, count, seed) if model else trial_scores([], np.zeros(0))

    def prior(self, lengths: Lengths) -> ScorePrior | None:
        """Return the mean scores on novels, news and other prose, from 100 to 10,000 words.

        Strangers score 0 by design, and longer slices set true authors further apart. That was
        measured with the cosine, so another measure is calibrated on the reference alone.
        """
        if not self.method.kernel.is_linear:
            return None
        words = self.reference.slice_words(lengths.shorter)
        return ScorePrior(different=0.0, same=2.6 * (words / SLICE_RUNGS[-1]) ** 0.45)

    def _model(self, lengths: Lengths) -> CorrelationModel | None:
        words = self.reference.slice_words(lengths.shorter)
        if words not in self.models:
            slices, model = self.reference.slices(words, self.method.reference_slices), None
            if slices.authors.any():
                kernel, gram = self.method.kernel.fit(slices.texts)
                model = CorrelationModel(
                    self.method, words, kernel, gram, slices.authors, slices.works
                )
            self.models.setdefault(words, model)
        return self.models[words]


_TOO_SMALL = "the reference needs texts by at least 2 other authors. Add more to it."


def _rows(texts: Sequence[Sequence[Excerpt]], starts: Sequence[int], width: int) -> Floats:
    """(texts, slices): the mean of each text's slices, given where each work's slices start."""
    rows = np.zeros((len(texts), width))
    for row, runs in zip(rows, texts, strict=True):
        for work, first, size in runs:
            row[starts[work] + first :][:size] = 1
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
