"""Term frequency times inverse document frequency."""

from typing import ClassVar

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats
from quillprint.features.matrix import Features
from quillprint.features.transform import Transform
from quillprint.storage import stored


@attrs.frozen
class TfIdf(Transform):
    """Relative frequencies, weighted by how few of the texts have the feature."""

    needs_non_negative: ClassVar[bool] = True

    smooth: bool = option(
        True, "Weigh by 1 + ln((1 + N) / (1 + df)), as scikit-learn does, and not by ln(N / df)."
    )

    def fit(self, features: Features) -> "IdfWeights":
        texts, holding = len(features), features.document_frequencies()
        if self.smooth:
            return IdfWeights(1 + np.log((1 + texts) / (1 + holding)))
        return IdfWeights(np.log(max(texts, 1) / np.maximum(holding, 1)))


@stored("tfidf")
@attrs.frozen(eq=False)
class IdfWeights:
    idf: Floats

    def apply(self, features: Features) -> Features:
        return features.relative().scaled(by_column=self.idf)
