"""The partial-correlation verifier for one slice length: it scores cases, and runs trials."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TypeAlias

import attrs
import numpy as np

from quillprint import InputError
from quillprint.arrays import Floats, Ints
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint.verification.calibrator import (
    KNOWN_PIECE,
    Excerpt,
    Trials,
    TrialSample,
    draw_groups,
    pair_up,
)
from quillprint.verification.guard import by_left_out
from quillprint.verification.verifier import SLICE_LENGTHS, Case, Lengths, Score
from quillprint_plugins.kernel.fusion import FittedKernel, Seen
from quillprint_plugins.sampling import SliceOrigins, cover
from quillprint_plugins.verifiers.aliases import SharedNeighbours, shared_neighbours
from quillprint_plugins.verifiers.known_works import known_scores
from quillprint_plugins.verifiers.reasons import CorrelationDetails, reasons_of
from quillprint_plugins.verifiers.residuals import Cohort, Comparison

TOO_SMALL = "the reference needs texts by at least 2 other authors. Add more to it."

# Trials are cheap here, so each sample meets several others.
_RIVALS = 4
# Further digits would be rounding, which differs between machines.
_DIGITS = 4
# Enough to spread the cost of each call; more would make the products wider and slower.
_SLICES_TOGETHER = 96
# Known texts are counted again with each such set, which must therefore dwarf them.
_TIMES_THE_KNOWN = 4

_Side: TypeAlias = tuple[Tokens, ...]


def true_author_score(words: int) -> float:
    """Return the mean score of a true author in slices of this length, as measured on prose."""
    return float(2.6 * (words / SLICE_LENGTHS[-1]) ** 0.45)


@stored("correlation model", revision=2)
@attrs.frozen(eq=False)
class CorrelationModel:
    """The reference in slices of one length."""

    words: int
    kernel: FittedKernel
    gram: Floats  # (slices, slices)
    origins: SliceOrigins
    # The id of a text by each author, for warnings.
    text_ids: dict[int, str]
    # The verifier's options; `discount` is its `kinship`, scaled to this length.
    ridges: tuple[float, float]
    discount: float
    case_slices: int
    reasons: int
    _held_out: dict[tuple[int, ...], Comparison] = attrs.field(factory=dict, init=False)

    def score(self, cases: Sequence[Case]) -> Iterator[Score | InputError]:
        """Score cases in order. They are counted together, and a shared side is counted once."""
        sides: dict[_Side, list[Tokens]] = {}
        waiting: list[Case] = []
        for done, case in enumerate(cases, 1):
            for side in _sides(case):
                if side not in sides:
                    sides[side] = cover(side, self.words, self.case_slices)
            waiting.append(case)
            enough = _SLICES_TOGETHER + _TIMES_THE_KNOWN * len(sides[case.known])
            if sum(map(len, sides.values())) >= enough or done == len(cases):
                scores = dict(self._score_batch(waiting, sides))
                yield from (scores.get(case, InputError(TOO_SMALL)) for case in waiting)
                sides, waiting = {}, []

    def run_trials(self, lengths: Lengths, count: int, seed: int) -> Trials:
        """Score the reference's own slices as cases, holding out a group of authors at a time."""
        authors, sizes = self.origins.authors, np.bincount(self.origins.works)
        firsts = np.cumsum(sizes) - sizes
        works_by_author: dict[int, list[int]] = {}
        for work, author in enumerate(authors[firsts].tolist()):
            works_by_author.setdefault(author, []).append(work)
        questioned, known, piece = (
            min(max(round(words / self.words), 1), self.case_slices)
            for words in (lengths.questioned, lengths.known, max(lengths.questioned, KNOWN_PIECE))
        )
        wanted = questioned, known, piece
        pairs: list[tuple[TrialSample, TrialSample]] = []
        scores, numbers = [np.zeros(0)], np.array(list(works_by_author))
        for group in draw_groups([*works_by_author.values()], sizes.tolist(), wanted, count, seed):
            if len(numbers) - len(group.authors) < 2:
                continue
            held = np.isin(authors, numbers[list(group.authors)])
            starts, width = np.flatnonzero(held).searchsorted(firsts).tolist(), int(held.sum())
            if group.authors not in self._held_out:
                own = self.gram[np.ix_(held, held)]
                parts = self.gram[held], own.diagonal(), partial(np.inner, own)
                self._held_out.setdefault(group.authors, self._cohort.without(held).compare(*parts))
            table, _ = self._held_out[group.authors].scores(
                _rows([sample.questioned for sample in group.samples], starts, width),
                _rows([sample.known for sample in group.samples], starts, width),
                self.discount,
            )
            chosen = pair_up(group, _RIVALS, seed)
            pairs += [(group.samples[i], group.samples[j]) for i, j in chosen]
            scores.append(table[tuple(np.transpose(chosen))])
        trials = Trials.of(pairs, np.concatenate(scores).round(_DIGITS))
        return attrs.evolve(trials, authors=numbers[trials.authors].astype(np.int32))

    @cached_property
    def _cohort(self) -> Cohort:
        return Cohort.of(self.gram, self.origins.authors, *self.ridges)

    def _score_batch(
        self, cases: Sequence[Case], sides: dict[_Side, list[Tokens]]
    ) -> Iterator[tuple[Case, Score]]:
        """Count all slices at once, and compare those of each set of cases with its own cohort."""
        slices = [piece for own in sides.values() for piece in own]
        seen, ends = self.kernel.see(slices), np.cumsum(list(map(len, sides.values())))
        rows = dict(zip(sides, np.split(np.arange(len(slices)), ends[:-1]), strict=True))
        scored: list[tuple[Case, float, CorrelationDetails]] = []
        neighbours: list[SharedNeighbours] = []
        means: list[Floats] = []
        explained, pairs = [], []
        for left_out, places in by_left_out(cases).items():
            removed = self.origins.from_texts(left_out)
            if len(set(self.origins.authors[~removed].tolist())) < 2:
                continue
            cohort = self._cohort.without(removed)
            group = _Group.of([cases[place] for place in places], rows)
            comparison = self._compare(cohort, seen, group.rows)
            scored += self._score_group(group, comparison, [slices[row] for row in group.rows])
            pairs.append(group.pairs + sum(map(len, means)))
            means.append(_widened(group.means, group.rows, len(slices)))
            weights = group.means @ comparison.weights
            explained.append(cohort.about_whole_centre(weights))
            neighbours += shared_neighbours(weights, cohort.authors[cohort.members], group.pairs)
        if scored:
            stacked = np.vstack(means), np.vstack(explained), np.vstack(pairs)
            asked = [case for case, _, _ in scored]
            found = reasons_of(self.kernel, seen, *stacked, asked, self.words, self.reasons)
            usual = true_author_score(self.words)
            for (case, score, details), (pro, contra), shared in zip(
                scored, found, neighbours, strict=True
            ):
                details = attrs.evolve(details, features_for=pro, features_against=contra)
                yield case, shared.allow_for(Score(score, details), usual, self.text_ids)

    def _compare(self, cohort: Cohort, seen: Seen, rows: Ints) -> Comparison:
        """Regress some of the new slices on a cohort."""

        def among(sums: Floats) -> Floats:
            return self.kernel.among(seen, _widened(sums, rows, len(seen.to_itself)))[rows]

        return cohort.compare(seen.to_reference[rows], seen.to_itself[rows], among)

    def _score_group(
        self, group: "_Group", comparison: Comparison, slices: Sequence[Tokens]
    ) -> Iterator[tuple[Case, float, CorrelationDetails]]:
        questioned = group.means[group.pairs[:, 0]]
        known, columns = np.unique(group.pairs[:, 1], return_inverse=True)
        scores, correlations = (
            table[np.arange(len(columns)), columns].round(_DIGITS).tolist()
            for table in comparison.scores(questioned, group.means[known], self.discount)
        )
        spans = [(group.spans[k], len(group.spans[q])) for q, k in group.pairs]
        own = known_scores(comparison, self.discount, slices, spans)
        for case, score, correlation, span in zip(
            group.cases, scores, correlations, spans, strict=True
        ):
            sizes = self.words, span[1], len(span[0]), comparison.weights.shape[1]
            known_score = round(own[span], _DIGITS) if span in own else None
            yield case, score, CorrelationDetails(correlation, known_score, *sizes, (), ())


@attrs.frozen(eq=False)
class _Group:
    """The cases of a batch that leave the same texts out, with their distinct sides."""

    cases: Sequence[Case]
    pairs: Ints  # (cases, 2): the numbers of the questioned and the known side
    rows: Ints  # (slices,): the places of the sides' slices in the batch
    spans: Sequence[range]  # for each side, its places in `rows`
    means: Floats  # (sides, slices): averages each side's slices

    @classmethod
    def of(cls, cases: Sequence[Case], rows: Mapping[_Side, Ints]) -> "_Group":
        numbers: dict[_Side, int] = {}
        pairs = [[numbers.setdefault(side, len(numbers)) for side in _sides(c)] for c in cases]
        counts = np.array([len(rows[side]) for side in numbers])
        ends = np.cumsum(counts).tolist()
        return cls(
            cases,
            np.array(pairs),
            np.concatenate([rows[side] for side in numbers]),
            list(map(range, [0, *ends], ends)),
            np.repeat(np.diag(1 / counts), counts, axis=1),
        )


def _sides(case: Case) -> tuple[_Side, _Side]:
    return (case.questioned,), case.known


def _widened(values: Floats, columns: Ints, width: int) -> Floats:
    """Put the values into these columns of a table of zeros."""
    wide = np.zeros((len(values), width))
    wide[:, columns] = values
    return wide


def _rows(texts: Sequence[Sequence[Excerpt]], starts: Sequence[int], width: int) -> Floats:
    """(texts, slices): the mean of each text's slices, given where each work's slices start."""
    rows = np.zeros((len(texts), width))
    for row, runs in zip(rows, texts, strict=True):
        for work, first, size in runs:
            row[starts[work] + first :][:size] = 1
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
