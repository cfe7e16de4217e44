"""Slicing the candidates' works at several lengths, so that a text meets slices like itself."""

from collections.abc import Callable, Iterator, Mapping
from threading import Lock
from typing import Any, Generic, TypeVar

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Ints
from quillprint.attribution.attributor import Candidates, labelled
from quillprint.text.slicing import join, packing
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors.layout import MOST_IN_A_PANEL, SliceLayout, panels_for
from quillprint_plugins.sampling import equal_parts, evenly, share_out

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
            counts = [works[number].word_count for number in own]
            joined = min(sum(counts) / _FEWEST_GROUPS, _SLICES_IN_A_GROUP * words)
            for part in packing(counts, words * _ENOUGH, joined):
                group = own[part].tolist()
                members = [works[number] for number in group]
                ends = np.cumsum(list(map(len, members)))
                for piece in equal_parts(join(members), words):
                    first, last = np.searchsorted(ends, piece.positions[[0, -1]], "right")
                    cut[-1].append((piece, group[0], np.array(group[first : last + 1] or group)))
        sizes = [len(own) for own in cut]
        panels = panels_for(len(sizes), min(sum(sizes), most))
        quotas = share_out(sizes, max(min(most, panels * MOST_IN_A_PANEL), len(sizes)))
        kept = [entry for own in map(evenly, cut, quotas) for entry in own]
        texts, groups, held = zip(*kept, strict=True)
        places = np.concatenate(held), np.repeat(np.arange(len(held)), list(map(len, held)))
        holding = sparse.csr_array((np.ones(len(places[0]), bool), places), (len(works), len(held)))
        layout = SliceLayout(authors[list(groups)], np.array(groups), holding, panels)
        return cls(list(texts), layout, sum(sizes))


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
