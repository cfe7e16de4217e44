"""Rank-based impostors (Potha and Stamatatos 2017).

Each known text competes with the impostors that are most like it. In each round, on a random part
of the features, it is ranked among a few of them by nearness to the questioned text. The score is
the mean of 1/rank.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import attrs
import numpy as np

from quillprint import InputError, option
from quillprint.arrays import Bools, Floats, Ints
from quillprint.components import DEFAULT_SEED
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.features.matrix import Features
from quillprint.features.similarity import Similarity
from quillprint.storage import stored
from quillprint.text.slicing import cover
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case, Score, Verifier
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.similarity.minmax import MinMax
from quillprint_plugins.transforms.scaling import Relative

# A tie counts against the candidate, and so does a lead no larger than rounding.
_ROUNDING = 1e-9
# The most slices of one reference text, and of all known texts: more add time and no accuracy.
_MOST_SLICES = 20


@attrs.frozen
class RankImpostorsDetails:
    # The mean of 1/rank for each slice of the known texts.
    known_scores: tuple[float, ...]
    mean_rank: float
    iterations: int
    features: int
    impostors: int
    impostors_per_round: int


@attrs.frozen
class RankImpostors(Verifier):
    """Rank-based impostors: the known texts' mean reciprocal rank among their nearest impostors."""

    iterations: int = option(60, "The number of rounds.", at_least=1, at_most=10_000)
    feature_share: float = option(0.5, "The share of the features in a round.", above=0, at_most=1)
    nearest: int = option(300, "The impostors kept for each known text.", at_least=1)
    impostors: int = option(30, "How many of those are drawn in a round.", at_least=1)
    slice_words: int = option(1000, "Known and reference texts are cut to this.", at_least=1)
    aggregate: Literal["mean", "min", "max"] = option("mean", "Over the known texts' slices.")
    similarity: Similarity = option(MinMax(), "How texts are compared.")
    features: FeatureExtractor = option(
        Characters(n=5, top=1500, scale=Relative()), "What is compared."
    )
    seed: int = option(DEFAULT_SEED, "For the draws; the recipe's otherwise.", at_least=0)

    def __attrs_post_init__(self) -> None:
        self.similarity.check(self.features)

    def fit(self, reference: Sequence[Tokens]) -> "RankedPool":
        cut = [cover([text], self.slice_words, _MOST_SLICES) for text in reference]
        slices = [part for parts in cut for part in parts]
        extractor = self.features.adapt(slices)
        owners = np.repeat(np.arange(len(cut)), list(map(len, cut)))
        return RankedPool(self, extractor, extractor.measure(slices), owners)


@attrs.frozen(eq=False)
class _Rounds:
    vectorizer: Vectorizer
    pool: Floats  # (impostors, features)
    masks: Bools  # (rounds, features)
    # (rounds, impostors in a round): places among a known text's nearest impostors.
    rivals: Ints


@stored("ranked pool")
@attrs.frozen(eq=False)
class RankedPool:
    """The reference's slices as measured, so that a case's own texts can be left out."""

    method: RankImpostors
    extractor: FeatureExtractor
    measured: Features
    owners: Ints  # (slices,): the reference text that each is from

    def score(self, cases: Sequence[Case]) -> list[Score | InputError]:
        scores: dict[Case, Score | InputError] = {}
        for left_out in {case.left_out for case in cases}:
            group = [case for case in cases if case.left_out == left_out]
            try:
                rounds = self._draw(left_out) if left_out else self._with_everyone
            except InputError as error:
                scores |= dict.fromkeys(group, error)
            else:
                scores |= {case: self._score(case, rounds) for case in group}
        return [scores[case] for case in cases]

    @cached_property
    def _with_everyone(self) -> _Rounds:
        return self._draw(frozenset())

    def _draw(self, left_out: frozenset[int]) -> _Rounds:
        kept = np.flatnonzero(~np.isin(self.owners, list(left_out)))
        if (texts := len(np.unique(self.owners[kept]))) < 2:
            raise InputError(
                "rank-based impostors needs at least 2 reference texts by other authors, and has "
                f"{texts}. Add more to the reference."
            )
        vectorizer, pool = self.extractor.fit_measured(self.measured.rows(kept))
        if not (width := len(pool.names)):
            raise InputError("the reference texts yield no features. Add longer texts to it.")
        method, random = self.method, np.random.default_rng(self.method.seed)

        def shuffles(size: int) -> Ints:
            return random.permuted(np.tile(np.arange(size), (method.iterations, 1)), axis=1)

        masks = shuffles(width) < max(round(method.feature_share * width), 1)
        rivals = shuffles(min(method.nearest, len(kept)))[:, : method.impostors]
        return _Rounds(vectorizer, pool.dense(), masks, rivals)

    def _score(self, case: Case, rounds: _Rounds) -> Score:
        method = self.method
        slices = cover(case.known, method.slice_words, _MOST_SLICES)
        rows = rounds.vectorizer.transform([case.questioned, *slices]).dense()
        questioned, known = rows[0], rows[1:]
        likeness = method.similarity.table(known, rounds.pool)
        nearest = np.argsort(-likeness, axis=1, kind="stable")[:, : method.nearest]

        to_known = self._in_rounds(questioned, known, rounds.masks)  # (known, rounds)
        to_pool = self._in_rounds(questioned, rounds.pool, rounds.masks)
        each_round = np.arange(method.iterations)[:, None]
        to_rivals = to_pool[nearest[:, rounds.rivals], each_round]  # (known, rounds, impostors)
        ranks = 1 + (to_rivals >= to_known[:, :, None] - _ROUNDING).sum(axis=2)
        scores = (1 / ranks).mean(axis=1)
        counts = method.iterations, len(questioned), nearest.shape[1], rounds.rivals.shape[1]
        details = RankImpostorsDetails(tuple(scores.tolist()), float(ranks.mean()), *counts)
        return Score(float(getattr(scores, method.aggregate)()), details)

    def _in_rounds(self, questioned: Floats, rows: Floats, masks: Bools) -> Floats:
        """The similarity of each row to the questioned text in each round: (rows, rounds)."""
        similarity = self.method.similarity
        if type(similarity) is not MinMax:
            return np.column_stack([similarity.between(questioned[m], rows[:, m]) for m in masks])
        # Min-max is a ratio of two sums over features, so all rounds are two matrix products.
        weights = masks.T.astype(np.float64)
        larger = np.maximum(questioned, rows) @ weights
        ratios: Floats = np.minimum(questioned, rows) @ weights / np.where(larger > 0, larger, 1)
        return ratios
