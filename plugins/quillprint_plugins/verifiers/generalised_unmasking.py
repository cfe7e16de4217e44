"""Generalised unmasking (Bevendorff and others 2019): unmasking for short texts.

Each side is a bag of words, from which as many chunks are drawn as unmasking needs. The curves of
several such runs are averaged. The score is the area above the curve: the sooner the accuracy
falls, the more alike the texts are.
"""

import math
from collections.abc import Iterator

import attrs
import numpy as np

from quillprint import InputError, option
from quillprint.features.extractor import NgramExtractor
from quillprint.features.matrix import Features
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.verification.verifier import Case, Score
from quillprint_plugins.features.words import Words
from quillprint_plugins.transforms.zscore import ZScore
from quillprint_plugins.verifiers.degradation import Unmasker, degrade
from quillprint_plugins.verifiers.exhibits import curve_exhibits

# A limit for recipes without `top`, where a whole book's vocabulary would take thousands of rounds.
MOST_FEATURES = 10_000


@attrs.frozen
class GeneralisedUnmaskingDetails:
    # The accuracy in each round, averaged over the runs.
    accuracy_curve: tuple[float, ...]
    accuracy_drop: float
    # The features that the first run dropped in each round.
    eliminated_per_round: tuple[tuple[str, ...], ...]
    runs: int
    features: int

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        return curve_exhibits(self.accuracy_curve, self.eliminated_per_round)


@attrs.frozen
class GeneralisedUnmasking(Unmasker):
    """Generalised unmasking: how soon a classifier fails on chunks drawn from two bags of words.

    The score needs no reference. It rises with the texts' length, so interpreting it needs one.
    """

    chunks: int = option(30, "The chunks drawn from each side.", at_least=2, at_most=500)
    chunk_words: int = option(700, "The words in a chunk.", at_least=1, at_most=1_000_000)
    runs: int = option(10, "How many curves are averaged.", at_least=1, at_most=100)
    eliminate: int = option(5, "Features dropped for each side in a round.", at_least=1)
    rounds: int | None = option(
        None,
        "The number of rounds. By default, until no features are left.",
        at_least=2,
        at_most=1000,
    )
    folds: int = option(10, "The number of cross-validation folds.", at_least=2)
    penalty: float = option(
        0.1, "The ridge penalty, relative to the chunks' total variance.", above=0
    )
    features: NgramExtractor = option(
        Words(top=250, scale=ZScore()), "The features, selected with both sides weighted equally."
    )

    def unmask(self, case: Case) -> Score | InputError:
        texts = (case.questioned, *case.known)
        extractor = self.features.adapt(texts)
        measured = extractor.measure(texts)
        counts = measured.dense()
        bags = np.stack([counts[0], counts[1:].sum(axis=0)])
        shares = Features(bags / np.maximum(bags.sum(axis=1, keepdims=True), 1), measured.names)
        shares = shares.columns(extractor.select(shares)[:MOST_FEATURES])

        # Drawing words with replacement is a multinomial draw; the last cell takes all the rest.
        random = np.random.default_rng(self.seed)
        chances = np.pad(shares.dense(), ((0, 0), (0, 1)))[:, None, :] * (1 - 1e-12)
        drawn = random.multinomial(self.chunk_words, chances, (self.runs, 2, self.chunks))
        rows = drawn.reshape(-1, drawn.shape[-1])[:, :-1].astype(np.float64)
        totals = np.full(len(rows), float(self.chunk_words))
        _, features = extractor.fit_measured(Features(rows, shares.names, totals))
        if (width := len(features.names)) <= 2 * self.eliminate:
            return InputError(
                f"these texts have only {width} features that vary, too few for unmasking. "
                "Supply more text."
            )

        # Each case gets the recipe's number of rounds, even if short texts run out of features.
        rounds = self.rounds or math.ceil(
            min(extractor.top or width, MOST_FEATURES) / (2 * self.eliminate)
        )
        chunks = features.dense().reshape(self.runs, 2 * self.chunks, width)
        curve, dropped = degrade(chunks, self.folds, rounds, self.eliminate, self.trainer, random)
        names = tuple(tuple(features.names[i] for i in columns[0].tolist()) for columns in dropped)
        drop = curve[0] - curve[-1]
        details = GeneralisedUnmaskingDetails(tuple(curve), drop, names, self.runs, width)
        return Score(1 - float(np.mean(curve)), details)
