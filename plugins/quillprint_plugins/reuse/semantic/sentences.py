"""A text as sentences, and the vectors of those sentences, each computed once and on demand."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import attrs
import numpy as np

from quillprint import Document, UnavailableError
from quillprint.arrays import Bools, Floats, Ints
from quillprint.features.extractor import FeatureExtractor
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import Span
from quillprint.workers import Workers
from quillprint_plugins.features.embeddings import Embeddings
from quillprint_plugins.features.sentence_model import HOW_TO_INSTALL, SentenceModel
from quillprint_plugins.features.sentence_units import spelt_out, unit_rows, units_of
from quillprint_plugins.reuse.compared_text import ComparedText
from quillprint_plugins.reuse.disguises import as_seen, stored_span

# Enough characters to tell a language by.
_SAMPLE = 1200


@attrs.frozen(eq=False)
class Sentences:
    """A text's sentences. Each array has an entry for each, except `bounds`, which has one more."""

    text: ComparedText
    tokens: Tokens
    bounds: Ints
    sizes: Ints  # in letters
    wordings: list[str]

    @classmethod
    def of(cls, text: ComparedText, tokens: Tokens) -> "Sentences":
        bounds, sizes = units_of(tokens)
        return cls(text, tokens, bounds, sizes, spelt_out(tokens, bounds))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def word_bounds(self) -> Ints:
        """The bounds of the sentences among `text.words`."""
        firsts = self.text.words.starts.searchsorted(self.tokens.starts[self.bounds[:-1]])
        return np.append(firsts, len(self.text.words))

    @cached_property
    def language(self) -> str:
        """The likeliest language of the whole text, which must not be empty."""
        return self.languages(np.arange(len(self)))[0]

    def stems(self, first: int, end: int) -> Ints:
        """Return the hashed stems of the words of these sentences."""
        return self.text.words.stems[self.word_bounds[first] : self.word_bounds[end]]

    def mostly(self, words: Bools) -> Bools:
        """Return which sentences have more than half of their words among these."""
        marked = np.append(0, np.cumsum(words))[self.word_bounds]
        return 2 * np.diff(marked) > np.diff(self.word_bounds)

    def span(self, first: int, end: int) -> Span:
        """Return the range of characters of these sentences in the document."""
        start = self.tokens.starts.item(self.bounds[first])
        stop = self.tokens.ends.item(self.bounds[end] - 1)
        return stored_span(self.text.document.text, (start, stop))

    def languages(self, which: Ints) -> tuple[str, ...]:
        """Return the two likeliest languages of some sentences, the likelier first."""
        try:
            from py3langid import rank
        except ImportError as error:
            raise UnavailableError(HOW_TO_INSTALL) from error

        step = max(1, int(self.sizes[which].sum()) // _SAMPLE)
        sample = " ".join(self.wordings[n] for n in which[::step])[: 2 * _SAMPLE]
        return tuple(code for code, _ in rank(sample)[:2])


def tokenized(documents: Sequence[Document], tokenizer: Tokenizer) -> list[Tokens]:
    """Tokenize texts as a reader sees them, which is how their words are read too."""
    return list(tokenizer.tokenize([Document(d.id, as_seen(d.text)) for d in documents]))


def model_of(embedder: FeatureExtractor) -> SentenceModel | None:
    """Return the embedder's model, unless its vectors depend on the texts that it is fitted on."""
    return embedder.load() if isinstance(embedder, Embeddings) and not embedder.steps else None


class Vectors:
    """The sentence vectors of one search. A sentence that several texts hold is embedded once."""

    def __init__(
        self, embedder: FeatureExtractor, texts: Sequence[Sentences], workers: Workers
    ) -> None:
        self._model, self._workers = model_of(embedder), workers
        self._known: dict[str, Floats] = {}
        if self._model is None:
            self._fit(embedder, texts)

    def keep(self, text: Sentences, vectors: Floats) -> None:
        """Take a text's vectors from an index, unless its tokenizer found other sentences."""
        if len(vectors) == len(text):
            for wording, vector in zip(text.wordings, vectors, strict=True):
                self._known.setdefault(wording, vector)

    def prepare(self, wanted: Iterable[tuple[Sentences, Iterable[int]]]) -> None:
        """Embed, in one go, those of these sentences that have no vector yet."""
        wordings = {text.wordings[n] for text, which in wanted for n in which}
        if self._model and (new := sorted(wordings - self._known.keys())):
            self._known.update(zip(new, self._model.embed(new, self._workers), strict=True))

    def of(self, text: Sentences, which: Iterable[int]) -> Floats:
        """Return the vectors of sentences that have been prepared."""
        return np.array([self._known[text.wordings[n]] for n in which])

    def rough(self, texts: Sequence[Sentences]) -> list[Floats]:
        """Return cheap vectors for all sentences of each text. No text may be empty."""
        if self._model is None:
            return [self.of(text, range(len(text))) for text in texts]
        by_language = defaultdict(list)
        for text in texts:
            by_language[text.language].append(text)
        found: dict[Sentences, Floats] = {}
        for group in by_language.values():
            rows = self._model.sketch(list(chain.from_iterable(text.wordings for text in group)))
            found.update(zip(group, np.split(rows, np.cumsum(list(map(len, group)))), strict=False))
        return [found[text] for text in texts]

    def _fit(self, embedder: FeatureExtractor, texts: Sequence[Sentences]) -> None:
        """Any other extractor is fitted on all sentences, each as a text of its own."""
        distinct = {
            wording: sentence
            for text in texts
            for wording, sentence in zip(text.wordings, text.tokens.split(text.bounds), strict=True)
        }
        if wordings := sorted(distinct):
            features = embedder.fit([distinct[wording] for wording in wordings])[1]
            rows = unit_rows(features.dense().astype(np.float32))
            self._known.update(zip(wordings, unit_rows(rows - rows.mean(axis=0)), strict=True))
