"""The steps that the bundled detectors share: reading, masking common text and aligning pairs."""

from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import chain
from typing import TypeAlias

import attrs

from quillprint import Document, option
from quillprint.text.tokenizer import Tokenizer
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import (
    CommonText,
    Comparison,
    Finding,
    Match,
    Notice,
    Passage,
    Postings,
    ReuseDetector,
)
from quillprint.workers import batched
from quillprint_plugins.reuse import common_text
from quillprint_plugins.reuse.alignment import AlignedPassage, align
from quillprint_plugins.reuse.compared_text import ComparedText, share
from quillprint_plugins.reuse.disguises import stored_span
from quillprint_plugins.reuse.passage_spans import to_passage
from quillprint_plugins.reuse.words import PHRASE, WordBatch, Words, words_of

# Characters in a batch to tokenize, and words in a batch to align: a few tenths of a second each.
# A worker is sent one batch at a time, and so never holds a large corpus whole.
READING_BATCH, _ALIGNING_BATCH = 5_000_000, 500_000

# A passage counts as evidence if this share of its words counts towards the score.
_COUNTED = 0.25

# A mass copy is paired with so many sources, as one of them may be the document itself.
_SOURCES_OF_MASS_COPY = 2
# Edits break up the runs by which common text is found, so a copy may show only this much of it.
_POSSIBLE_COPY_SHARE = 0.1

Pair: TypeAlias = tuple[ComparedText, ComparedText]


@attrs.frozen
class Alignment:
    """The passages that two texts share, and how much of each text they match."""

    passages: tuple[Passage, ...] = ()
    shares: tuple[float, float] = (0.0, 0.0)
    # The share of the copy's words that are matched and count.
    score: float = 0.0
    # The passages that are not left out as quotations or references.
    evidence: tuple[AlignedPassage, ...] = ()

    def match(self, pair: Pair, score: float) -> Match:
        return Match(pair[0].document, pair[1].document, score, self.passages, self.shares)


@attrs.frozen
class AligningDetector(ReuseDetector):
    """The parent of detectors that choose pairs in their own way and then align their words."""

    quotations: bool = option(True, "Count words in quotation marks towards the score.")
    bibliography: bool = option(True, "Count the list of references towards the score.")
    crowd: int = option(
        50,
        "Text that more documents than this hold is common text, and is listed once in place of "
        "its pairs.",
        at_least=1,
    )
    shortest: int = option(
        16, "The fewest distinct words that a passage must share with its twin.", at_least=4
    )

    def words(self, texts: Sequence[Tokens]) -> WordBatch:
        return words_of(texts)

    def text(self, document: Document, words: Words) -> ComparedText:
        return ComparedText(document, words, self.quotations, self.bibliography)

    def read(self, documents: Sequence[Document], comparison: Comparison) -> list[ComparedText]:
        """Tokenize the documents in batches, and return each with its words."""
        batches = batched(documents, lambda document: len(document.text), READING_BATCH)
        answers = comparison.workers.map(_read, (self, comparison.tokenizer), batches)
        return list(map(self.text, documents, chain.from_iterable(answers)))

    def without_templates(
        self, texts: list[ComparedText], comparison: Comparison
    ) -> list[ComparedText]:
        """Return the texts with the words of the comparison's templates put aside."""
        if not comparison.ignore:
            return texts
        templates = [text.words for text in self.read(comparison.ignore, comparison)]
        words = [text.words for text in texts]
        return _with_words(
            texts, common_text.without_templates(words, templates, comparison.workers)
        )

    def without_common(
        self,
        texts: list[ComparedText],
        postings: Postings,
        holders: int,
        id_of: Callable[[int], str],
        comparison: Comparison,
    ) -> Generator[
        Finding, None, tuple[list[ComparedText], list[tuple[int, int]], dict[int, list[int]]]
    ]:
        """Yield the common text, and return the texts without it and the pairs of mass copies.

        The third value maps each text that may be an edited mass copy to the holders.

        A mass copy is a text that is mostly common text. It is paired with the fullest holder
        alone, so that the output grows linearly. Such a pair is to be aligned whole.
        The postings are the sources' where there are any, and else those of the texts themselves.
        """
        words, workers = [text.words for text in texts], comparison.workers
        kept, passages = common_text.without_common(words, postings, holders, self.crowd, workers)
        for passage in passages:
            ids = {texts[number].document.id for number in passage.documents}
            ids |= set(map(id_of, passage.holders))
            text = texts[passage.run.document]
            span = stored_span(text.document.text, text.span(*passage.run.words))
            wording = text.document.text[slice(*span)]
            yield CommonText(wording, tuple(sorted(ids)), text.document.id, span)
        copies, pairs = common_text.mass_copies(words, kept, passages), set()
        for copy, holding in copies.items():
            if comparison.has_sources:
                pairs |= {(copy, source) for source in holding[:_SOURCES_OF_MASS_COPY]}
            else:
                other = next(holder for holder in holding if holder != copy)
                pairs.add((min(copy, other), max(copy, other)))
        if copies:
            yield Notice(
                f"Common text makes up most of {len(copies):,} of the texts, so each is paired "
                "with its fullest holders alone. If that text is a template, give it as `ignore=`."
            )
        possible = common_text.mass_copies(words, kept, passages, _POSSIBLE_COPY_SHARE)
        return _with_words(texts, kept), sorted(pairs), possible

    def align(self, pairs: Sequence[Pair], comparison: Comparison) -> Iterator[Alignment]:
        """Yield the alignment of each pair, in order."""
        shared = self, comparison.has_sources
        return comparison.workers.each(_align, shared, _batches(pairs))


def notices(texts: Sequence[ComparedText], shortest: int = PHRASE) -> Iterator[Notice]:
    """Yield the texts' own warnings, and one for each text that is too short to compare."""
    for text in texts:
        yield from map(Notice, text.document.warnings)
        if len(text.words) < shortest:
            yield Notice(f"{text.document.id}: too short to compare, at under {shortest} words.")


def _read(shared: tuple[AligningDetector, Tokenizer], documents: list[Document]) -> WordBatch:
    detector, tokenizer = shared
    return detector.words(tokenizer.tokenize(documents))


def _with_words(texts: Sequence[ComparedText], words: Sequence[Words]) -> list[ComparedText]:
    pairs = zip(texts, words, strict=True)
    return [text if new is text.words else attrs.evolve(text, words=new) for text, new in pairs]


def _batches(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """Split pairs into batches. Each is far longer than any text, whose seeds it makes anew."""
    batches: list[list[Pair]] = []
    seen: set[ComparedText] = set()
    work = longest = 0
    for pair in pairs:
        if not batches or work >= max(_ALIGNING_BATCH, 3 * longest):
            batches.append([])
            seen, work, longest = set(), 0, 0
        batches[-1].append(pair)
        sizes = [len(text.words) for text in pair]
        work += min(sizes) // 2 + sum(len(text.words) for text in pair if text not in seen)
        longest = max(longest, *sizes)
        seen.update(pair)
    return batches


def _align(shared: tuple[AligningDetector, bool], pairs: list[Pair]) -> list[Alignment]:
    detector, has_sources = shared
    # Alignment takes `a` for the copy. Without sources that is the shorter, whatever its name.
    turned = [not has_sources and len(a.words) > len(b.words) for a, b in pairs]
    words = [
        (b.words, a.words) if turn else (a.words, b.words)
        for (a, b), turn in zip(pairs, turned, strict=True)
    ]
    answers = []
    for (a, b), turn, found in zip(pairs, turned, align(words, detector.shortest), strict=True):
        if not found:
            answers.append(Alignment())
            continue
        copy, source = (b, a) if turn else (a, b)
        evidence, counted = [], []
        for aligned in found:
            in_copy, in_source = aligned.block[1:3], aligned.block[3:]
            # Either of two peers may be the copy, so a quotation is left out only if both mark it.
            is_excused = has_sources or share(source.counted, *in_source) < _COUNTED
            counts = copy.counted if is_excused else copy.body
            if share(counts, *in_copy) >= _COUNTED and (
                has_sources or share(source.body, *in_source) >= _COUNTED
            ):
                evidence.append(aligned)
                counted.append(aligned.a_matched[counts[aligned.a_matched]])
        score = copy.matched(counted)
        if turn:
            found = sorted(map(AlignedPassage.turned, found), key=lambda aligned: aligned.block[1:])
        shares = a.matched(x.a_matched for x in found), b.matched(x.b_matched for x in found)
        passages = tuple(to_passage(aligned, a, b) for aligned in found)
        answers.append(Alignment(passages, shares, score, tuple(evidence)))
    return answers
