"""Finding the passages that a text shares with others, by a reuse detector.

Aligning every pair would double the time of a case. A quick look at word pairs first rules out the
texts that cannot hold a copy, which is nearly all of them. A pair is two neighbouring words, or two
with one word between them. Both kinds match each other, so some pairs survive where every second
word is replaced, inserted or dropped.
"""

from collections.abc import Sequence
from typing import TypeAlias

import attrs
import numpy as np

from quillprint import Document
from quillprint.arrays import MULTIPLIER, Bools, Ints, code_points, ranges
from quillprint.storage import stored
from quillprint.text.duplicates import word_hashes
from quillprint.text.tokens import Tokens
from quillprint.text_reuse.detector import Comparison, Match, ReuseDetector
from quillprint.workers import Workers

# A word pair's hash and its position are sorted as one integer.
_POSITION = np.uint64(2**32 - 1)
# Only the first few places of a frequent pair are tried. A passage's rare pairs find it.
_MOST_PLACES = 6
# A copy has this many pairs within a window of the text, all at about one offset from their
# source. Ten words copied exactly have 17.
_PAIRS, _WINDOW, _OFFSET_BITS = 17, 60, 5
_HAN = range(0x3400, 0xA000)

Pair: TypeAlias = tuple[Tokens, Tokens]


@stored("word pair index")
@attrs.frozen(eq=False)
class WordPairIndex:
    """Where each word pair stands in some texts."""

    entries: Ints
    # The position after each text's last word.
    ends: Ints

    @classmethod
    def of(cls, texts: Sequence[Tokens]) -> "WordPairIndex":
        words = list(map(_units, texts))
        ends = np.cumsum(list(map(len, words)))
        return cls(_entries(np.concatenate([np.zeros(0, np.uint32), *words])), ends)

    def suspects(self, text: Tokens) -> list[int]:
        """Return the positions of the texts that may share a passage with this one."""
        own = _entries(_units(text))
        if not len(self.entries):
            return []
        # One search finds each pair's first entry, and its further ones are the next in line.
        places = self.entries.searchsorted(own & ~_POSITION)
        heres, theres = [], []
        for _ in range(_MOST_PLACES):
            entries = self.entries.take(places, mode="clip")
            hits = np.flatnonzero(((entries ^ own) <= _POSITION) & (places < len(self.entries)))
            own, places = own[hits], places[hits] + 1
            heres.append(own)
            theres.append(entries[hits])
        here, there = ((np.concatenate(p) & _POSITION).view(np.int64) for p in (heres, theres))
        # Sorted by offset and then by position, a copy's pairs are neighbours.
        keys = (there - here) >> _OFFSET_BITS << 32 | here
        ordered = np.sort(keys)
        close = ordered[_PAIRS - 1 :] - ordered[: 1 - _PAIRS] <= _WINDOW
        if not close.any():
            return []
        found = there[np.isin(keys, ordered[_PAIRS // 2 :][: len(close)][close])]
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


def _units(text: Tokens) -> Ints:
    """Hash each word, or each Han character, since an edit changes how those divide into words."""
    hashes = word_hashes(text)
    if text.lexicon.spaceless is None:
        return hashes
    codes, words = code_points(text.document.text), text.is_word
    starts = text.starts[words]
    is_han = (codes[starts] >= _HAN.start) & (codes[starts] < _HAN.stop)
    sizes = np.where(is_han, text.ends[words] - starts, 1)
    units = hashes.repeat(sizes)
    units[is_han.repeat(sizes)] = codes[ranges(starts[is_han], sizes[is_han])]
    return units


def _entries(words: Ints) -> Ints:
    """Hash each word with the next and with the next but one, and add its position."""
    firsts, positions = words.astype(np.uint64) * MULTIPLIER, np.arange(len(words), dtype=np.uint64)
    parts = [
        (firsts[:-gap] + words[gap:]) * MULTIPLIER & ~_POSITION | positions[:-gap] for gap in (1, 2)
    ]
    entries = np.concatenate(parts)
    entries.sort()
    return entries


def _excerpt(text: Tokens, number: int) -> Document:
    return Document(str(number), text.document.text[text.starts[0] : text.ends[-1]])


def _within(text: Tokens, spans: Sequence[tuple[int, int]]) -> Bools:
    inside = np.zeros(len(text), bool)
    for start, end in spans:
        first = (text.ends - text.starts[0]).searchsorted(start, "right")
        inside[first : (text.starts - text.starts[0]).searchsorted(end)] = True
    return inside
