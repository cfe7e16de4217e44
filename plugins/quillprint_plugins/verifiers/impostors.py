"""General Impostors (Koppel and Winter 2014).

Each round draws a random subset of the features and a few impostors. The candidate wins it if the
questioned text is nearer to them than to each impostor. The score is the share of rounds won.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import attrs
import numpy as np

from quillprint import InputError, option
from quillprint.arrays import Floats, Ints
from quillprint.components import DEFAULT_SEED
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.features.matrix import Features
from quillprint.features.similarity import Similarity
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import by_left_out
from quillprint.verification.verifier import Case, Score, Verifier
from quillprint_plugins.features.words import Words
from quillprint_plugins.similarity.cosine import Cosine
from quillprint_plugins.transforms.zscore import ZScore

# The candidate must lead by more than this rounding error, so a tie is a loss.
_ROUNDING = 1e-12
# Rounds are computed in blocks of at most this many numbers, which fit in the processor's cache.
_BLOCK = 2**18


@attrs.frozen
class ImpostorsDetails:
    wins: int
    iterations: int
    features: int
    features_per_round: int
    impostors: int
    impostors_per_round: int


@attrs.frozen
class Impostors(Verifier):
    """General Impostors: the share of random rounds in which the candidate beats the impostors.

    Each reference text is one impostor. The vocabulary and the scaling come from them alone.
    """

    iterations: int = option(100, "The number of rounds.", at_least=1, at_most=100_000)
    feature_share: float = option(0.5, "The share of the features in a round.", above=0, at_most=1)
    impostors: int | None = option(
        None, "Impostors in a round. By default, the square root of their number.", at_least=1
    )
    similarity: Similarity = option(Cosine(), "The similarity measure.")
    aggregate: Literal["centroid", "nearest"] = option(
        "centroid", "Compare with the known texts' mean, or with the nearest of them."
    )
    features: FeatureExtractor = option(
        Words(top=200, scale=ZScore()), "The features that are compared."
    )
    seed: int = option(DEFAULT_SEED, "The random seed; by default the recipe's.", at_least=0)

    def __attrs_post_init__(self) -> None:
        self.similarity.check(self.features)

    def fit(self, reference: Sequence[Tokens]) -> "ImpostorPool":
        extractor = self.features.adapt(reference)
        return ImpostorPool(self, extractor, extractor.measure(reference))


@attrs.frozen(eq=False)
class _Rounds:
    """The impostors' feature rows, and the features and impostors drawn for each round."""

    vectorizer: Vectorizer
    pool: Floats  # (impostors, features)
    columns: Ints  # (rounds, features in a round)
    rivals: Ints  # (rounds, impostors in a round)


@stored("impostor pool")
@attrs.frozen(eq=False)
class ImpostorPool:
    """The reference's raw counts, which can be rescaled when a case leaves some texts out."""

    method: Impostors
    extractor: FeatureExtractor
    measured: Features

    def score(self, cases: Sequence[Case]) -> list[Score | InputError]:
        texts = list(dict.fromkeys(t for case in cases for t in (case.questioned, *case.known)))
        measured = self.extractor.measure(texts).aligned(self.measured.names) if texts else None
        row_of = {text: row for row, text in enumerate(texts)}
        scores: dict[Case, Score | InputError] = {}
        for left_out, places in by_left_out(cases).items():
            group = [cases[place] for place in places]
            assert measured is not None
            rows = [row_of[t] for case in group for t in (case.questioned, *case.known)]
            try:
                rounds = self._draw(left_out) if left_out else self._with_everyone
            except InputError as error:
                scores |= dict.fromkeys(group, error)
                continue
            values = rounds.vectorizer.transform_measured(measured.rows(np.array(rows))).dense()
            wins = self._wins(rounds, values, np.array([len(case.known) for case in group]))
            scores |= zip(group, (self._score(rounds, won) for won in wins.tolist()), strict=True)
        return [scores[case] for case in cases]

    @cached_property
    def _with_everyone(self) -> _Rounds:
        return self._draw(frozenset())

    def _draw(self, left_out: frozenset[int]) -> _Rounds:
        kept = np.delete(np.arange(len(self.measured)), list(left_out))
        if len(kept) < 2:
            raise InputError(
                "General Impostors needs at least 2 reference texts by other authors, and has "
                f"{len(kept)}. Add more to the reference."
            )
        vectorizer, pool = self.extractor.fit_measured(self.measured.rows(kept))
        if not (width := len(pool.names)):
            raise InputError("no feature varies among the reference texts. Add other texts to it.")
        method, random = self.method, np.random.default_rng(self.method.seed)
        columns = _subsets(random, method.iterations, width, round(method.feature_share * width))
        columns.sort()  # A measure such as Eder's weighs the columns by their order.
        in_round = method.impostors or math.ceil(math.sqrt(len(kept)))
        rivals = _subsets(random, method.iterations, len(kept), in_round)
        return _Rounds(vectorizer, pool.dense(), columns, rivals)

    def _wins(self, rounds: _Rounds, values: Floats, known_counts: Ints) -> Ints:
        """Count each case's wins. `values` has each case's questioned row, then its known rows."""
        similarity = self.method.similarity
        firsts = np.cumsum(known_counts + 1) - known_counts - 1
        questioned, known = values[firsts], np.delete(values, firsts, axis=0)
        starts = np.cumsum(known_counts) - known_counts
        if nearest := self.method.aggregate == "nearest":
            owners = np.repeat(np.arange(len(firsts)), known_counts)
        else:
            known = np.add.reduceat(known, starts) / known_counts[:, None]

        wins = np.zeros(len(questioned), np.int64)
        gathered = (len(known) + rounds.rivals.shape[1]) * rounds.columns.shape[1]
        step = max(_BLOCK // gathered, 1)
        for first in range(0, len(rounds.columns), step):
            columns = rounds.columns[first : first + step]
            rivals = rounds.rivals[first : first + step]
            # Each is (rounds, texts, features in a round).
            asked = questioned.take(columns, axis=1).swapaxes(0, 1)
            own = known.take(columns, axis=1).swapaxes(0, 1)
            others = rounds.pool[rivals[:, :, None], columns[:, None, :]]
            if nearest:
                to_own = np.maximum.reduceat(similarity.compare(asked[:, owners], own), starts, 1)
            else:
                to_own = similarity.compare(asked, own)
            wins += (to_own > similarity.compare_all(asked, others).max(axis=2) + _ROUNDING).sum(
                axis=0
            )
        return wins

    def _score(self, rounds: _Rounds, wins: int) -> Score:
        iterations, in_round = rounds.columns.shape
        impostors, features = rounds.pool.shape
        counts = features, in_round, impostors, rounds.rivals.shape[1]
        return Score(wins / iterations, ImpostorsDetails(wins, iterations, *counts))


def _subsets(random: np.random.Generator, count: int, among: int, size: int) -> Ints:
    size = min(max(size, 1), among)
    return np.array([random.choice(among, size, replace=False) for _ in range(count)])
