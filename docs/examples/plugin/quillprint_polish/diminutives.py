"""How often a writer uses diminutives, which Polish forms freely and writers differ in."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.text.tokens import Tokens


@attrs.frozen
class Diminutives(FeatureExtractor):
    """The share of a text's words whose lemma has a diminutive ending."""

    endings: tuple[str, ...] = option(
        ("eczek", "eczka", "eczko", "utki", "eńki", "usia", "unia"), "What counts as one."
    )

    @property
    def needs(self) -> frozenset[str]:
        return frozenset({"lemma"})

    def measure(self, texts: Sequence[Tokens]) -> Features:
        shares = np.zeros((len(texts), 1))
        for row, text in enumerate(texts):
            lemmas = text.words("lemma")
            # Each distinct lemma is looked at once, however often it occurs.
            ids, counts = np.unique(lemmas.ids, return_counts=True)
            is_diminutive = [lemmas.labels[i].endswith(self.endings) for i in ids]
            shares[row] = np.dot(counts, is_diminutive) / max(len(lemmas), 1)
        return Features(shares, ["diminutives"])
