"""Rank-based impostors (Potha and Stamatatos 2017).

Each known text competes with the impostors that are most like it. In each round, on a random part
of the features, it is ranked among a few of them by nearness to the questioned text. The score is
the mean of 1/rank.
"""

from collections.abc import Sequence
from itertools import chain
from typing import ClassVar, Literal

import attrs
import numpy as np

from quillprint import InputError, option
from quillprint.arrays import Bools, Floats, Ints
from quillprint.components import DEFAULT_SEED
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.features.matrix import Features
from quillprint.features.similarity import Similarity
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case, Reference, Score, Verifier, round_down
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.sampling import cover
from quillprint_plugins.similarity.minmax import MinMax
from quillprint_plugins.transforms.scaling import Relative

# A tie counts against the candidate, and so does a lead no larger than rounding.
_ROUNDING = 1e-9
# The most slices of one reference text, and of all known texts: one book must not fill the pool.
_MOST_SLICES = 10


@attrs.frozen
class RankImpostorsDetails:
    # The mean of 1/rank for each slice of the known texts.
    known_scores: tuple[float, ...]
    mean_rank: float
    slice_words: int
    iterations: int
    features: int
    impostors: int
    impostors_per_round: int


@attrs.frozen
class RankImpostors(Verifier):
    """Rank-based impostors: the known texts' mean reciprocal rank among their nearest impostors."""

    # Slices of one length compete, and a rank means the same at any length.
    drifts_with_length: ClassVar[bool] = False

    iterations: int = option(60, "The number of rounds.", at_least=1, at_most=10_000)
    feature_share: float = option(0.5, "The share of the features in a round.", above=0, at_most=1)
    nearest: int = option(300, "The impostors kept for each known text.", at_least=1)
    impostors: int = option(30, "How many of those are drawn in a round.", at_least=1)
    slice_words: int = option(
        1000, "The most words in a slice of a known or a reference text.", at_least=1
    )
    aggregate: Literal["mean", "min", "max"] = option(
        "mean", "How the scores of the known texts' slices are combined."
    )
    similarity: Similarity = option(MinMax(), "The similarity measure.")
    features: FeatureExtractor = option(
        Characters(n=5, top=1500, scale=Relative()), "The features that are compared."
    )
    unspaced_n: int | tuple[int, ...] | None = option(
        (1, 2), "The size of character n-grams in a script without spaces.", at_least=1, at_most=32
    )
    seed: int = option(DEFAULT_SEED, "The random seed; by default the recipe's.", at_least=0)

    def __attrs_post_init__(self) -> None:
        self.similarity.check(self.features)

    def fit(self, reference: Sequence[Tokens]) -> "RankedPool":
        return RankedPool(self, Reference.of(reference))

    def features_for(self, texts: Sequence[Tokens]) -> FeatureExtractor:
        """Choose the features, with shorter n-grams for scripts such as Chinese."""
        unspaced = sum(int(text.lexicon.is_unspaced[text.ids].sum()) for text in texts)
        mostly = 2 * unspaced > sum(text.word_count for text in texts)
        if mostly and self.unspaced_n and isinstance(self.features, Characters):
            return attrs.evolve(self.features, n=self.unspaced_n)
        return self.features


@attrs.frozen(eq=False)
class _RankingRounds:
    """The impostors' feature rows, and the features and impostors drawn for each round."""

    vectorizer: Vectorizer
    pool: Floats  # (impostors, features)
    masks: Bools  # (rounds, features)
    # (rounds, impostors in a round): places among a known text's nearest impostors.
    rivals: Ints


@stored("ranked pool")
@attrs.frozen(eq=False)
class RankedPool:
    """The reference, sliced to each case's length, since longer texts score as more similar."""

    method: RankImpostors
    reference: Reference
    # By the length of slice: the adapted extractor, its rows, and the text that each is from.
    _measured: dict[int, tuple[FeatureExtractor, Features, Ints]] = attrs.field(
        factory=dict, init=False
    )
    _with_everyone: dict[int, _RankingRounds] = attrs.field(factory=dict, init=False)

    def score(self, cases: Sequence[Case]) -> list[Score | InputError]:
        groups: dict[tuple[int, frozenset[int]], list[Case]] = {}
        for case in cases:
            groups.setdefault((self._slice_words(case), case.left_out), []).append(case)
        scores: dict[Case, Score | InputError] = {}
        for (words, left_out), group in groups.items():
            try:
                rounds = self._rounds(words, left_out)
            except InputError as error:
                scores |= dict.fromkeys(group, error)
            else:
                scores |= self._score(group, words, rounds)
        return [scores[case] for case in cases]

    def _slice_words(self, case: Case) -> int:
        """Use the recipe's slice length, or less if the known texts or impostors are shorter."""
        counts = np.delete(self.reference.word_counts, list(case.left_out))
        words = min(case.lengths.known, np.median(counts) if len(counts) else 0)
        return min(round_down(words), self.method.slice_words)

    def _rounds(self, words: int, left_out: frozenset[int]) -> _RankingRounds:
        if left_out:
            return self._draw(words, left_out)
        if words not in self._with_everyone:
            self._with_everyone[words] = self._draw(words, left_out)
        return self._with_everyone[words]

    def _draw(self, words: int, left_out: frozenset[int]) -> _RankingRounds:
        if (texts := len(self.reference) - len(left_out)) < 2:
            raise InputError(
                "rank-based impostors needs at least 2 reference texts by other authors, and has "
                f"{texts}. Add more to the reference."
            )
        if words not in self._measured:
            cut = [_slices([text], words) for text in self.reference]
            slices = [part for parts in cut for part in parts]
            extractor = self.method.features_for(slices).adapt(slices)
            owners: Ints = np.repeat(np.arange(len(cut)), list(map(len, cut)))
            self._measured[words] = extractor, extractor.measure(slices), owners
        extractor, measured, owners = self._measured[words]
        kept = np.flatnonzero(~np.isin(owners, list(left_out)))
        vectorizer, pool = extractor.fit_measured(measured.rows(kept))
        if not (width := len(pool.names)):
            raise InputError("the reference texts yield no features. Add longer texts to it.")
        method, random = self.method, np.random.default_rng(self.method.seed)

        def shuffles(size: int) -> Ints:
            return random.permuted(np.tile(np.arange(size), (method.iterations, 1)), axis=1)

        masks = shuffles(width) < max(round(method.feature_share * width), 1)
        rivals = shuffles(min(method.nearest, len(kept)))[:, : method.impostors]
        return _RankingRounds(vectorizer, pool.dense(), masks, rivals)

    def _score(
        self, cases: Sequence[Case], words: int, rounds: _RankingRounds
    ) -> dict[Case, Score]:
        """Score cases. A side that several of them share is measured and compared only once."""
        method, each_round = self.method, np.arange(self.method.iterations)[:, None]
        cut = {known: _slices(known, words) for known in {case.known for case in cases}}
        asking: dict[Tokens, list[Case]] = {}
        for case in cases:
            asking.setdefault(case.questioned, []).append(case)
        texts = list(dict.fromkeys(chain(asking, *cut.values())))
        row_of = dict(zip(texts, rounds.vectorizer.transform(texts).dense(), strict=True))
        sides = {}
        for key, slices in cut.items():
            known = np.array([row_of[part] for part in slices])
            likeness = method.similarity.compare_all(known, rounds.pool)
            sides[key] = known, np.argsort(-likeness, axis=1, kind="stable")[:, : method.nearest]

        found = {}
        for text, own_cases in asking.items():
            to_pool = self._in_rounds(row_of[text], rounds.pool, rounds.masks)
            for case in own_cases:
                known, nearest = sides[case.known]
                to_known = self._in_rounds(row_of[text], known, rounds.masks)[:, :, None]
                to_rivals = to_pool[
                    nearest[:, rounds.rivals], each_round
                ]  # (known, rounds, rivals)
                ranks = 1 + (to_rivals >= to_known - _ROUNDING).sum(axis=2)
                scores = (1 / ranks).mean(axis=1)
                counts = *rounds.masks.shape, nearest.shape[1], rounds.rivals.shape[1]
                details = RankImpostorsDetails(
                    tuple(scores.tolist()), float(ranks.mean()), words, *counts
                )
                found[case] = Score(float(getattr(scores, method.aggregate)()), details)
        return found

    def _in_rounds(self, questioned: Floats, rows: Floats, masks: Bools) -> Floats:
        """Return each row's similarity to the questioned text in each round: (rows, rounds)."""
        similarity = self.method.similarity
        if type(similarity) is not MinMax:
            return np.column_stack([similarity.compare(questioned[m], rows[:, m]) for m in masks])
        # Min-max is a ratio of two sums over features, so all rounds are two matrix products.
        weights = masks.T.astype(np.float64)
        larger = np.maximum(questioned, rows) @ weights
        ratios: Floats = np.minimum(questioned, rows) @ weights / np.where(larger > 0, larger, 1)
        return ratios


def _slices(texts: Sequence[Tokens], words: int) -> list[Tokens]:
    """Cut texts into slices. A remainder of under half a slice does not get one of its own."""
    wanted = round(sum(text.word_count for text in texts) / words)
    return cover(texts, words, min(max(wanted, 1), _MOST_SLICES))
