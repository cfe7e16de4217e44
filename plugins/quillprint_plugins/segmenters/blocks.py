"""Blocks: runs of tokens of about equal size, whatever the size of a document's units."""

from itertools import pairwise

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.segmentation.segmenter import Units
from quillprint.text.tokens import Tokens


@attrs.frozen(eq=False)
class Blocks:
    units: Units
    bounds: Ints  # (blocks + 1,), in tokens
    # (blocks + 1,): the unit that starts at each bound, or -1 where it lies inside a unit.
    starts: Ints

    @classmethod
    def of(cls, units: Units, least: int, piece: int | None = None) -> "Blocks":
        """Join units until they have `least` words, and cut long ones into pieces of `piece`."""
        words = np.flatnonzero(units.tokens.is_word)
        before = np.searchsorted(words, units.bounds)
        following = np.searchsorted(before, before + least).tolist()
        gathered = [0]
        while following[gathered[-1]] < len(units):
            gathered.append(following[gathered[-1]])
        if len(gathered) > 1 and 2 * (len(words) - before[gathered[-1]]) < least:
            gathered.pop()
        bounds, starts = [0], [0]
        for first, end in pairwise([*gathered, len(units)]):
            start, size = int(before[first]), int(before[end] - before[first])
            pieces = max(round(size / piece), 1) if piece else 1
            bounds += [words[start + size * i // pieces] for i in range(1, pieces)]
            bounds.append(units.bounds[end])
            starts += [-1] * (pieces - 1) + [end]
        return cls(units, np.array(bounds), np.array(starts))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def texts(self) -> list[Tokens]:
        return self.units.tokens.split(self.bounds)
