"""Finding the passages that a text shares with others, by a reuse detector.

Aligning every pair would double the time of a case. A quick look at pairs of neighbouring words
first rules out the texts that cannot hold a copy, which is nearly all of them.
"""

from collections.abc import Sequence
from typing import TypeAlias

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints, ranges
from quillprint.documents import Document
from quillprint.storage import stored
from quillprint.text.shingles import shingles
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import Comparison, Match, ReuseDetector
from quillprint.workers import Workers

# A bigram's hash and its position are sorted as one integer.
_POSITION = np.uint64(2**32 - 1)
# Only the first few places of a frequent bigram are tried. A passage's rare bigrams find it.
_MOST_PLACES = 6
# A copy has this many bigrams within a window of the text, all at about one offset from their
# source. With 45% of the words replaced, a window keeps 45, or 15 if the changes are evenly spread.
_BIGRAMS, _WINDOW, _OFFSET_BITS = 10, 150, 4

Pair: TypeAlias = tuple[Tokens, Tokens]


@stored("bigram index")
@attrs.frozen(eq=False)
class BigramIndex:
    """Where each pair of neighbouring words stands in some texts."""

    entries: Ints
    # The position after each text's last bigram.
    ends: Ints

    @classmethod
    def of(cls, texts: Sequence[Tokens]) -> "BigramIndex":
        parts = [shingles(text, 2) for text in texts]
        ends = np.cumsum([len(part) for part in parts])
        return cls(_entries(np.concatenate([np.zeros(0, np.uint64), *parts])), ends)

    def suspects(self, text: Tokens) -> list[int]:
        """The positions of the texts that may share a passage with this one."""
        own = _entries(shingles(text, 2))
        firsts = self.entries.searchsorted(own & ~_POSITION)
        counts = np.minimum(self.entries.searchsorted(own | _POSITION) - firsts, _MOST_PLACES)
        here = (own & _POSITION).view(np.int64).repeat(counts)
        there = (self.entries.take(ranges(firsts, counts)) & _POSITION).view(np.int64)
        # Sorted by offset and then by position, a copy's bigrams are neighbours.
        keys = (there - here) >> _OFFSET_BITS << 32 | here
        ordered = np.sort(keys)
        close = ordered[_BIGRAMS - 1 :] - ordered[: 1 - _BIGRAMS] <= _WINDOW
        if not close.any():
            return []
        found = there[np.isin(keys, ordered[_BIGRAMS // 2 :][: len(close)][close])]
        return sorted(set(self.ends.searchsorted(found, "right").tolist()))


def shared_tokens(
    pairs: Sequence[Pair], detector: ReuseDetector | None, shortest: int
) -> dict[Pair, list[Bools]]:
    """For each pair with shared passages, mark the tokens of its two texts that lie in them.

    `shortest` is for the default detector, which most runs never need to import.
    """
    if not pairs:
        return {}
    if detector is None:
        from quillprint_plugins.reuse.character_passages import CharacterPassages

        detector = CharacterPassages(shortest=shortest)
    sides = [list(dict.fromkeys(side)) for side in zip(*pairs, strict=True)]
    texts, sources = ({text: number for number, text in enumerate(side)} for side in sides)
    comparison = Comparison(
        [_excerpt(text, number) for text, number in texts.items()],
        attrs.evolve(pairs[0][0].lexicon.tokenizer, annotated=False),
        [_excerpt(text, number) for text, number in sources.items()],
        pairs=[(texts[a], sources[b]) for a, b in dict.fromkeys(pairs)],
        workers=Workers(1),
    )
    found = {}
    for match in detector.detect(comparison):
        if isinstance(match, Match) and match.passages:
            a, b = sides[0][int(match.a.id)], sides[1][int(match.b.id)]
            found[a, b] = [
                _within(a, [passage.a for passage in match.passages]),
                _within(b, [passage.b for passage in match.passages]),
            ]
    return found


def _entries(bigrams: Ints) -> Ints:
    return np.sort(bigrams & ~_POSITION | np.arange(len(bigrams), dtype=np.uint64))


def _excerpt(text: Tokens, number: int) -> Document:
    return Document(str(number), text.document.text[text.starts[0] : text.ends[-1]])


def _within(text: Tokens, spans: Sequence[tuple[int, int]]) -> Bools:
    inside = np.zeros(len(text), bool)
    for start, end in spans:
        first = (text.ends - text.starts[0]).searchsorted(start, "right")
        inside[first : (text.starts - text.starts[0]).searchsorted(end)] = True
    return inside
