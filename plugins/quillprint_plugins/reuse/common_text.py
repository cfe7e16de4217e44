"""Finding the text that must make no pairs, which is a named template or is held by many."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.text_reuse.detector import Postings, distinct
from quillprint.workers import Workers
from quillprint_plugins.reuse.phrase_lookup import look_up, postings_of
from quillprint_plugins.reuse.words import ASIDE, OPENS_SENTENCE, PHRASE, Words

# Text is common where at least this many documents, and more than half of all, hold it.
_LEAST_HOLDERS = 10
# Phrases in a row that make a passage, eight words; fewer are a turn of speech.
_LEAST_PHRASES = 5
# The phrases of a short sentence: the least that is worth telling apart from its neighbours.
_SENTENCE = 12
# A document with more than this share of common text is a copy, and the text is no template.
COPY_SHARE = 0.5
# Of a template, five words in a row are enough.
_LEAST_TEMPLATE_PHRASES = 2
# Four words are enough of what most documents hold, where such lines are this share of a document.
# Turns of speech stay far below it.
_LEAST_LINE_PHRASES, _FORM_SHARE = 1, 0.04
# A run goes on across a changed word or two, each of which spoils four phrases.
_LONGEST_STEP = 2 * PHRASE + 1
# A document holds a passage if it has this share of the phrases: a fifth of the words changed.
_HELD = 1 / 3
# A run is two passages where this share of its holders has the text on one side of a sentence
# bound only. So many phrases on each side are looked at.
_DIVIDING_SHARE, _WINDOW = 0.05, 24


@attrs.frozen(eq=False)
class PhraseRun:
    """A stretch of one document, given by the places and keys of the phrases found in it."""

    document: int
    places: Ints
    keys: Ints
    # A line of a form, which is too short to be a passage by itself.
    is_line: bool = False

    def has_consecutive(self, phrases: int) -> bool:
        return len(_consecutive(self.places, phrases)) > 0

    @property
    def words(self) -> tuple[int, int]:
        return int(self.places[0]), int(self.places[-1]) + PHRASE

    @property
    def key_set(self) -> set[int]:
        return set(self.keys.tolist())


@attrs.frozen
class CommonPassage:
    """A passage of common text."""

    run: PhraseRun
    # Who holds it, by their numbers in the postings. Those with the most of it come first.
    holders: list[int]
    # The documents in which it, or a sentence or more of it, was put aside.
    documents: list[int]


def without_templates(
    documents: Sequence[Words], templates: Sequence[Words], workers: Workers
) -> list[Words]:
    """Return the documents with the stretches that they share with a template put aside."""
    postings = postings_of(templates, workers)
    return _put_aside(documents, _runs(documents, postings, _LEAST_TEMPLATE_PHRASES, workers))


def without_common(
    documents: Sequence[Words], postings: Postings, holders: int, crowd: int, workers: Workers
) -> tuple[list[Words], list[CommonPassage]]:
    """Put aside what is common among the postings' holders, and return each such passage once.

    Only text that is returned is put aside, so none goes unseen.
    """
    majority = max(_LEAST_HOLDERS, holders // 2 + 1)
    least = min(crowd + 1, majority)
    frequent = postings.held_by(least)
    long = list(_runs(documents, frequent, _LEAST_PHRASES, workers))
    lines = _lines_of_forms(documents, frequent.held_by(majority), workers)
    passages = list(_list_once([*long, *lines], documents, frequent, least))
    runs: list[PhraseRun] = []
    for in_a_row in _LEAST_PHRASES, _LEAST_LINE_PHRASES:
        own = [run for run, _ in passages if run.is_line == (in_a_row < _LEAST_PHRASES)]
        runs += _runs(documents, _postings(own), in_a_row, workers)
    aside = _postings(runs)
    common = [
        CommonPassage(run, holding, _holders(run, aside, _SENTENCE)) for run, holding in passages
    ]
    return _put_aside(documents, runs), sorted(common, key=lambda c: (c.run.document, c.run.words))


def mass_copies(
    before: Sequence[Words],
    after: Sequence[Words],
    passages: Sequence[CommonPassage],
    share: float = COPY_SHARE,
) -> dict[int, list[int]]:
    """Map each document with over this share of common text to its longest passage's holders.

    `before` and `after` are the documents as `without_common` took and returned them.
    """

    def size(words: Words) -> int:
        return int(np.count_nonzero(words.flags & ASIDE == 0))

    copies = {
        number
        for number, (whole, rest) in enumerate(zip(before, after, strict=True))
        if rest is not whole and size(rest) < (1 - share) * size(whole)
    }
    by_length = sorted(passages, key=lambda passage: len(passage.run.keys))
    return {n: passage.holders for passage in by_length for n in passage.documents if n in copies}


def _lines_of_forms(
    documents: Sequence[Words], postings: Postings, workers: Workers
) -> Iterator[PhraseRun]:
    """Yield short runs, such as a worksheet's questions, of documents that have many of them."""
    runs = _runs(documents, postings, _LEAST_LINE_PHRASES, workers)
    for number, own in groupby(runs, lambda run: run.document):
        lines = [
            attrs.evolve(run, is_line=True)
            for run in own
            if not run.has_consecutive(_LEAST_PHRASES)
        ]
        words = sum(end - start for start, end in (line.words for line in lines))
        if words >= max(_SENTENCE, _FORM_SHARE * len(documents[number])):
            yield from lines


def _list_once(
    runs: Sequence[PhraseRun], documents: Sequence[Words], postings: Postings, least: int
) -> Iterator[tuple[PhraseRun, list[int]]]:
    """Yield one run for each passage that has enough holders, together with those holders."""
    seen: set[int] = set()
    # Without this, each of a thousand near copies of a listed passage would be divided anew.
    tried: set[int] = set()
    for run in sorted(runs, key=lambda run: -len(run.keys)):
        if not _adds_a_sentence(run, seen if _is_mostly_new(run, seen) else tried):
            continue
        tried |= run.key_set
        for part in _divide(run, documents[run.document], postings):
            if _adds_a_sentence(part, seen) and _is_mostly_new(part, seen):
                # Turns of speech in a row are each frequent, but in different documents.
                if len(holding := _holders(part, postings)) >= least:
                    yield part, holding
                seen |= part.key_set


def _adds_a_sentence(run: PhraseRun, seen: set[int]) -> bool:
    """Return whether a run is more than a listed passage with a few words at its edges."""
    keys = run.key_set
    return len(keys - seen) >= min(_SENTENCE, len(keys))


def _is_mostly_new(run: PhraseRun, seen: set[int]) -> bool:
    keys = run.key_set
    return 2 * len(keys - seen) > len(keys)


def _postings(runs: Sequence[PhraseRun]) -> Postings:
    return Postings.of([run.document for run in runs], [run.keys for run in runs])


def _holders(run: PhraseRun, postings: Postings, enough: float = math.inf) -> list[int]:
    """Return the documents that have much of a run, or `enough` phrases, the fullest first."""
    keys = distinct(run.keys.copy())
    holders, counts = np.unique(postings.holders(*postings.find(keys)), return_counts=True)
    much = max(_HELD * len(keys), min(len(keys), _LEAST_PHRASES - 1))
    order = np.argsort(-counts, kind="stable")
    found: list[int] = holders[order][counts[order] >= min(much, enough)].tolist()
    return found


def _runs(
    documents: Sequence[Words], postings: Postings, in_a_row: int, workers: Workers
) -> Iterator[PhraseRun]:
    """Yield the stretches whose phrases are in the postings, `in_a_row` of them consecutively."""
    for hits in look_up(documents, postings, workers, lambda hits: hits):
        places = hits.documents << 32 | hits.places
        bounds = np.flatnonzero(np.diff(places, prepend=-(2**32), append=2**62) > _LONGEST_STEP)
        solid = _consecutive(places, in_a_row)
        for number in distinct(np.searchsorted(bounds, solid, "right") - 1).tolist():
            own = slice(bounds[number], bounds[number + 1])
            yield PhraseRun(int(hits.documents[own.start]), hits.places[own], hits.keys[own])


def _consecutive(places: Ints, phrases: int) -> Ints:
    """Return the indices at which this many consecutive phrases begin."""
    step = phrases - 1
    return np.flatnonzero(places[step:] - places[: max(len(places) - step, 0)] == step)


def _divide(run: PhraseRun, words: Words, postings: Postings) -> Iterator[PhraseRun]:
    """Cut a run where its holders change, as at the end of a prompt that a copy follows."""
    start, end = run.words
    bounds = start + np.flatnonzero(words.flags[start:end] & OPENS_SENTENCE)
    lefts, rights = run.places.searchsorted([bounds - PHRASE + 1, bounds])
    inner = (lefts >= _SENTENCE) & (rights <= len(run.keys) - _SENTENCE)
    lefts, rights = lefts[inner], rights[inner]
    cuts: list[tuple[int, int]] = []
    if len(lefts):
        starts, counts = postings.find(run.keys)
        held = np.sort(
            postings.holders(starts, counts) << 32 | np.arange(len(counts)).repeat(counts)
        )
        holders, sizes = np.unique(held >> 32, return_counts=True)
        rows = holders[sizes >= _SENTENCE // 2, None] << 32
        edges = (lefts - _WINDOW).clip(0), lefts, rights, (rights + _WINDOW).clip(max=len(counts))
        at = [held.searchsorted(rows + edge) for edge in edges]  # each (holders, bounds)
        before = (at[1] - at[0]) / (edges[1] - edges[0])
        after = (at[3] - at[2]) / (edges[3] - edges[2])
        one_sided = (np.minimum(before, after) == 0) * np.maximum(before, after)
        enough = (one_sided >= 0.5).sum(axis=0) >= max(2, _DIVIDING_SHARE * len(rows))
        change = one_sided.sum(axis=0) * enough
        for bound in np.flatnonzero(enough).tolist():
            first, last = lefts.searchsorted([lefts[bound] - _WINDOW, lefts[bound] + _WINDOW])
            if first + change[first:last].argmax() == bound:
                cuts.append((lefts[bound], rights[bound]))
    for (_, first), (last, _) in pairwise([(0, 0), *cuts, (len(run.keys), 0)]):
        yield attrs.evolve(run, places=run.places[first:last], keys=run.keys[first:last])


def _put_aside(documents: Sequence[Words], runs: Iterable[PhraseRun]) -> list[Words]:
    ranges: dict[int, list[tuple[int, int]]] = {}
    for run in runs:
        ranges.setdefault(run.document, []).append(run.words)
    return [
        words.without(ranges[number], salt=number) if number in ranges else words
        for number, words in enumerate(documents)
    ]
