"""Verification without a reference, by comparing distances with those among the known texts."""

from collections.abc import Sequence
from typing import ClassVar, Self

import attrs
import numpy as np

from quillprint import InputError, RecipeError, option
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.similarity import Similarity
from quillprint.text.slicing import pack, windows
from quillprint.text.tokens import Tokens
from quillprint.verification.verifier import Case, Score, Verifier
from quillprint_plugins.features.characters import Characters

# The most known texts, and the most slices of any text, that are compared.
_MOST_TEXTS, _MOST_SLICES = 50, 10


@attrs.frozen
class SpreadDetails:
    """Mean distances between slices. Hellinger's is 0 for equal distributions and at most 1."""

    questioned_to_known: float
    among_known: float
    among_known_range: tuple[float, float]
    # If this is 1, `among_known` compares its halves, which lie closer than two works would.
    known_texts: int
    slice_words: int

    @property
    def summary(self) -> str:
        low, high = self.among_known_range
        start = f"The questioned text lies {self.questioned_to_known:.3f} from the known"
        if self.known_texts == 1:
            return (
                f"{start} text, whose halves lie {self.among_known:.3f} from each other. Two "
                "works of one author lie further apart than the halves of one."
            )
        return (
            f"{start} texts, which lie {self.among_known:.3f} from each other (from {low:.3f} to "
            f"{high:.3f}). That proves nothing: other authors may lie as near."
        )


@attrs.frozen
class KnownSpread(Verifier):
    """The mean distance among the known texts, minus the questioned text's distance from them.

    It needs no reference, and so cannot tell a personal style from a common one.
    """

    needs_reference: ClassVar[bool] = False

    features: FeatureExtractor = option(Characters(n=3), "Counts, or other values not below 0.")
    slice_words: int = option(1000, "The most words in a slice.", at_least=1)
    similarity: Similarity | None = option(
        None, "A measure in place of Hellinger's distance. Its distances are divided by their mean."
    )

    def __attrs_post_init__(self) -> None:
        if self.features.gives_negative:
            raise RecipeError("features: shares cannot be taken of negative values.")

    def fit(self, reference: Sequence[Tokens]) -> Self:
        return self

    def score(self, cases: Sequence[Case]) -> list[Score | InputError]:
        return [self._score(case) for case in cases]

    def _score(self, case: Case) -> Score | InputError:
        # Distances shrink as texts grow, so all slices have one length. It is short enough for the
        # known side to give two.
        sizes = sorted(text.word_count for text in case.known)
        second = max(sizes[-2], sum(sizes[:-1]) // 4) if len(sizes) > 1 else sizes[0] // 2
        if not (words := min(self.slice_words, case.questioned.word_count, second)):
            return InputError("the known text is too short to compare its parts.")
        known = pack(case.known, words)[:_MOST_TEXTS]
        parts = known if len(known) > 1 else known[0].chunks(known[0].word_count // 2)[:2]
        texts = [windows(text, words, _MOST_SLICES) for text in (case.questioned, *parts)]
        shares = self.features.fit([part for text in texts for part in text])[1]
        roots = shares.scaled(1 / np.maximum(shares.sparse().sum(axis=1), 1e-12)).sparse().sqrt()
        if self.similarity:
            rows = roots[:, np.argsort(-roots.sum(axis=0), kind="stable")].toarray()
            slices = self.similarity.distances(rows, rows)
            slices /= slices.mean() or 1
        else:
            slices = np.sqrt(np.maximum(1 - (roots @ roots.T).toarray(), 0))
        counts = np.array(list(map(len, texts)))
        means = np.repeat(np.diag(1 / counts), counts, axis=1)
        distances = (means @ slices @ means.T).round(4)  # (texts, texts)
        to_known = round(float(distances[0, 1:].mean()), 4)
        among = distances[1:, 1:][np.triu_indices(len(parts), 1)]
        mean, extremes = round(float(among.mean()), 4), (float(among.min()), float(among.max()))
        details = SpreadDetails(to_known, mean, extremes, len(known), words)
        return Score(round(mean - to_known, 4), details)
