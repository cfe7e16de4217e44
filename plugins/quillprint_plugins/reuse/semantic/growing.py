"""From seeds to chains of sentences, embedding only what lies near something promising."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.workers import stop_if_cancelled
from quillprint_plugins.reuse.semantic import scoring
from quillprint_plugins.reuse.semantic.scoring import PARAPHRASE, TRANSLATION, Chain, Link, Window
from quillprint_plugins.reuse.semantic.seeds import BLOCK, quota
from quillprint_plugins.reuse.semantic.sentences import Sentences, Vectors

# A seed is followed up if its cosine is among the best third of its block's and above the first
# of these, or else above the second.
_LEAST_COSINE, _SURE_COSINE = 0.4, 0.8
# The sentences on each side that are embedded for a first look and for a full one. A chain gets
# the full look if it has this share of the evidence that it needs.
_FIRST_LOOK, _FULL_LOOK, _PROMISING = 2, 10, 0.45
# How many other texts show a passage to be a commonplace, and the most that one counts for.
_RIVALS, _FULL_RIVAL = 3, 0.9
# A long copy is scored in pieces of this many sentences, so that the work grows linearly.
_PIECE = 64


@attrs.define(eq=False)
class Lead:
    """A possible copy `a` of `b`, and what is known about it so far."""

    a: Sentences
    b: Sentences
    # The pairs of sentences around which the two are compared.
    anchors: set[tuple[int, int]] = attrs.Factory(set)
    is_translation: bool = False
    # Their evidence is given as a share of what makes a pair.
    chains: list[Chain] = attrs.Factory(list)


Seed = tuple[Sentences, int, Sentences, int]


def best_seeds(seeds: Sequence[Seed], vectors: Vectors) -> Iterator[Seed]:
    """Embed the two sentences of each seed, and yield the seeds that are worth following."""
    vectors.prepare(side for a, i, b, j in seeds for side in ((a, [i]), (b, [j])))
    blocks = defaultdict(list)
    for a, i, b, j in seeds:
        cosine = float(vectors.of(a, [i])[0] @ vectors.of(b, [j])[0])
        blocks[a, i // BLOCK].append((cosine, (a, i, b, j)))
    for (a, _), block in blocks.items():
        for rank, (cosine, seed) in enumerate(sorted(block, key=lambda entry: -entry[0])):
            if cosine >= (_LEAST_COSINE if 3 * rank < quota(len(a)) else _SURE_COSINE):
                yield seed


@attrs.frozen(eq=False)
class Grower:
    """Looks ever further around the anchors of leads, for as long as their chains grow."""

    vectors: Vectors
    # Which sentences of each text may be part of a copy.
    usable: dict[Sentences, Bools]
    templates: Sequence[Sentences]

    def grow(self, leads: Sequence[Lead]) -> None:
        """Give each lead its chains. One that shows no promise is left with none."""
        self.vectors.prepare((text, range(len(text))) for text in self.templates)
        reach = _FIRST_LOOK
        while leads:
            windows = [list(self._windows(lead, reach)) for lead in leads]
            self.vectors.prepare(
                side
                for lead, own in zip(leads, windows, strict=True)
                for pair in own
                for side in zip((lead.a, lead.b), pair, strict=True)
            )
            growing = []
            for lead, own in zip(leads, windows, strict=True):
                stop_if_cancelled()
                self._align(lead, own)
                found = {(x.a_first, x.b_first) for chain in lead.chains for x in chain.links}
                if reach == _FIRST_LOOK:
                    lead.anchors = set()
                if _reaches_further(found, lead.anchors):
                    lead.anchors |= found
                    growing.append(lead)
            leads, reach = growing, _FULL_LOOK

    def _windows(self, lead: Lead, reach: int) -> Iterator[tuple[Ints, Ints]]:
        pieces = defaultdict(list)
        for anchor in sorted(lead.anchors):
            pieces[anchor[0] // _PIECE].append(anchor)
        for anchors in pieces.values():
            in_a, in_b = np.array(anchors).T
            rows, columns = self._near(lead.a, in_a, reach), self._near(lead.b, in_b, reach)
            if len(rows) and len(columns):
                yield rows, columns

    def _near(self, text: Sentences, places: Ints, reach: int) -> Ints:
        near: Ints = np.unique(
            np.clip(places[:, None] + np.arange(-reach, reach + 1), 0, len(text) - 1)
        )
        return near.compress(self.usable[text][near])

    def _align(self, lead: Lead, windows: Sequence[tuple[Ints, Ints]]) -> None:
        if not windows:
            return
        rows, columns = map(np.concatenate, zip(*windows, strict=True))
        own, other = lead.a.languages(rows), lead.b.languages(columns)
        # Close relatives, such as Bosnian and Croatian, are often taken for each other.
        lead.is_translation = own[0] != other[0] and set(own) != set(other)
        rules = TRANSLATION if lead.is_translation else PARAPHRASE
        found: dict[tuple[int, ...], Link] = {}
        for rows, columns in windows:
            pair = self._window(lead.a, rows), self._window(lead.b, columns)
            found |= {link[:4]: link for link in scoring.links(*pair, rules)}
        lead.chains = [
            Chain(chain.links, share * rules.borrowing(lead.a, lead.b, chain))
            for chain in scoring.chains(list(found.values()), rules)
            if (share := chain.evidence / rules.needed(lead.a, lead.b, chain)) >= _PROMISING
        ]

    def _window(self, text: Sentences, numbers: Ints) -> Window:
        vectors = self.vectors.of(text, numbers)
        templated: Floats = np.full(len(numbers), -1.0)
        for template in self.templates:
            cosines = vectors @ self.vectors.of(template, range(len(template))).T
            templated = np.maximum(templated, cosines.max(axis=1))
        return Window(text, numbers, vectors, templated)


def discount_commonplaces(leads: Sequence[Lead]) -> None:
    """Lower the evidence of a paraphrase that several other texts match about as well.

    That is how answers to one prompt match. The discount has a limit, so a source that was copied
    many times still makes its pairs.
    """
    rivals = defaultdict(list)
    for lead in leads:
        for chain in lead.chains:
            first, last = chain.links[0], chain.links[-1]
            rivals[lead.a].append((chain.evidence, lead, first.a_first, last.a_end))
            rivals[lead.b].append((chain.evidence, lead, first.b_first, last.b_end))
    for lead in leads:
        if lead.is_translation:
            continue
        for number, (links, evidence) in enumerate(lead.chains):
            start, end = links[0].a_first, links[-1].a_end
            others = [
                min(strength, _FULL_RIVAL)
                for strength, other, first, last in rivals[lead.a]
                if other is not lead and first < end and start < last
            ]
            crowding = np.mean(sorted([*others, *[_PROMISING] * _RIVALS])[-_RIVALS:]) / _PROMISING
            lead.chains[number] = Chain(links, float(evidence / np.sqrt(crowding)))


def _reaches_further(found: Iterable[tuple[int, int]], anchors: set[tuple[int, int]]) -> bool:
    """Return whether a link lies in the outer half of what has been looked at, or beyond."""
    if not anchors:
        return bool(found)
    known = np.array(list(anchors))
    return any(
        np.abs(known - link).max(axis=1).min() > _FULL_LOOK // 2
        for link in found
        if link not in anchors
    )
