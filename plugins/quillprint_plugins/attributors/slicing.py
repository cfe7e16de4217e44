"""Slicing the candidates' works at several lengths, so that a text meets slices like itself."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from threading import Lock
from typing import Any, Generic, TypeVar

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Ints
from quillprint.attribution.attributor import Candidates, labelled
from quillprint.text.slicing import join, windows
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors.layout import MOST_IN_A_PANEL, SliceLayout, panels_for

T = TypeVar("T")

SHORTEST = 30
# A further length is fitted only while it takes about a second.
_MOST_SLICES_BELOW_THE_TOP = 1000
# The typical candidate gets at least this many slices, or nothing shows what varies within one.
_FEWEST_SLICES = 4
# Short works are joined into groups of up to four slices, while a candidate keeps eight groups.
_SLICES_IN_A_GROUP, _FEWEST_GROUPS = 4, 8
# A text with this share of a slice's words stands as a slice.
_ENOUGH = 0.6
# A rest shorter than this share of a window does not earn a window of its own.
_SPARE = 0.15


def lengths_for(candidates: Candidates, longest: int) -> list[int]:
    """Return the slice lengths that suit these candidates, each half the one before."""
    words = [sum(work.word_count for work in own) for own in candidates.values()]
    affordable = sum(words) / _MOST_SLICES_BELOW_THE_TOP
    wanted = min(min(words) / _ENOUGH, float(np.median(words)) / _FEWEST_SLICES)
    lengths = [longest, *(n for n in halves(longest) if n >= affordable)]
    return [n for n in lengths if n <= wanted] or lengths[-1:]


def halves(length: int) -> list[int]:
    return [length >> step for step in range(1, length.bit_length()) if length >> step >= SHORTEST]


def length_for(words: int, lengths: list[int]) -> int:
    """Return the longest slice length that a text nearly fills, or else the shortest."""
    return max((n for n in lengths if n <= words / _ENOUGH), default=min(lengths))


def windows_of(text: Tokens, words: int) -> list[Tokens]:
    """Cover a text with windows of exactly that many words."""
    return windows(text, words, max(int(np.ceil(text.word_count / words - _SPARE)), 1))


def slices_of(text: Tokens, words: int) -> list[Tokens]:
    """Cut a text into equal parts of about that many words, so that each word counts once."""
    if (count := round(text.word_count / words)) <= 1:
        return [text]
    bounds = np.append(np.flatnonzero(text.is_word), len(text))
    bounds[0] = 0
    return text.split(bounds[np.arange(count + 1) * text.word_count // count])


def evenly(items: Sequence[T], most: int) -> list[T]:
    """Take at most so many items, at even steps."""
    places = np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)
    return [items[place] for place in places.tolist()]


@attrs.frozen(eq=False)
class Slices:
    """The candidates' works in slices of about one length."""

    texts: list[Tokens]
    layout: SliceLayout
    # How many there would have been without a limit.
    available: int

    @classmethod
    def of(cls, candidates: Candidates, words: int, most: int) -> "Slices":
        """Beyond `most` slices, the candidates with the most text are sampled at even steps."""
        works, authors = labelled(candidates)
        cut: list[list[tuple[Tokens, int, Ints]]] = []
        for own in np.split(np.arange(len(works)), np.flatnonzero(np.diff(authors)) + 1):
            cut.append([])
            for group in _groups(own.tolist(), [works[n].word_count for n in own], words):
                members = [works[number] for number in group]
                ends = np.cumsum(list(map(len, members)))
                for piece in slices_of(join(members), words):
                    first, last = np.searchsorted(ends, piece.positions[[0, -1]], "right")
                    cut[-1].append((piece, group[0], np.array(group[first : last + 1] or group)))
        sizes = np.array([len(own) for own in cut])
        panels = panels_for(len(sizes), min(int(sizes.sum()), most))
        quota = _quota(sizes, min(most, panels * MOST_IN_A_PANEL))
        kept = [entry for own in cut for entry in evenly(own, quota)]
        texts, groups, held = zip(*kept, strict=True)
        places = np.concatenate(held), np.repeat(np.arange(len(held)), list(map(len, held)))
        holding = sparse.csr_array((np.ones(len(places[0]), bool), places), (len(works), len(held)))
        layout = SliceLayout(authors[list(groups)], np.array(groups), holding, panels)
        return cls(list(texts), layout, int(sizes.sum()))


def _groups(works: list[int], counts: list[int], words: int) -> list[list[int]]:
    """Group one author's works: each that nearly fills a slice alone, and the rest together."""
    least = words * _ENOUGH
    enough = max(min(sum(counts) / _FEWEST_GROUPS, _SLICES_IN_A_GROUP * words), least)
    groups = [[work] for work, count in zip(works, counts, strict=True) if count >= least]
    rest: list[int] = []
    filled = 0
    for work, count in zip(works, counts, strict=True):
        if count < least:
            rest.append(work)
            filled += count
        if filled >= enough:
            groups.append(rest)
            rest, filled = [], 0
    if filled >= least or not groups:
        return [*groups, rest]
    groups[-1] += rest
    return groups


def _quota(sizes: Ints, most: int) -> int:
    """Return the largest cap on each candidate's slices that keeps their sum within `most`."""
    ordered = np.sort(sizes)
    even = (most - (np.cumsum(ordered) - ordered)) // np.arange(len(sizes), 0, -1)
    return max(int(even.max()), 1)


@attrs.frozen(eq=False)
class OnDemand(Mapping[int, T], Generic[T]):
    """Makes what a length needs when it is first asked for. Saving asks for them all."""

    lengths: list[int]
    make: Callable[[int], T]
    _made: dict[int, T] = attrs.Factory(dict)
    # A model can take gigabytes to make, so threads wait for the one that is making it.
    _making: Lock = attrs.field(factory=Lock, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.lengths, self.make, self._made)

    def __getitem__(self, length: int) -> T:
        if length not in self.lengths:
            raise KeyError(length)
        if length not in self._made:
            with self._making:
                if length not in self._made:
                    self._made[length] = self.make(length)
        return self._made[length]

    def __iter__(self) -> Iterator[int]:
        return iter(self.lengths)

    def __len__(self) -> int:
        return len(self.lengths)
