"""The first and last tokens of units, as features. "Exactly." often opens a new writer's turn."""

from collections.abc import Sequence

import attrs
from scipy import sparse

from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.features.words import Words
from quillprint_plugins.segmenters.vocabulary import Vocabulary

_PHRASES = Words(n=(1, 2), punctuation=True)
# In tokens. The openings overlap, so that a word counts for more the earlier it stands.
_EDGES = (slice(1), slice(3), slice(6), slice(-2, None))
# This weight gives a unit's dozen or so phrases a norm of about 1, like that of its words.
_WEIGHT = 0.3


@stored("unit edges")
@attrs.frozen(eq=False)
class Edges:
    vocabularies: tuple[Vocabulary, ...]  # one for each edge

    @classmethod
    def learn(cls, texts: Sequence[Tokens]) -> "Edges":
        return cls(tuple(Vocabulary.learn(_PHRASES, _cut(texts, edge))[0] for edge in _EDGES))

    def measure(self, texts: Sequence[Tokens]) -> sparse.csr_array:
        """Return which of the known phrases stand at the start and the end of each unit."""
        parts = [
            vocabulary.known(vocabulary.extractor.measure(_cut(texts, edge))).sign()
            for vocabulary, edge in zip(self.vocabularies, _EDGES, strict=True)
        ]
        return sparse.csr_array(sparse.hstack(parts, "csr")) * _WEIGHT


def _cut(texts: Sequence[Tokens], edge: slice) -> list[Tokens]:
    return [text[edge] for text in texts]
