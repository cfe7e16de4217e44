"""The default detector: look up shared phrases, align the likely pairs, weigh their passages."""

import enum
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import islice

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Ints
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import Comparison, Finding, Match, distinct
from quillprint_plugins.languages.generic import Generic
from quillprint_plugins.reuse.aligning_detector import AligningDetector, Alignment, Pair, notices
from quillprint_plugins.reuse.common_text import COPY_SHARE
from quillprint_plugins.reuse.compared_text import ComparedText
from quillprint_plugins.reuse.phrase_lookup import candidates, crowd_partners, postings_of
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
# A text that is rich in a crowd's phrases is aligned with so many of that crowd. It is a reworded
# copy if this share of its words outside the common text are matched.
_CROWD_PARTNERS, _REWORDED_SHARE = 3, 1 / 3


class _Lead(enum.Enum):
    """Why a pair is aligned, which decides how much it must share to be reported."""

    GIVEN = enum.auto()
    MANY_PHRASES = enum.auto()
    FEW_PHRASES = enum.auto()
    PHRASES_OF_A_CROWD = enum.auto()
    SOME_COMMON_TEXT = enum.auto()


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
        both = self.read([*comparison.documents, *(comparison.sources or ())], comparison)
        yield from notices(both)
        texts, sources = both[: len(comparison.documents)], both[len(comparison.documents) :]
        texts = self.without_templates(texts, comparison)
        if comparison.pairs is None:
            chosen = yield from self._choose(texts, sources, comparison)
        else:
            chosen = {(texts[a], sources[b]): _Lead.GIVEN for a, b in comparison.pairs}
        pairs = sorted(chosen, key=lambda pair: (pair[0].document.id, pair[1].document.id))
        for pair, alignment in zip(pairs, self.align(pairs, comparison), strict=True):
            if not alignment.evidence or alignment.score < self.threshold:
                continue
            if self._is_enough(pair, alignment, chosen[pair], comparison.has_sources):
                yield alignment.match(pair, alignment.score)

    def _choose(
        self, texts: list[ComparedText], sources: list[ComparedText], comparison: Comparison
    ) -> Generator[Finding, None, dict[Pair, _Lead]]:
        """Yield the common text, and return the pairs to align, each with the reason."""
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
        texts, copies, possible = yield from self.without_common(
            texts, postings, count, id_of, comparison
        )
        weakest = 1 + int(_CHANCE_PHRASES * math.log10(len(texts))) if alone else 1
        words = [text.words for text in texts]
        found = candidates(words, postings, workers, self.crowd, weakest, alone)
        chosen = {
            pair: _Lead.MANY_PHRASES if is_strong or not alone else _Lead.FEW_PHRASES
            for pair, is_strong in (found | dict.fromkeys(copies, True)).items()
        }
        paired = {number for pair in copies for number in pair[: 1 + alone]}

        def further(crowds: Iterable[tuple[int, list[int]]], most: int) -> list[tuple[int, int]]:
            """Pair each text that is no mass copy with its first few partners that are new."""
            added: list[tuple[int, int]] = []
            for a, others in crowds:
                own = ((min(a, b), max(a, b)) if alone else (a, b) for b in others)
                new = (
                    pair for pair in own if pair not in chosen and not (alone and pair == (a, a))
                )
                added += islice(new, most * (a not in paired))
            return added

        crowded = further(crowd_partners(words, postings, workers, self.crowd), _CROWD_PARTNERS)
        chosen |= dict.fromkeys(crowded, _Lead.PHRASES_OF_A_CROWD)
        edited = further(possible.items(), 1)
        chosen |= dict.fromkeys(edited, _Lead.SOME_COMMON_TEXT)
        partners = dict(enumerate(texts if alone else sources))
        if archive is not None:
            numbers = sorted({number for _, number in chosen})
            documents = list(map(archive.document, numbers))
            partners = dict(zip(numbers, self.read(documents, comparison), strict=True))
        pairs = {(a, b): (texts[a], partners[b]) for a, b in chosen}
        pairs |= {
            (a, b): (whole[a], whole[b] if alone else partners[b]) for a, b in copies + edited
        }
        for a, b in crowded:
            source = _unmasked(partners[b], whole[b]) if alone else partners[b]
            pairs[a, b] = _unmasked(texts[a], whole[a]), source
        return {pair: chosen[numbers] for numbers, pair in pairs.items()}

    def _is_enough(self, pair: Pair, alignment: Alignment, lead: _Lead, has_sources: bool) -> bool:
        """Return whether a pair shares enough to be reported, given why it was aligned."""
        if lead is _Lead.GIVEN:
            return True
        if lead is _Lead.SOME_COMMON_TEXT:
            return min(alignment.shares) > COPY_SHARE
        if lead is _Lead.PHRASES_OF_A_CROWD:
            copy = pair[0] if has_sources else min(pair, key=lambda text: len(text.words))
            return alignment.score >= _REWORDED_SHARE * float(copy.body.mean())
        weight = sum(aligned.block.weight for aligned in alignment.evidence)
        needed = min(self.enough, self.enough_share * min(len(text.words) for text in pair))
        if lead is _Lead.FEW_PHRASES:
            return weight >= max(_WEAK_PEERS * self.enough, needed)
        return weight >= needed or any(
            aligned.block.weight >= _CLOSE_ENOUGH * self.enough and aligned.least_share >= _CLOSE
            for aligned in alignment.evidence
        )


def _unmasked(text: ComparedText, whole: ComparedText) -> ComparedText:
    """Return a text whose common text can be matched again, but still counts towards no score."""
    return attrs.evolve(text, words=attrs.evolve(text.words, stems=whole.words.stems))
