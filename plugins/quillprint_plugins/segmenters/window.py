"""A run of blocks, and what can be measured about a cut in it."""

import math
from typing import Generic, TypeVar

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.likeness import Likeness
from quillprint_plugins.segmenters.speech import speech_marks, without_speech
from quillprint_plugins.segmenters.views import Presence

T = TypeVar("T")

# Each view's weight in the joint likeness, in the order of `Views`.
_MIX = (1.0, 1.0, 1.0, 1.5, 0.8)
# The blocks on each side of a cut that can carry a thread across it.
_BRIDGE = 6
# Blocks up to this far apart are neighbours.
_NEAR = 3
# Letter pairs show how little a script shares at best, and so count against a cut. Less sharing
# than this means two scripts, which must not.
_ANOTHER_SCRIPT = -1.3
# With about this many mentions, the names tell half of what they can.
_FEW_NAMES = 10


@attrs.frozen
class Views(Generic[T]):
    letter_pairs: T
    wording: T
    words: T
    habits: T
    names: T

    def all(self) -> tuple[T, ...]:
        return self.letter_pairs, self.wording, self.words, self.habits, self.names


@attrs.frozen(eq=False)
class Profile:
    """A whole document's blocks, as each view sees them."""

    blocks: Blocks
    features: Views[Presence]
    speech: Floats  # (blocks, sorts of mark)

    @classmethod
    def of(cls, blocks: Blocks, features: Views[Presence]) -> "Profile":
        return cls(blocks, features, speech_marks(blocks))

    def window(self, rows: Ints) -> "Window":
        """Everything is scaled within these blocks, so a long book is judged as an essay is."""
        lengths = self.blocks.bounds[rows + 1] - self.blocks.bounds[rows]
        present = Views(*(view.repeated(rows) for view in self.features.all()))
        each = Views(*Likeness.of_presence(present.all(), lengths))
        joint = Likeness.of(np.tensordot(_MIX, [view.values for view in each.all()], 1))
        levelled = without_speech(joint, self.speech[rows])
        spreads = Views(*(view.sum(axis=0, dtype=np.int16) for view in present.all()))
        return Window(present, spreads, joint, levelled, each.words)


@attrs.frozen(eq=False)
class Window:
    present: Views[Bools]  # (blocks, features that are in two blocks or more)
    spreads: Views[Ints]  # (features,): in how many blocks each is
    joint: Likeness
    # The same, without what comes of both blocks being dialogue or both narration.
    levelled: Likeness
    words: Likeness

    def __len__(self) -> int:
        return len(self.joint)

    def measure(self, start: int, cut: int, end: int) -> tuple[float, ...]:
        """The measures of a cut between two segments, in the order of `Weights`."""
        small, large = sorted((range(start, cut), range(cut, end)), key=len)
        middle = (large.start + large.stop) // 2
        share, part = len(small) / (end - start), len(small) / len(self)
        present, spreads = self.present, self.spreads
        names, habits = _count(present.names, small), _count(present.habits, small)
        halves = [range(large.start, middle), range(middle, large.stop)]
        early, late = (_count(present.names, half) for half in halves)
        other_habits = _count(present.habits, large)
        wording, pairs = _count(present.wording, small), _count(present.letter_pairs, small)
        return (
            math.log(len(small)),
            math.log(len(self)),
            math.log(max(1 + float(self.words.contrast(start, cut, end)), 0.3)),
            *self._threads(start, cut, end),
            _FEW_NAMES / (_FEW_NAMES + int((names + early + late).sum())),
            _sharing(names, early + late, share, by_spread=True),
            _sharing(early, late, 0.5),
            _cast_elsewhere(names, spreads.names - names),
            _sharing(habits, other_habits, share),
            _peaks(habits, other_habits, share, end - start),
            _sharing(wording, spreads.wording - wording, part),
            max(_sharing(pairs, spreads.letter_pairs - pairs, part), _ANOTHER_SCRIPT),
        )

    def _threads(self, start: int, cut: int, end: int) -> tuple[float, float, float]:
        """Above the likeness across a cut: that of neighbours, of a side, and of its edges."""
        likeness = self.levelled
        far = float(likeness.across(start, cut, end))
        sides = likeness.values[start:cut, start:cut], likeness.values[cut:end, cut:end]
        near = [side.diagonal(lag) for side in sides for lag in range(1, _NEAR + 1)]
        first, last = max(start, cut - _BRIDGE), min(end, cut + _BRIDGE)
        pairs = (cut - first) * (last - cut)
        bridge = (float(likeness.across(first, cut, last)) - far) * pairs / (pairs + 4)
        return (
            float(np.concatenate(near).mean()) - far,
            float(likeness.contrast(start, cut, end)),
            bridge,
        )


# The small numbers added to counts below draw a measure towards 0 where it rests on few features.


def _sharing(one: Ints, other: Ints, share: float, by_spread: bool = False) -> float:
    """The log of the features on both sides, over as many as shuffling the blocks would leave."""
    spread, both = one + other, np.minimum(one, other) > 0
    having = np.bincount(spread)  # the number of features with each spread
    spreads = np.arange(len(having))
    chances = np.maximum(1 - share**spreads - (1 - share) ** spreads, 0)
    if by_spread:
        shared, expected, prior = spread[both].sum(), having @ (chances * spreads), 10
    else:
        shared, expected, prior = np.count_nonzero(both), having @ chances, 3
    return math.log((shared + prior) / (expected + prior))


def _cast_elsewhere(inside: Ints, outside: Ints) -> float:
    """The log share of a segment's names, the leading ones above all, that occur outside it."""
    weights = inside * (inside - 1.0)
    return math.log((weights @ (outside > 0) + 8) / (weights.sum() + 8))


def _peaks(one: Ints, other: Ints, share: float, blocks: int) -> float:
    """The log of the chi-squares' mean excess over 6, which chance alone seldom passes."""
    repeated = one + other > 1
    one, spread = one[repeated], (one + other)[repeated]
    variance = spread * share * (1 - share) * (1 - spread / (blocks + 1))
    excess = (np.square(one - spread * share) / variance - 6).clip(min=0).sum()
    return math.log((excess + 1) / (len(spread) + 10))


def _count(present: Bools, blocks: range) -> Ints:
    counts: Ints = present[blocks.start : blocks.stop].view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts.astype(np.int16)
