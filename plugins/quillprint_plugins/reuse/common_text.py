"""Text that must make no pairs: templates that the user names, and what many documents hold."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.text_reuse.postings import Postings, distinct
from quillprint_plugins.reuse.lookup import look_up, postings_of
from quillprint_plugins.reuse.words import OPENS_SENTENCE, PHRASE, Words

# Text is common where at least this many documents, and more than half of all, hold it.
_LEAST_HOLDERS = 10
# Phrases in a row that make a passage, eight words; fewer are a turn of speech.
_LEAST_PHRASES = 5
# Of a template, five words in a row are enough.
_LEAST_TEMPLATE_PHRASES = 2
# A run goes on across a changed word or two, each of which spoils four phrases.
_LONGEST_STEP = 2 * PHRASE + 1
# A document holds a passage if it has this share of the phrases: a fifth of the words changed.
_HELD = 1 / 3
# A run is two passages where this share of its holders has the text on one side of a sentence
# bound only. So many phrases on each side are looked at.
_DIVIDING_SHARE, _WINDOW = 0.03, 16


@attrs.frozen(eq=False)
class Run:
    """A stretch of one document, by the places and the keys of the phrases found in it."""

    document: int
    places: Ints
    keys: Ints

    @property
    def words(self) -> tuple[int, int]:
        return int(self.places[0]), int(self.places[-1]) + PHRASE


def without_templates(documents: Sequence[Words], templates: Sequence[Words]) -> list[Words]:
    return _put_aside(documents, _runs(documents, postings_of(templates), _LEAST_TEMPLATE_PHRASES))


def without_common(
    documents: Sequence[Words], postings: Postings, holders: int, crowd: int
) -> tuple[list[Words], list[Run]]:
    """Put aside what is common among the postings' holders, and return each such passage once.

    Only text that is returned is put aside, so none goes unseen.
    """
    least = min(crowd + 1, max(_LEAST_HOLDERS, holders // 2 + 1))
    frequent = postings.held_by(least)
    runs = sorted(_runs(documents, frequent, _LEAST_PHRASES), key=lambda run: -len(run.keys))
    seen: set[int] = set()
    passages = []
    for run in runs:
        if len(set(run.keys.tolist()) - seen) < _LEAST_PHRASES and seen:
            continue
        for part in _divide(run, documents[run.document], frequent):
            keys = set(part.keys.tolist())
            if 2 * len(keys - seen) > len(keys):
                # Turns of speech in a row are each frequent, but in different documents.
                if len(holders_of(part, frequent)) >= least:
                    passages.append(part)
                seen |= keys
    listed = Postings.of(((0, p.keys) for p in passages), sum(len(p.keys) for p in passages))
    return _put_aside(documents, _runs(documents, listed, _LEAST_PHRASES)), passages


def holders_of(run: Run, postings: Postings) -> Ints:
    keys = distinct(run.keys.copy())
    holders, counts = np.unique(postings.holders(*postings.find(keys)), return_counts=True)
    return holders[counts >= max(_HELD * len(keys), min(len(keys), _LEAST_PHRASES - 1))]


def _runs(documents: Sequence[Words], postings: Postings, in_a_row: int) -> Iterator[Run]:
    """The stretches whose phrases are in the postings, with at least so many of them in a row."""
    for hits in look_up(documents, postings):
        places = hits.documents << 32 | hits.places
        bounds = np.flatnonzero(np.diff(places, prepend=-(2**32), append=2**62) > _LONGEST_STEP)
        step = in_a_row - 1
        solid = np.flatnonzero(places[step:] - places[: max(len(places) - step, 0)] == step)
        for number in distinct(np.searchsorted(bounds, solid, "right") - 1).tolist():
            own = slice(bounds[number], bounds[number + 1])
            yield Run(int(hits.documents[own.start]), hits.places[own], hits.keys[own])


def _divide(run: Run, words: Words, postings: Postings) -> Iterator[Run]:
    """Cut a run where its holders change, as between a prompt and a passage that half have next."""
    start, end = run.words
    bounds = start + np.flatnonzero(words.flags[start:end] & OPENS_SENTENCE)
    lefts, rights = run.places.searchsorted([bounds - PHRASE + 1, bounds])
    inner = (lefts >= _LEAST_PHRASES) & (rights <= len(run.keys) - _LEAST_PHRASES)
    lefts, rights = lefts[inner], rights[inner]
    cuts: list[tuple[int, int]] = []
    if len(lefts):
        starts, counts = postings.find(run.keys)
        held = np.sort(
            postings.holders(starts, counts) << 32 | np.arange(len(counts)).repeat(counts)
        )
        holders, sizes = np.unique(held >> 32, return_counts=True)
        rows = holders[sizes >= _WINDOW // 2, None] << 32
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
        yield Run(run.document, run.places[first:last], run.keys[first:last])


def _put_aside(documents: Sequence[Words], runs: Iterator[Run]) -> list[Words]:
    ranges: dict[int, list[tuple[int, int]]] = {}
    for run in runs:
        ranges.setdefault(run.document, []).append(run.words)
    return [
        words.without(ranges[number], salt=number) if number in ranges else words
        for number, words in enumerate(documents)
    ]
