"""A window of consecutive blocks, and the measures by which a cut in it is judged."""

import math
from typing import Generic, NamedTuple, TypeVar

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.features.similarity import Similarity
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.dialogue import dialogue_marks, without_dialogue
from quillprint_plugins.segmenters.self_similarity import SelfSimilarity
from quillprint_plugins.segmenters.views import Presence

T = TypeVar("T")

# Each view's weight in the joint similarity, in the order of `Views`.
_MIX = (1.0, 1.0, 1.0, 1.5, 0.8)
# The blocks on each side of a cut whose similarity shows whether the text carries on.
_BRIDGE = 6
# Blocks up to this far apart are neighbours.
_NEAR = 3
# Few shared letter pairs count against a cut, since a script with many characters shares little
# anyway. Less sharing than this means two different scripts, which must not count against it.
_ANOTHER_SCRIPT = -1.3
# With this many mentions of names, the measure `few_names` is one half.
_FEW_NAMES = 10


class CutMeasures(NamedTuple):
    """The measures of one cut. `CutWeights` explains and weighs each, under the same name."""

    smaller_size: float
    window_size: float
    word_contrast: float
    thread_within: float
    joint_contrast: float
    thread_across: float
    few_names: float
    names_shared: float
    names_shared_within: float
    cast_elsewhere: float
    habits_shared: float
    habit_peaks: float
    wording_shared: float
    letter_pairs_shared: float


@attrs.frozen
class Views(Generic[T]):
    """One value for each of the five sets of features by which blocks are compared."""

    letter_pairs: T
    wording: T
    words: T
    habits: T
    names: T

    def all(self) -> tuple[T, ...]:
        return self.letter_pairs, self.wording, self.words, self.habits, self.names


@attrs.frozen(eq=False)
class BlockFeatures:
    """The features of a whole document's blocks, in each view."""

    blocks: Blocks
    features: Views[Presence]
    dialogue: Floats  # (blocks, sorts of mark)
    # How blocks are compared; None stands for the cosine.
    measure: Similarity | None

    @classmethod
    def of(
        cls, blocks: Blocks, features: Views[Presence], measure: Similarity | None
    ) -> "BlockFeatures":
        return cls(blocks, features, dialogue_marks(blocks), measure)

    def window(self, rows: Ints) -> "BlockWindow":
        """Compare these blocks with one another, ignoring the rest of the document."""
        lengths = self.blocks.bounds[rows + 1] - self.blocks.bounds[rows]
        present = Views(*(view.repeated(rows) for view in self.features.all()))
        each = Views(*SelfSimilarity.of_presence(present.all(), lengths, self.measure))
        joint = SelfSimilarity.of(np.tensordot(_MIX, [view.values for view in each.all()], 1))
        adjusted = without_dialogue(joint, self.dialogue[rows])
        spreads = Views(*(view.sum(axis=0, dtype=np.int16) for view in present.all()))
        return BlockWindow(present, spreads, joint, adjusted, each.words)


@attrs.frozen(eq=False)
class BlockWindow:
    """Consecutive blocks, with their features and their self-similarity matrices."""

    present: Views[Bools]  # (blocks, features that are in two blocks or more)
    spreads: Views[Ints]  # (features,): in how many blocks each is
    joint: SelfSimilarity
    # The joint similarity, with the effect of dialogue against narration regressed out.
    adjusted: SelfSimilarity
    words: SelfSimilarity

    def __len__(self) -> int:
        return len(self.joint)

    def measure(self, start: int, cut: int, end: int) -> CutMeasures:
        """Return the measures of a cut between two segments."""
        small, large = sorted((range(start, cut), range(cut, end)), key=len)
        middle = (large.start + large.stop) // 2
        share, part = len(small) / (end - start), len(small) / len(self)
        present, spreads = self.present, self.spreads
        names, habits = _count(present.names, small), _count(present.habits, small)
        halves = [range(large.start, middle), range(middle, large.stop)]
        early, late = (_count(present.names, half) for half in halves)
        other_habits = _count(present.habits, large)
        wording, pairs = _count(present.wording, small), _count(present.letter_pairs, small)
        thread_within, joint_contrast, thread_across = self._continuity(start, cut, end)
        return CutMeasures(
            smaller_size=math.log(len(small)),
            window_size=math.log(len(self)),
            word_contrast=math.log(max(1 + float(self.words.contrast(start, cut, end)), 0.3)),
            thread_within=thread_within,
            joint_contrast=joint_contrast,
            thread_across=thread_across,
            few_names=_FEW_NAMES / (_FEW_NAMES + int((names + early + late).sum())),
            names_shared=_sharing(names, early + late, share, by_spread=True),
            names_shared_within=_sharing(early, late, 0.5),
            cast_elsewhere=_names_elsewhere(names, spreads.names - names),
            habits_shared=_sharing(habits, other_habits, share),
            habit_peaks=_peaks(habits, other_habits, share, end - start),
            wording_shared=_sharing(wording, spreads.wording - wording, part),
            letter_pairs_shared=max(
                _sharing(pairs, spreads.letter_pairs - pairs, part), _ANOTHER_SCRIPT
            ),
        )

    def _continuity(self, start: int, cut: int, end: int) -> tuple[float, float, float]:
        """Return three mean similarities, each less that of blocks on opposite sides of the cut.

        They are those of neighbours, of blocks on one side, and of the blocks next to the cut.
        """
        similarity = self.adjusted
        far = float(similarity.across(start, cut, end))
        sides = similarity.values[start:cut, start:cut], similarity.values[cut:end, cut:end]
        near = [side.diagonal(lag) for side in sides for lag in range(1, _NEAR + 1)]
        first, last = max(start, cut - _BRIDGE), min(end, cut + _BRIDGE)
        pairs = (cut - first) * (last - cut)
        bridge = (float(similarity.across(first, cut, last)) - far) * pairs / (pairs + 4)
        return (
            float(np.concatenate(near).mean()) - far,
            float(similarity.contrast(start, cut, end)),
            bridge,
        )


# The small numbers added to counts below draw a measure towards 0 where it rests on few features.


def _sharing(one: Ints, other: Ints, share: float, by_spread: bool = False) -> float:
    """Return the log ratio of the observed to the expected number of features on both sides.

    `one` and `other` count the blocks on each side that have each feature. The expectation is for a
    random order of blocks, of which `share` are on the first side.
    """
    spread, both = one + other, np.minimum(one, other) > 0
    having = np.bincount(spread)  # the number of features with each spread
    spreads = np.arange(len(having))
    chances = np.maximum(1 - share**spreads - (1 - share) ** spreads, 0)
    if by_spread:
        shared, expected, prior = spread[both].sum(), having @ (chances * spreads), 10
    else:
        shared, expected, prior = np.count_nonzero(both), having @ chances, 3
    return math.log((shared + prior) / (expected + prior))


def _names_elsewhere(inside: Ints, outside: Ints) -> float:
    """Return the log share of a segment's names that occur outside it, weighted by their use."""
    weights = inside * (inside - 1.0)
    return math.log((weights @ (outside > 0) + 8) / (weights.sum() + 8))


def _peaks(one: Ints, other: Ints, share: float, blocks: int) -> float:
    """Return the log of the mean excess of the features' chi-squares over 6 (p about 0.01)."""
    repeated = one + other > 1
    one, spread = one[repeated], (one + other)[repeated]
    variance = spread * share * (1 - share) * (1 - spread / (blocks + 1))
    excess = (np.square(one - spread * share) / variance - 6).clip(min=0).sum()
    return math.log((excess + 1) / (len(spread) + 10))


def _count(present: Bools, blocks: range) -> Ints:
    counts: Ints = present[blocks.start : blocks.stop].view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts.astype(np.int16)
