"""Unmasking (Koppel and Schler 2004).

Two texts by one author differ in a few features only, so a classifier that tells their chunks
apart breaks down once those are taken away. The score is how far its accuracy drops.
"""

from collections.abc import Iterator

import attrs
import numpy as np

from quillprint import InputError, RecipeError, option
from quillprint.features.extractor import FeatureExtractor
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case, Score
from quillprint_plugins.features.words import Words
from quillprint_plugins.transforms.zscore import ZScore
from quillprint_plugins.verifiers.degradation import Unmasker, degrade
from quillprint_plugins.verifiers.exhibits import curve_exhibits


@attrs.frozen
class UnmaskingDetails:
    accuracy_curve: tuple[float, ...]
    accuracy_drop: float
    eliminated_per_round: tuple[tuple[str, ...], ...]
    questioned_chunks: int
    known_chunks: int
    # The chunks used of each side. The classes are balanced, or accuracy would reflect their sizes.
    chunks_used: int
    folds: int

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        return curve_exhibits(self.accuracy_curve, self.eliminated_per_round)


@attrs.frozen
class Unmasking(Unmasker):
    """Unmasking: how far a classifier's accuracy drops as its strongest features are removed.

    It needs no reference, but some thousands of words on each side.
    """

    chunk_words: int = option(500, "The words in a chunk.", at_least=1)
    rounds: int = option(
        10, "The number of rounds of training and elimination.", at_least=2, at_most=1000
    )
    eliminate: int = option(3, "Features dropped for each side in a round.", at_least=1)
    folds: int = option(
        10, "Cross-validation folds, at most one for each chunk of a side.", at_least=2
    )
    min_chunks: int = option(3, "The fewest chunks on a side.", at_least=2)
    max_chunks: int = option(
        250, "The most chunks used of a side, evenly spaced.", at_least=2, at_most=5000
    )
    features: FeatureExtractor = option(
        Words(top=200, scale=ZScore()), "The features, which are fitted on the chunks."
    )

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if self.max_chunks < self.min_chunks:
            raise RecipeError(f"max_chunks: must be at least min_chunks, {self.min_chunks}.")

    def unmask(self, case: Case) -> Score | InputError:
        questioned = case.questioned.chunks(self.chunk_words)
        known = [chunk for text in case.known for chunk in text.chunks(self.chunk_words)]
        for side, chunks in (("questioned text gives", questioned), ("known texts give", known)):
            if len(chunks) < self.min_chunks:
                return InputError(
                    f"too few chunks for unmasking: the {side} {len(chunks)} of "
                    f"{self.chunk_words} words, and it needs {self.min_chunks} on each side. "
                    "Supply more text, or lower verifier.chunk_words."
                )
        used = min(len(questioned), len(known), self.max_chunks)
        _, features = self.features.fit(_spread(questioned, used) + _spread(known, used))
        random = np.random.default_rng(self.seed)
        curve, dropped = degrade(
            features.dense(), self.folds, self.rounds, self.eliminate, self.trainer, random
        )
        drop = curve[0] - curve[-1]
        names = tuple(tuple(features.names[i] for i in columns.tolist()) for columns in dropped)
        counts = len(questioned), len(known), used, min(self.folds, used)
        return Score(drop, UnmaskingDetails(tuple(curve), drop, names, *counts))


def _spread(chunks: list[Tokens], count: int) -> list[Tokens]:
    return [chunks[(2 * i + 1) * len(chunks) // (2 * count)] for i in range(count)]
