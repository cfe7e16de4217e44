"""A recipe that only reads and cuts texts, and what it shows of each."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.documents import Document
from quillprint.recipes.language import Language, choose_language
from quillprint.recipes.recipe import Recipe
from quillprint.results import NOT_IN_JSON, Provenance, Result
from quillprint.text.tokens import Tokens
from quillprint.workers import Workers, batched

# Characters in a batch: a fraction of a second's work.
_BATCH = 2_000_000


@attrs.frozen(kw_only=True, eq=False)
class Tokenization(Result):
    """A text as it was read and cut. Each array has rows of `[start, end]`, offsets in `text`."""

    id: str
    author: str | None
    text: str = attrs.field(repr=False)
    # Tokens with a letter in them.
    words: Ints = attrs.field(repr=False)
    sentences: Ints = attrs.field(repr=False)
    paragraphs: Ints = attrs.field(repr=False)
    # The words, and the numbers and punctuation marks between them.
    tokens: Ints = attrs.field(repr=False, metadata=NOT_IN_JSON)

    @property
    def language(self) -> str | None:
        return self.provenance.language

    def strings(self, spans: Ints) -> list[str]:
        """Return the text of each span, as in `result.strings(result.words)`."""
        return [self.text[start:end] for start, end in spans.tolist()]


@attrs.frozen(kw_only=True)
class TokensRecipe(Recipe):
    task: ClassVar[str] = "tokens"

    def cut(
        self, documents: Sequence[Document], workers: Workers | None = None
    ) -> Iterator[Tokenization]:
        """Yield each document's tokens in order. Each is cut as its own language requires."""
        batches = batched(documents, lambda document: len(document.text), _BATCH)
        yield from (workers or Workers()).each(TokensRecipe._cut, self, batches)

    def _cut(self, documents: Sequence[Document]) -> list[Tokenization]:
        groups: dict[Language, list[int]] = {}
        for index, document in enumerate(documents):
            groups.setdefault(choose_language(self, [document]), []).append(index)
        results = {}
        for language, indices in groups.items():
            provenance = Provenance.of(self, language)
            texts = language.tokenizer.tokenize([documents[index] for index in indices])
            for index, text in zip(indices, texts, strict=True):
                results[index] = _shown(text, provenance)
        return [results[index] for index in range(len(documents))]


def _shown(text: Tokens, provenance: Provenance) -> Tokenization:
    def spans(bounds: Ints) -> Ints:
        return np.column_stack([text.starts[bounds[:-1]], text.ends[bounds[1:] - 1]])

    document, tokens = text.document, np.column_stack([text.starts, text.ends])
    return Tokenization(
        id=document.id,
        author=document.author,
        text=document.text,
        words=tokens[text.is_word],
        sentences=spans(text.sentences),
        paragraphs=spans(text.paragraphs),
        tokens=tokens,
        warnings=document.warnings,
        provenance=provenance.with_inputs([document]),
    )
