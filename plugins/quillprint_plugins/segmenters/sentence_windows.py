"""Sliding windows of a few sentences, and mapping their clusters back to a document's units."""

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.segmentation.segmenter import Units
from quillprint.text.tokens import Tokens


@attrs.frozen(eq=False)
class Windows:
    units: Units
    size: int
    sentences: Ints  # bounds, in tokens; the end of a unit ends a sentence too

    @classmethod
    def of(cls, units: Units, size: int) -> "Windows":
        sentences = np.union1d(units.tokens.sentences, units.bounds)
        return cls(units, min(size, len(sentences) - 1), sentences)

    def texts(self) -> list[Tokens]:
        bounds = self.sentences.tolist()
        spans = zip(bounds, bounds[self.size :], strict=False)
        return [self.units.tokens[start:end] for start, end in spans]

    def vote(self, labels: Ints) -> Ints:
        """Give each unit the commonest cluster among the windows centred on its sentences."""
        centred = labels.take(np.arange(len(self.sentences) - 1) - self.size // 2, mode="clip")
        owners = np.searchsorted(self.units.bounds, self.sentences[:-1], "right") - 1
        tokens = np.zeros((len(self.units), labels.max() + 1))
        np.add.at(tokens, (owners, centred), np.diff(self.sentences))
        winners: Ints = tokens.argmax(axis=1)
        return winners
