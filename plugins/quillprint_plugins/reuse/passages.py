"""The default detector: look up shared phrases, align the likely pairs, weigh their passages."""

import math
from collections.abc import Generator, Iterator, Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Ints
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import Comparison, Finding, Match, distinct
from quillprint_plugins.languages.generic import Generic
from quillprint_plugins.reuse.aligning_detector import AligningDetector, Alignment, Pair, notices
from quillprint_plugins.reuse.describing import Text
from quillprint_plugins.reuse.lookup import candidates, postings_of
from quillprint_plugins.reuse.words import words_of

# A document's best sources are aligned for one shared phrase, since they were given as suspects.
# Its best peers need this many more for each tenfold of the collection, as chance gives them.
_CHANCE_PHRASES = 1.5
# Texts on one subject share words in all innocence. So peers without a run of shared phrases need
# this share of `enough`, and cannot make up for it by being short.
_WEAK_PEERS = 0.8
# A passage with this share of its words matched in both texts needs only this share of `enough`.
# One side is not enough, as two restatements of a prompt differ in what they add to its words.
_CLOSE, _CLOSE_ENOUGH = 0.5, 0.5


@attrs.frozen
class Passages(AligningDetector):
    """Finds copied and reworded passages in any language, through an index of phrases.

    The score is the share of the checked document's words, or without sources of the shorter
    one's, that lie in a passage and are matched in it.
    """

    enough: int = option(
        50, "Report a pair whose passages share this many distinct words.", at_least=0
    )
    enough_share: float = option(
        0.1, "Or as many as this share of the shorter document's words.", at_least=0
    )
    threshold: float = option(0.0, "Leave out pairs with a lower score.", at_least=0, at_most=1)

    def adapt(self, tokenizer: Tokenizer) -> Tokenizer:
        """Match scripts without spaces by letters, since ICU cuts a changed copy differently."""
        return attrs.evolve(tokenizer, segment=False) if type(tokenizer) is Generic else tokenizer

    @property
    def scheme(self) -> str:
        return "phrases 2"

    def fingerprints(self, texts: Sequence[Tokens]) -> list[Ints]:
        return [words.phrases() for words in words_of(texts)] if texts else []

    def rank(self, comparison: Comparison) -> Iterator[Match]:
        every = attrs.evolve(self, threshold=0.0, enough=0)
        return (found for found in every.detect(comparison) if isinstance(found, Match))

    def detect(self, comparison: Comparison) -> Iterator[Finding]:
        texts = self.read(comparison.documents, comparison)
        sources = self.read(comparison.sources or (), comparison)
        yield from notices(texts + sources)
        texts = self.without_templates(texts, comparison)
        if comparison.pairs is None:
            chosen = yield from self._choose(texts, sources, comparison)
        else:
            chosen = {(texts[a], sources[b]): True for a, b in comparison.pairs}
        pairs = sorted(chosen, key=lambda pair: (pair[0].document.id, pair[1].document.id))
        for pair, alignment in zip(pairs, self.align(pairs, comparison), strict=True):
            if not alignment.evidence or alignment.score < self.threshold:
                continue
            suspected = chosen[pair] or comparison.has_sources
            if comparison.pairs is not None or self._is_enough(pair, alignment, suspected):
                yield alignment.match(pair, alignment.score)

    def _choose(
        self, texts: list[Text], sources: list[Text], comparison: Comparison
    ) -> Generator[Finding, None, dict[Pair, bool]]:
        """Yield the common text; return the pairs to align, and whether each shares much."""
        archive, alone, workers = comparison.archive, not comparison.has_sources, comparison.workers
        whole, holders = texts, texts if alone else sources
        if archive is None:
            # Most phrases occur once, and can then be shared only with a text outside.
            postings = postings_of([text.words for text in holders], workers, 2 if alone else 1)
        else:
            keys = distinct(np.concatenate([text.words.phrases() for text in texts]))
            postings = archive.postings(keys)
        count = len(holders if archive is None else archive)
        id_of = (lambda number: holders[number].document.id) if archive is None else archive.id
        texts, copies = yield from self.without_common(texts, postings, count, id_of, comparison)
        weakest = 1 + int(_CHANCE_PHRASES * math.log10(len(texts))) if alone else 1
        words = [text.words for text in texts]
        chosen = candidates(words, postings, workers, self.crowd, weakest, alone)
        chosen |= dict.fromkeys(copies, True)
        partners = dict(enumerate(texts if alone else sources))
        if archive is not None:
            numbers = sorted({number for _, number in chosen})
            documents = list(map(archive.document, numbers))
            partners = dict(zip(numbers, self.read(documents, comparison), strict=True))
        pairs = {(a, b): (texts[a], partners[b]) for a, b in chosen}
        pairs |= {(a, b): (whole[a], whole[b] if alone else partners[b]) for a, b in copies}
        return {pair: chosen[numbers] for numbers, pair in pairs.items()}

    def _is_enough(self, pair: Pair, alignment: Alignment, suspected: bool) -> bool:
        weight = sum(aligned.block.weight for aligned in alignment.evidence)
        needed = min(self.enough, self.enough_share * min(len(text.words) for text in pair))
        if not suspected:
            return weight >= max(_WEAK_PEERS * self.enough, needed)
        return weight >= needed or any(
            aligned.block.weight >= _CLOSE_ENOUGH * self.enough and aligned.least_share >= _CLOSE
            for aligned in alignment.evidence
        )
