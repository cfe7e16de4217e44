"""How much it says for a copy that some sentences are alike, and chains of such sentences.

The constants were chosen by cross-validation; docs/methods/semantic-reuse.md explains them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint_plugins.features.sentence_units import unit_rows
from quillprint_plugins.reuse.semantic.sentences import Sentences

# The next best matches of a sentence, whose mean shows how well it matches by subject alone, and
# the mean that is usual for the cosine of embeddings and for that of words.
_RUNNERS_UP, _USUAL_MEANING, _USUAL_WORDING = 3, 0.4, 0.1
# The share of a passage's stems that says nothing either way, where the evidence is borderline.
_USUAL_STEMS = 0.5
# Two sentences are linked only if they are this much closer to each other than to any template.
_BEYOND_TEMPLATE = 0.1
# A unit of fewer letters, such as a heading or a table's cell, counts for next to nothing.
_SHORTEST_SENTENCE = 25
# A chain skips at most this many sentences of the copy, and of the source.
_LONGEST_SKIPS = 6, 12
# The letters between which a longer passage needs more evidence: about 250 and 1,000 words.
_SHORT_PASSAGE, _LONG_PASSAGE = 1500, 6000


@attrs.frozen
class Scoring:
    """The constants for two texts in one language, or for two in different languages."""

    # The weight of shared words in the similarity; the embeddings have the rest.
    wording: float
    # The similarity that is no evidence either way, and how it rises with the runners-up's.
    neutral: float
    contrast: float
    # Costs: of joining two sentences, of a length that differs by a factor of e, and of skipping a
    # sentence in the copy and in the source.
    joining: float
    unequal_length: float
    skips: tuple[float, float]
    # A sentence of fewer letters counts for less, by this power of its share of them.
    full_size: int
    size_power: float
    # The evidence that two texts of 1,000 letters need, and its power of a passage's length.
    enough: float
    length_power: float

    def borrowing(self, a: Sentences, b: Sentences, chain: "Chain") -> float:
        """Return a factor for a chain's evidence, by how many of the copy's stems the source has.

        A rewording keeps the names and terms of the whole passage, also where it moves them to
        another sentence. A writer who only has the same things to say does not.
        """
        first, last = chain.links[0], chain.links[-1]
        own, other = a.stems(first.a_first, last.a_end), b.stems(first.b_first, last.b_end)
        if not self.wording or not len(own):
            return 1.0
        excess = np.isin(np.unique(own), other).mean() - _USUAL_STEMS
        return float(np.exp(np.clip(2 * excess, -0.35, 0.35)))

    def needed(self, a: Sentences, b: Sentences, chain: "Chain") -> float:
        """Return the evidence with which a chain makes a pair.

        Weak links add up along a long passage, and longer texts give chance a little more room.
        """
        first, last = chain.links[0], chain.links[-1]
        spans = a.sizes[first.a_first : last.a_end].sum(), b.sizes[first.b_first : last.b_end].sum()
        letters = min(max(*spans, _SHORT_PASSAGE), _LONG_PASSAGE, a.sizes.sum(), b.sizes.sum())
        room = len(a) * len(b) / 150
        return float(self.enough * (letters / 1000) ** self.length_power * room**0.04)


PARAPHRASE = Scoring(0.37, 0.345, 0.6, 0.01, 0.0, (0.033, 0.003), 125, 0.7, 0.68, 0.25)
TRANSLATION = Scoring(0.0, 0.5, 0.75, 0.03, 0.12, (0.045, 0.035), 55, 0.45, 0.32, 0.0)


class Link(NamedTuple):
    """One or two sentences of the copy and of the source, as ranges, that are alike."""

    a_first: int
    a_end: int
    b_first: int
    b_end: int
    cosine: float
    evidence: float


@attrs.frozen(eq=False)
class Window:
    """Some sentences of a text, by their numbers in order, with their vectors."""

    text: Sentences
    numbers: Ints
    vectors: Floats
    # Each one's highest cosine with a sentence of a template.
    templated: Floats

    def stems(self) -> list[Ints]:
        return [self.text.stems(n, n + 1) for n in self.numbers.tolist()]

    def runs(self, length: int) -> Ints:
        """Return the places of each run of consecutive sentences, with shape (runs, length)."""
        places = np.arange(len(self.numbers) - length + 1)[:, None] + np.arange(length)
        is_run: Bools = self.numbers[places[:, -1]] - self.numbers[places[:, 0]] == length - 1
        return places[is_run]


def links(a: Window, b: Window, scoring: Scoring) -> Iterator[Link]:
    """Yield the links with positive evidence: one sentence to one, one to two and two to one."""
    words = _word_weights(a, b) if scoring.wording else (None, None)
    for lengths in (1, 1), (1, 2), (2, 1):
        runs, sizes, meanings, wordings = [], [], [], []
        for window, length, weights in zip((a, b), lengths, words, strict=True):
            places = window.runs(length)
            letters = window.text.sizes[window.numbers[places]]
            runs.append(places)
            sizes.append(np.maximum(letters.sum(axis=1), 1))
            meanings.append(unit_rows((window.vectors[places] * letters[..., None]).sum(axis=1)))
            if weights is not None:
                wordings.append(unit_rows(weights[places].max(axis=1)))
        cosines: Floats = meanings[0] @ meanings[1].T
        similarity = cosines
        if wordings:
            similarity = _mixed(cosines, wordings[0] @ wordings[1].T, scoring)
        if lengths == (1, 1):
            singly = similarity
            usual = _mixed(np.array(_USUAL_MEANING), np.array(_USUAL_WORDING), scoring)
            excess = _runners_up(similarity) - usual, _runners_up(similarity.T) - usual
        evidence = similarity - scoring.neutral - scoring.joining * (sum(lengths) - 2)
        background = np.add.outer(excess[0][runs[0]].mean(axis=1), excess[1][runs[1]].mean(axis=1))
        evidence -= scoring.contrast * background / 2
        evidence -= scoring.unequal_length * np.abs(np.log(np.divide.outer(*sizes)))
        shorter = np.minimum.outer(*sizes)
        evidence *= np.minimum(shorter / scoring.full_size, 1) ** scoring.size_power
        evidence *= np.minimum(shorter / _SHORTEST_SENTENCE, 1) ** 2
        templated = a.templated[runs[0]].max(axis=1), b.templated[runs[1]].max(axis=1)
        is_own = cosines > np.maximum.outer(*templated) + _BEYOND_TEMPLATE
        # A sentence that makes its neighbour's link less alike is no part of it.
        is_whole = similarity >= singly[runs[0]].max(axis=1)[:, runs[1]].max(axis=2)
        rows, columns = np.nonzero((evidence > 0) & is_own & is_whole)
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
            i, j = a.numbers.item(runs[0][row, 0]), b.numbers.item(runs[1][column, 0])
            scores = cosines.item(row, column), evidence.item(row, column)
            yield Link(i, i + lengths[0], j, j + lengths[1], *scores)


def _mixed(meaning: Floats, wording: Floats, scoring: Scoring) -> Floats:
    return (1 - scoring.wording) * meaning + scoring.wording * wording


def _word_weights(a: Window, b: Window) -> tuple[Floats, Floats]:
    """Return each sentence's stems, weighted by how few sentences of the two windows have them."""
    sentences = a.stems() + b.stems()
    stems, columns = np.unique(np.concatenate(sentences), return_inverse=True)
    weights = np.zeros((len(sentences), len(stems)), np.float32)
    weights[np.repeat(np.arange(len(sentences)), list(map(len, sentences))), columns] = 1
    weights *= np.log((len(sentences) + 10) / weights.sum(axis=0))
    return weights[: len(a.numbers)], weights[len(a.numbers) :]


def _runners_up(similarity: Floats) -> Floats:
    """Return the mean of each row's highest values after the best. A missing one counts as 0."""
    mean: Floats = -np.sort(-similarity, axis=1)[:, 1 : _RUNNERS_UP + 1].sum(axis=1) / _RUNNERS_UP
    return mean


class Chain(NamedTuple):
    """Links in the same order in both texts. Its evidence is theirs, less the cost of skips."""

    links: list[Link]
    evidence: float


def chains(found: list[Link], scoring: Scoring) -> list[Chain]:
    """Return the best local alignments that share no sentence of the copy, the best first."""
    if not found:
        return []
    found = sorted(found)
    a_first, a_end, b_first, b_end, _, own = np.array(found).T
    best, before = own.copy(), np.full(len(found), -1)
    starts = np.flatnonzero(np.diff(a_first, prepend=-1))
    earliest = a_first.searchsorted(a_first[starts] - _LONGEST_SKIPS[0] - 2)
    for low, start, end in zip(earliest, starts, [*starts[1:], len(found)], strict=True):
        if low == start:
            continue
        in_a, in_b = a_first[start] - a_end[low:start], b_first[start:end, None] - b_end[low:start]
        gains = best[low:start] - scoring.skips[0] * in_a - scoring.skips[1] * in_b
        gains *= (
            (in_a >= 0) & (in_a <= _LONGEST_SKIPS[0]) & (in_b >= 0) & (in_b <= _LONGEST_SKIPS[1])
        )
        gain = gains.max(axis=1)
        best[start:end] += np.maximum(gain, 0)
        before[start:end] = np.where(gain > 0, low + gains.argmax(axis=1), -1)
    used, result = np.zeros(int(a_end.max()), bool), []
    for last in np.argsort(-best, kind="stable").tolist():
        at, path, reach = last, [], found[last].a_end
        while at >= 0 and not used[found[at].a_first : reach].any():
            path.append(at)
            at, reach = before[at], found[at].a_first
        if path:
            used[found[path[-1]].a_first : found[last].a_end] = True
            evidence = best[last] - best[path[-1]] + own[path[-1]]
            result.append(Chain([found[n] for n in reversed(path)], float(evidence)))
    return sorted(result, key=lambda chain: -chain.evidence)
