"""The default segmenter, which needs no training and no number of authors."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats
from quillprint.features.extractor import FeatureExtractor
from quillprint.segmentation.segmenter import Changes, Segmenter, Units
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.clause_shapes import ClauseShapes
from quillprint_plugins.features.names import Names
from quillprint_plugins.features.words import Words
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.grouping import group
from quillprint_plugins.segmenters.likeness import FEWEST_BLOCKS
from quillprint_plugins.segmenters.placing import place
from quillprint_plugins.segmenters.seams import Weights, find_seams
from quillprint_plugins.segmenters.shifts import find_shifts
from quillprint_plugins.segmenters.views import presence_in_each, require_unscaled
from quillprint_plugins.segmenters.window import Profile, Views

# A short text gets smaller blocks, down to this, so as to have about this many.
_SMALLEST_BLOCK, _BLOCKS_WANTED = 40, 14
# A shift this near a seam, in its own large blocks, is the same change.
_SAME_CHANGE = 2
# In placing a cut a name counts for several words, as it is seldom there by chance.
_NAME_WEIGHT = 3.0
# The evidence that adds 1 to a cut's strength.
_EVIDENCE_UNIT = 4.0


@attrs.frozen
class Details:
    # Every cut's strength is at least this, and every other gap's is less.
    threshold: float = 1.0
    # The first unit after each change of either sort.
    seams: tuple[int, ...] = ()
    shifts: tuple[int, ...] = ()


@attrs.frozen
class Cohesion(Segmenter):
    """Finds how many changes there are, and where, in anything from an essay to a novel.

    It looks for seams, where wording, names and habits break off together, and in long texts for
    shifts in the commonest words. The weights suit the default views.
    """

    caution: float = option(
        0.0, "Above 0, a document needs more evidence to be cut at all; try 5, or -2."
    )
    block: int = option(70, "Short units are gathered until they have these words.", at_least=10)
    shifts: bool = option(True, "Also look for lasting shifts in the commonest words.")
    letter_pairs: FeatureExtractor = option(Characters(n=2), "The view of spelling.")
    wording: FeatureExtractor = option(Characters(n=4), "The view of stems and endings.")
    words: FeatureExtractor = option(Words(), "The view of vocabulary.")
    habits: FeatureExtractor = option(ClauseShapes(n=(1, 2, 3)), "The view of punctuation.")
    names: FeatureExtractor = option(Names(), "The view of who and what the text is about.")
    weights: Weights = option(Weights(), "Of the measures that decide on a seam.")

    def __attrs_post_init__(self) -> None:
        require_unscaled({view.name: getattr(self, view.name) for view in attrs.fields(Views)})

    def segment(self, documents: Sequence[Units]) -> list[Changes]:
        blocked = [self.blocks(units) for units in documents]
        profiles = iter(self.profiles([each for each in blocked if len(each) >= FEWEST_BLOCKS]))
        return [
            self._segment(next(profiles)) if len(each) >= FEWEST_BLOCKS else _too_short(each.units)
            for each in blocked
        ]

    def blocks(self, units: Units) -> Blocks:
        least = min(self.block, max(units.tokens.word_count // _BLOCKS_WANTED, _SMALLEST_BLOCK))
        return Blocks.of(units, least, piece=2 * least + 10)

    def profiles(self, documents: Sequence[Blocks]) -> list[Profile]:
        texts = [blocks.texts() for blocks in documents]
        views = Views(self.letter_pairs, self.wording, self.words, self.habits, self.names)
        found = zip(*(presence_in_each(view, texts) for view in views.all()), strict=True)
        return [Profile.of(b, Views(*own)) for b, own in zip(documents, found, strict=True)]

    def _segment(self, profile: Profile) -> Changes:
        blocks, units = profile.blocks, profile.blocks.units
        found = np.zeros(len(units) - 1, bool)
        bounds, contrasts = find_seams(profile, self.weights, self.caution)
        ordered = sorted(bounds)
        groups = group(profile, ordered, self.weights)
        views = [(view, 1.0) for view in (self.letter_pairs, self.wording, self.words, self.habits)]
        places = place(blocks, ordered, [*views, (self.names, _NAME_WEIGHT)], groups)
        seams = dict(zip(places, map(bounds.__getitem__, ordered), strict=True))
        cuts, shifts = self._with_shifts(units, seams) if self.shifts else (seams, [])
        firsts = np.array(sorted(cuts), int)
        found[firsts - 1] = True
        strengths = _below_one(np.interp(units.bounds[1:-1], blocks.bounds, contrasts))
        strengths[firsts - 1] = [1 + max(cuts[first], 0) / _EVIDENCE_UNIT for first in firsts]
        if len(cuts) > len(seams):
            nearest = np.interp(units.bounds[firsts], blocks.bounds, np.arange(len(blocks) + 1))
            groups = group(profile, nearest.round().astype(int).tolist(), self.weights)
        details = Details(seams=tuple(places), shifts=tuple(shifts))
        return Changes(found, strengths, np.array(groups)[np.append(0, found.cumsum())], details)

    def _with_shifts(
        self, units: Units, seams: dict[int, float]
    ) -> tuple[dict[int, float], list[int]]:
        """All the cuts with their evidence, and which of them are shifts."""
        blocks, bounds = find_shifts(units, self.caution)
        cuts, shifts = dict(seams), []
        for bound, first in zip(
            bounds, place(blocks, list(bounds), [(self.words, 1)]), strict=True
        ):
            start, end = blocks.starts[[bound - _SAME_CHANGE, bound + _SAME_CHANGE]]
            near = [seam for seam in seams if start < seam < end]
            shifts.append(min(near, key=lambda seam: abs(seam - first), default=first))
            cuts[shifts[-1]] = max(bounds[bound], cuts.get(shifts[-1], 0))
        return cuts, shifts


def _too_short(units: Units) -> Changes:
    warning = (
        f"{units.tokens.document.id}: {units.tokens.word_count} words in {len(units)} "
        "units are too few to show a change of style, so finding none says nothing."
    )
    gaps = len(units) - 1
    return Changes(np.zeros(gaps, bool), np.zeros(gaps), None, Details(), (warning,))


def _below_one(contrasts: Floats) -> Floats:
    """A contrast of 3, which seams often have, becomes a half."""
    positive = contrasts.clip(0, 1000)
    return np.asarray(positive / (positive + 3))
