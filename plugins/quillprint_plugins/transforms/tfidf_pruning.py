"""Pruning a long word list by tf-idf, as Liu and others cut 840 function words down to 230."""

from typing import ClassVar

import attrs
import numpy as np

from quillprint import option
from quillprint.features.matrix import Features
from quillprint.features.transform import Transform
from quillprint_plugins.transforms.culling import Selection
from quillprint_plugins.transforms.tfidf import TfIdf


@attrs.frozen
class TfIdfPruning(Transform):
    """Keep the features whose tf-idf, summed over the corpus, is highest. Values are unchanged."""

    needs_non_negative: ClassVar[bool] = True

    top: int = option(230, "How many features to keep.", at_least=1)
    smooth: bool = option(
        True, "Smooth the idf as `tfidf` does. If false, words in every text are dropped first."
    )

    def fit(self, features: Features) -> Selection:
        scores = TfIdf(smooth=self.smooth).fit(features).apply(features).column_sums()
        # Rounding to single precision keeps ties from depending on the order of the texts.
        best = np.argsort(-scores.astype(np.float32), kind="stable")[: self.top]
        return Selection(np.sort(best[scores[best] > 0]))
