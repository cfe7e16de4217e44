"""A feature, a transform and a similarity measure."""

import attrs
import numpy as np

from quillprint import option
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.features.similarity import Similarity
from quillprint.features.transform import Transform


@attrs.frozen
class Initials(FeatureExtractor):
    """How many words begin with each letter."""

    letters: str = option("abdfgklmptvw", "The letters to count.")

    def measure(self, texts):
        words = [text.words().strings() for text in texts]
        counts = [[sum(w[0] == letter for w in own) for letter in self.letters] for own in words]
        totals = np.array([len(own) for own in words], float)
        return Features(np.array(counts, float), list(self.letters), totals)


@attrs.frozen
class Logarithm(Transform):
    """The logarithm of one more than each value."""

    needs_non_negative = True

    def fit(self, features):
        return self

    def apply(self, features):
        return Features(np.log1p(features.dense()), features.names)


@attrs.frozen
class Chebyshev(Similarity):
    """The largest difference in any one feature, negated."""

    identical = 0.0

    def between(self, a, b):
        return -np.abs(a - b).max(axis=-1)
