"""Trials with known answers, drawn out of the reference, for any verifier.

Authors are held out a group at a time, so that no trial's authors are in its own cohort. A
same-author trial always crosses works: two parts of one work share their subject, and score far
higher than any real case would.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, compress
from random import Random
from typing import NamedTuple, Protocol, runtime_checkable

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.storage import stored
from quillprint.text.slicing import join, stretches
from quillprint.text.tokens import Tokens
from quillprint.verification.calibration import ScorePrior, TrialScores
from quillprint.verification.folds import whole_folds
from quillprint.verification.lengths import Lengths
from quillprint.verification.reference import Reference
from quillprint.verification.verifier import Case, Score, Scorer
from quillprint.workers import stop_if_cancelled

# A quarter of the authors are held out at a time, and they are dealt three times over: false
# verdicts come from a few pairs of like authors, and half of all pairs then meet.
_GROUPS, _DEALS = 4, 3
# More samples of one author in one group would only repeat each other.
_MOST_SAMPLES = 30
# The known side comes from up to three works, in pieces of at least this many words.
KNOWN_PIECE = 900
_KNOWN_WORKS = 3
# Long trials repeat the same text, and are slow, so there are fewer: down to a third.
_WORDS_A_TRIAL = 4000
# A side this much shorter than was asked for is a trial of another length.
_SHORTFALL = 0.85


class Excerpt(NamedTuple):
    """Consecutive units of a work: words, or whatever else the works were measured in."""

    work: int
    first: int
    size: int


@attrs.frozen
class TrialSample:
    """A questioned and a known side by one author."""

    author: int
    questioned: tuple[Excerpt, ...]
    known: tuple[Excerpt, ...]

    @property
    def crosses_works(self) -> bool:
        """Whether the two sides come from different works, as a same-author trial needs."""
        return self.questioned[0].work != self.known[0].work


@attrs.frozen
class Group:
    """Authors that are held out together. A trial sets one sample's side against another's."""

    authors: tuple[int, ...]
    samples: tuple[TrialSample, ...]


@stored("trials")
@attrs.frozen(eq=False)
class Trials:
    """Scored trials with their authors, so that an author's trials can be dropped later."""

    scores: Floats  # (trials,)
    authors: Ints  # (trials, 2): of the questioned and the known side, as `Corpus.author_numbers`
    # Whether a trial is the first on its pair of works.
    is_first: Bools

    @classmethod
    def of(cls, pairs: Sequence[tuple[TrialSample, TrialSample]], scores: Floats) -> "Trials":
        """Take the samples behind each trial's questioned and known side, and its score."""
        authors = np.array([(a.author, b.author) for a, b in pairs], np.int32).reshape(-1, 2)
        works = [a.questioned[0].work << 32 | b.known[0].work for a, b in pairs]
        is_first = np.zeros(len(pairs), bool)
        is_first[np.unique(works, return_index=True)[1]] = True
        return cls(scores, authors, is_first)

    def scores_without(self, dropped: Bools) -> TrialScores:
        """Sort the scores into their kinds, leaving out the trials of the marked authors."""
        questioned, known = self.authors.T
        kept = ~(dropped[questioned] | dropped[known])
        same, different = kept & (questioned == known), kept & (questioned != known)
        pairs = (int(np.count_nonzero(self.is_first & kind)) for kind in (same, different))
        authors = (int(np.count_nonzero(np.bincount(questioned[kind]))) for kind in (same, kept))
        return TrialScores(self.scores[same], self.scores[different], *pairs, *authors)


@runtime_checkable
class SelfTesting(Protocol):
    """A scorer with a quicker way to run trials than as cases, whose scores suit any length."""

    def run_trials(self, lengths: Lengths, count: int, seed: int) -> Trials: ...

    def prior(self, lengths: Lengths) -> ScorePrior | None:
        """Return the mean scores on other corpora, if they mean the same with any reference."""


def draw_groups(
    authors: Sequence[Sequence[int]],
    sizes: Sequence[int],
    wanted: tuple[int, int, int],
    count: int,
    seed: int,
) -> list[Group]:
    """Draw about `count` samples that cross works, and as many again of authors who cannot.

    `authors` lists each author's works, and `sizes` each work's units. `wanted` is the units of
    the questioned side, of the known side, and of a piece of it. The groups depend on the seed
    and the number of authors alone.
    """
    random = Random(seed)
    groups: list[tuple[int, ...]] = []
    if len(authors) >= 2 * _GROUPS:
        for order in [_shuffled(range(len(authors)), random) for _ in range(_DEALS)]:
            folds = whole_folds(order, _GROUPS, None)
            groups += [tuple(sorted(compress(order, folds == fold))) for fold in range(_GROUPS)]
    else:
        groups += combinations(range(len(authors)), 2)
    crossing = [len(authors[author]) > 1 for group in groups for author in group]
    shares = {True: count / max(sum(crossing), 1), False: count / max(len(crossing), 1)}
    return [
        Group(
            group,
            tuple(
                draw_sample(author, authors[author], sizes, wanted, random)
                for author in group
                for _ in range(min(math.ceil(shares[len(authors[author]) > 1]), _MOST_SAMPLES))
            ),
        )
        for group in groups
    ]


def pair_up(group: Group, rivals: int, seed: int) -> list[tuple[int, int]]:
    """Pair each sample's questioned side with its own known side and with other authors'."""
    random, samples = Random(seed), group.samples
    pairs = [(i, i) for i, sample in enumerate(samples) if sample.crosses_works]
    places: dict[int, list[int]] = {}
    for place, sample in enumerate(samples):
        places.setdefault(sample.author, []).append(place)
    for author, own in places.items():
        others = [theirs for other, theirs in places.items() if other != author]
        for i in own * rivals if others else ():
            theirs = others[int(random.random() * len(others))]
            pairs.append((i, theirs[int(random.random() * len(theirs))]))
    return pairs


def run_trials(
    scorer: Scorer, reference: Reference, lengths: Lengths, count: int, seed: int
) -> Trials:
    """Draw trials of these lengths and score them, dropping those that cannot be scored."""
    stop_if_cancelled()
    if isinstance(scorer, SelfTesting):
        return scorer.run_trials(lengths, count, seed)
    count = round(count * min(max(_WORDS_A_TRIAL / (lengths.questioned + lengths.known), 1 / 3), 1))
    pairs, values = [], []
    for samples, cases in draw_cases(reference, lengths, count, seed):
        stop_if_cancelled()
        for pair, score in zip(samples, scorer.score(cases), strict=True):
            if isinstance(score, Score) and math.isfinite(score.value):
                pairs.append(pair)
                values.append(score.value)
    return Trials.of(pairs, np.array(values))


def draw_cases(
    reference: Reference, lengths: Lengths, count: int, seed: int
) -> Iterator[tuple[list[tuple[TrialSample, TrialSample]], list[Case]]]:
    """Yield, for each group, the samples behind its trials and those trials as cases."""
    wanted = lengths.questioned, lengths.known, max(lengths.questioned, KNOWN_PIECE)

    def texts(runs: Sequence[Excerpt]) -> tuple[Tokens, ...]:
        return tuple(stretches(reference[run.work], [run.first], run.size)[0] for run in runs)

    for drawn in draw_groups(reference.works_by_author, reference.word_counts, wanted, count, seed):
        samples = tuple(sample for sample in drawn.samples if _long_enough(sample, lengths))
        left_out = frozenset(
            p for author in drawn.authors for p in reference.works_by_author[author]
        )
        questioned = [join(texts(sample.questioned)) for sample in samples]
        known = [texts(sample.known) for sample in samples]
        if pairs := pair_up(Group(drawn.authors, samples), 1, seed):
            cases = [Case(questioned[i], known[j], left_out) for i, j in pairs]
            yield [(samples[i], samples[j]) for i, j in pairs], cases


def draw_sample(
    author: int,
    works: Sequence[int],
    sizes: Sequence[int],
    wanted: tuple[int, int, int],
    random: Random,
) -> TrialSample:
    """Draw a questioned and a known side from one author, from different works if possible."""
    questioned, known, piece = wanted

    def take(works: Sequence[int], units: int, pieces: int) -> tuple[Excerpt, ...]:
        runs: list[Excerpt] = []
        for work in works:
            size = min(sizes[work], math.ceil(units / max(pieces - len(runs), 1)))
            runs.append(Excerpt(work, int(random.random() * (sizes[work] - size + 1)), size))
            if not (units := units - size):
                break
        return tuple(runs)

    order = _shuffled(works, random)
    asked = take(order[: max(len(order) * questioned // (questioned + known), 1)], questioned, 1)
    rest = order[len(asked) :] or order
    return TrialSample(
        author, asked, take(rest, known, min(len(rest), _KNOWN_WORKS, known // piece))
    )


def _long_enough(sample: TrialSample, lengths: Lengths) -> bool:
    sides = (sample.questioned, lengths.questioned), (sample.known, lengths.known)
    return all(sum(run.size for run in runs) >= _SHORTFALL * words for runs, words in sides)


def _shuffled(items: Sequence[int], random: Random) -> list[int]:
    """Shuffle by `random()`, the one draw that Python keeps the same in every version."""
    return sorted(items, key=lambda _: random.random())
