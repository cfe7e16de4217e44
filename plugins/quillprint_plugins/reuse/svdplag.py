"""SVDPLAG: the similarity of whole documents by their phrases, in seven layers.

Z. Češka, "Využití techniky náhodného indexování v oblasti detekce plagiátů".
"""

from collections.abc import Generator, Iterator, Sequence
from typing import Literal

import attrs
import numpy as np
from scipy import sparse

from quillprint import Document, option
from quillprint.arrays import Bools, Floats, Ints
from quillprint.features.extractor import count_ngrams
from quillprint.features.matrix import Features, Matrix
from quillprint.features.transform import Transform
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Symbols
from quillprint.text_reuse.detector import Comparison, Finding, Match, Notice
from quillprint.workers import batched
from quillprint_plugins.reuse.aligning_detector import (
    READING_BATCH,
    AligningDetector,
    Pair,
    notices,
)
from quillprint_plugins.reuse.compared_text import ComparedText
from quillprint_plugins.reuse.phrase_lookup import postings_of
from quillprint_plugins.reuse.words import Words, words_of
from quillprint_plugins.transforms.scaling import Binary

# Similarities worked out at a time, at most.
_BLOCK_CELLS = 2**24
# The lowest score that `rank` gives; under it lie nearly all pairs.
_LOWEST_RANKED = 0.01
# Beyond these digits lies rounding error, which must not lose a score that equals the threshold.
_DIGITS = 9


@attrs.frozen(eq=False)
class _Terms:
    """A document after preprocessing."""

    symbols: Symbols
    starts: Ints


@attrs.frozen
class SvdPlag(AligningDetector):
    """Češka's SVDPLAG: latent semantic analysis of a phrase-by-document matrix."""

    lemmas: bool = option(False, "Layer 1: take lemmas, where the language has them.")
    stop_words: bool = option(True, "Layer 1: keep function words, where the language lists them.")
    numbers: bool = option(True, "Layer 1: keep numbers.")
    n: int = option(4, "Layer 2: the words in a phrase.", at_least=1, at_most=100)
    least_documents: int = option(2, "Layer 3: drop phrases in fewer documents.", at_least=1)
    most_documents: int | Literal["crowd", "deviation"] | None = option(
        "crowd",
        'Layer 3: drop phrases in more documents. "crowd" is the option of that name; "deviation" '
        "is the mean plus one standard deviation, which hides a passage with a few copies.",
        at_least=1,
    )
    weights: Transform | None = option(Binary(), "Layer 4: applied to the counts of phrases.")
    compression: Transform | None = option(None, 'Layer 5, such as "random-indexing".')
    analysis: Transform | None = option(
        None,
        'Layer 6, such as "lsa". Without it the rank is full, which leaves every cosine as it is.',
    )
    normalization: Literal["asymmetric", "symmetric", "plain"] = option(
        "asymmetric", "Layer 7: how a cosine is corrected for the phrases that were dropped."
    )
    threshold: float = option(0.11, "Report pairs at or above this score.", above=0, at_most=1)

    def detect(self, comparison: Comparison) -> Iterator[Finding]:
        scores = yield from self._score(comparison, self.threshold)
        pairs = list(scores)
        for pair, alignment in zip(pairs, self.align(pairs, comparison), strict=True):
            yield alignment.match(pair, scores[pair])

    def rank(self, comparison: Comparison) -> Iterator[Match]:
        scoring = self._score(comparison, min(self.threshold, _LOWEST_RANKED))
        while True:
            try:
                next(scoring)
            except StopIteration as end:
                return (Match(a.document, b.document, score) for (a, b), score in end.value.items())

    def _score(
        self, comparison: Comparison, threshold: float
    ) -> Generator[Finding, None, dict[Pair, float]]:
        documents = [*comparison.documents, *(comparison.sources or ())]
        batches = batched(documents, lambda document: len(document.text), READING_BATCH)
        answers = comparison.workers.each(_preprocess, (self, comparison.tokenizer), batches)
        words, terms = zip(*answers, strict=True)
        texts = list(map(self.text, documents, words))
        yield from notices(texts, 0)
        for document, own in zip(documents, terms, strict=True):
            if len(own.symbols) < self.n:
                yield Notice(f"{document.id}: too short to compare; it has no phrase of {self.n}.")

        size = len(comparison.documents)
        checked, sources = self.without_templates(texts[:size], comparison), texts[size:]
        whole, copies = checked + sources, list[tuple[int, int]]()
        if comparison.pairs is None:
            holders = sources if comparison.has_sources else checked
            ids = [text.document.id for text in holders]
            postings = postings_of([text.words for text in holders], comparison.workers)
            checked, copies, _ = yield from self.without_common(
                checked, postings, len(ids), ids.__getitem__, comparison
            )
        texts = checked + sources

        listed = None if comparison.pairs is None else {(a, b + size) for a, b in comparison.pairs}
        copies = [(a, b + size * comparison.has_sources) for a, b in copies]
        apart = set(copies)
        scores = {
            (texts[a], texts[b]): score
            for (a, b), score in self._scores(terms, texts, size, threshold).items()
            if (listed is None or (a, b) in listed) and (sources or not comparison.has_sources)
            if (a, b) not in apart
        }
        return scores | {(whole[a], whole[b]): _containment(whole[a], whole[b]) for a, b in copies}

    def _scores(
        self, terms: Sequence[_Terms], texts: Sequence[ComparedText], size: int, threshold: float
    ) -> dict[tuple[int, int], float]:
        """Score the first `size` texts against the rest, or against each other if that is all.

        Only the copy's quotation marks excuse a passage. Either of two peers may be the copy, so
        where quotations are left out each is scored as a copy of the other, and the higher counts.
        """
        rows = [
            _kept(own, text, text.counted if number < size else text.body)
            for number, (own, text) in enumerate(zip(terms, texts, strict=True))
        ]
        is_mirrored = size == len(texts) and not self.quotations
        if is_mirrored:
            rows += [_kept(own, text, text.body) for own, text in zip(terms, texts, strict=True)]
        counts, first_source = count_ngrams(rows, self.n), size if len(rows) > size else None
        scores: dict[tuple[int, int], float] = {}
        for a, row, score in self.similar(counts, threshold, first_source, is_mirrored):
            b = row - size * is_mirrored
            if a != b:
                pair = min(a, b), max(a, b)
                scores[pair] = max(score, scores.get(pair, 0.0))
        return dict(sorted(scores.items()))

    def similar(
        self, counts: Features, threshold: float, checked: int | None, is_mirrored: bool
    ) -> Iterator[tuple[int, int, float]]:
        """Apply layers 3 to 7, and yield the pairs of rows at or above the threshold.

        With `checked`, the rows from there on are the sources of those before. If `is_mirrored`,
        those sources are the checked documents again.
        """
        model = counts.columns(self._reduce(counts, checked or 0, is_mirrored))
        if not len(model.names):
            return
        original, reduced = (np.diff(f.sparse().indptr).astype(float) for f in (counts, model))
        for transform in self.weights, self.compression, self.analysis:
            model = transform.fit(model).apply(model) if transform else model
        for a, b, cosines in _cosines(model, checked):
            scale = {
                "plain": np.sqrt(reduced[a] * reduced[b]),
                "symmetric": np.sqrt(original[a] * original[b]),
                "asymmetric": np.minimum(original[a], original[b]),
            }[self.normalization]
            scores = cosines * np.sqrt(reduced[a] * reduced[b]) / np.maximum(scale, 1)
            scores = scores.round(_DIGITS).clip(max=1)
            kept = scores >= threshold
            yield from zip(a[kept].tolist(), b[kept].tolist(), scores[kept].tolist(), strict=True)

    def _reduce(self, counts: Features, first_source: int, is_mirrored: bool) -> Ints:
        """Return the phrases to keep. Only sources, if there are any, make one too frequent."""
        spread = everywhere = counts.document_frequencies()
        if first_source:
            spread = counts.rows(np.arange(first_source, len(counts))).document_frequencies()
        kept = (spread if is_mirrored else everywhere) >= self.least_documents
        if self.most_documents is not None and kept.any():
            named = {"crowd": self.crowd, "deviation": spread[kept].mean() + spread[kept].std()}
            most = self.most_documents
            kept &= spread <= (named[most] if isinstance(most, str) else most)
        return np.flatnonzero(kept)


def _preprocess(
    shared: tuple[SvdPlag, Tokenizer], documents: Sequence[Document]
) -> list[tuple[Words, _Terms]]:
    """Apply layer 1, and also return the words that alignment will need."""
    detector, tokenizer = shared
    texts = tokenizer.tokenize(documents)
    lexicon = texts[0].lexicon
    layer = "lemma" if detector.lemmas and "lemma" in tokenizer.offers else "lower"
    wanted = lexicon.is_word | lexicon.is_number & detector.numbers
    if not detector.stop_words and "function_words" in tokenizer.offers:
        wanted &= ~lexicon.listed("function_words")
    answers = []
    for text, words in zip(texts, words_of(texts), strict=True):
        kept = wanted.take(text.ids)
        terms = _Terms(text.layer(layer)[kept], text.starts[kept])
        answers.append((words, terms))
    return answers


def _containment(a: ComparedText, b: ComparedText) -> float:
    """Score a mass copy, whose phrases layer 3 drops: the share of the shorter text's phrases."""
    fewer, more = sorted((a.words.phrases(), b.words.phrases()), key=len)
    return float(np.isin(fewer, more).mean())


def _kept(terms: _Terms, text: ComparedText, words: Bools) -> Symbols:
    """Return the terms that lie in the marked words."""
    if words.all():
        return terms.symbols
    return terms.symbols[words[text.words.starts.searchsorted(terms.starts, "right") - 1]]


def _cosines(model: Features, checked: int | None) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield, in blocks, the positive cosines of each row with the later rows or the sources."""
    lengths = np.sqrt(np.asarray((model.values * model.values).sum(axis=1)))
    rows: Matrix = model.scaled(1 / np.where(lengths.round(_DIGITS) > 0, lengths, np.inf)).values
    first, last = (0, len(model)) if checked is None else (checked, checked)
    columns = rows[first:].T if isinstance(rows, np.ndarray) else sparse.csr_array(rows[first:].T)
    step = max(1, _BLOCK_CELLS // len(model))
    for start in range(0, last, step):
        block = sparse.csr_array(rows[start : min(start + step, last)] @ columns)
        block.sort_indices()
        cells = block.tocoo()
        a, b = cells.row + start, cells.col + first
        kept = (a < b) & (cells.data > 0)
        yield a[kept], b[kept], cells.data[kept]
