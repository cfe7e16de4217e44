"""The default segmenter, which needs no training and no number of authors."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.similarity import Similarity
from quillprint.segmentation.segmenter import Changes, Segmenter, Units
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.clause_shapes import ClauseShapes
from quillprint_plugins.features.names import Names
from quillprint_plugins.features.words import Words
from quillprint_plugins.segmenters.blocks import Blocks
from quillprint_plugins.segmenters.boundaries import CutWeights, find_boundaries
from quillprint_plugins.segmenters.change_points import find_change_points
from quillprint_plugins.segmenters.cut_measures import BlockFeatures, Views
from quillprint_plugins.segmenters.grouping import group
from quillprint_plugins.segmenters.refinement import place
from quillprint_plugins.segmenters.self_similarity import FEWEST_BLOCKS
from quillprint_plugins.segmenters.views import presence_in_each, require_unscaled
from quillprint_plugins.similarity.cosine import Cosine

# A short text gets smaller blocks, down to this many words, so that it has about this many.
_SMALLEST_BLOCK, _BLOCKS_WANTED = 40, 14
# A change point within this many of its own blocks of a cohesion break is the same change.
_SAME_CHANGE = 2
# When a cut is placed, a name counts for several words, as it seldom recurs by chance.
_NAME_WEIGHT = 3.0
# The evidence that adds 1 to a cut's strength.
_EVIDENCE_UNIT = 4.0


@attrs.frozen
class CohesionDetails:
    # Every cut's strength is at least this, and every other gap's is less.
    threshold: float = 1.0
    # The first unit after each break in cohesion, and after each change point in frequent words.
    seams: tuple[int, ...] = ()
    shifts: tuple[int, ...] = ()


@attrs.frozen
class Cohesion(Segmenter):
    """Finds how many changes there are, and where, in anything from an essay to a novel.

    It looks for breaks in cohesion, where wording, names and punctuation change together, and in
    long texts for change points in the most frequent words. The weights suit the default features.
    """

    caution: float = option(
        0.0, "Above 0, a document needs more evidence to be cut at all; try 5, or -2."
    )
    block: int = option(
        70, "Short units are joined into blocks of at least this many words.", at_least=10
    )
    shifts: bool = option(True, "Also look for change points in the most frequent words.")
    letter_pairs: FeatureExtractor = option(Characters(n=2), "The features that show spelling.")
    wording: FeatureExtractor = option(Characters(n=4), "The features that show stems and endings.")
    words: FeatureExtractor = option(Words(), "The features that show vocabulary.")
    habits: FeatureExtractor = option(
        ClauseShapes(n=(1, 2, 3)), "The features that show punctuation."
    )
    names: FeatureExtractor = option(Names(), "The features that show whom the text is about.")
    weights: CutWeights = option(
        CutWeights(), "The coefficients of the model that scores a break in cohesion."
    )
    similarity: Similarity | None = option(
        None, "The measure that compares blocks; by default the cosine."
    )

    def __attrs_post_init__(self) -> None:
        require_unscaled({view.name: getattr(self, view.name) for view in attrs.fields(Views)})

    @property
    def _measure(self) -> Similarity | None:
        """The measure, or None for the cosine, which has a faster path."""
        return None if self.similarity == Cosine() else self.similarity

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

    def profiles(self, documents: Sequence[Blocks]) -> list[BlockFeatures]:
        texts = [blocks.texts() for blocks in documents]
        views = Views(self.letter_pairs, self.wording, self.words, self.habits, self.names)
        found = zip(*(presence_in_each(view, texts) for view in views.all()), strict=True)
        return [
            BlockFeatures.of(b, Views(*own), self._measure)
            for b, own in zip(documents, found, strict=True)
        ]

    def _segment(self, profile: BlockFeatures) -> Changes:
        blocks, units = profile.blocks, profile.blocks.units
        found = np.zeros(len(units) - 1, bool)
        bounds, contrasts = find_boundaries(profile, self.weights, self.caution)
        ordered = sorted(bounds)
        groups = group(profile, ordered, self.weights)
        views = [(view, 1.0) for view in (self.letter_pairs, self.wording, self.words, self.habits)]
        places = place(blocks, ordered, [*views, (self.names, _NAME_WEIGHT)], groups)
        breaks = dict(zip(places, map(bounds.__getitem__, ordered), strict=True))
        cuts, points = self._with_change_points(units, breaks) if self.shifts else (breaks, [])
        firsts = np.array(sorted(cuts), int)
        found[firsts - 1] = True
        strengths = _below_one(np.interp(units.bounds[1:-1], blocks.bounds, contrasts))
        strengths[firsts - 1] = [1 + max(cuts[first], 0) / _EVIDENCE_UNIT for first in firsts]
        if len(cuts) > len(breaks):
            nearest = np.interp(units.bounds[firsts], blocks.bounds, np.arange(len(blocks) + 1))
            groups = group(profile, nearest.round().astype(int).tolist(), self.weights)
        details = CohesionDetails(seams=tuple(places), shifts=tuple(points))
        return Changes(found, strengths, np.array(groups)[np.append(0, found.cumsum())], details)

    def _with_change_points(
        self, units: Units, breaks: dict[int, float]
    ) -> tuple[dict[int, float], list[int]]:
        """Return all the cuts with their evidence, and those that are change points."""
        blocks, bounds = find_change_points(units, self.caution, self._measure)
        cuts, points = dict(breaks), []
        for bound, first in zip(
            bounds, place(blocks, list(bounds), [(self.words, 1)]), strict=True
        ):
            start, end = blocks.starts[[bound - _SAME_CHANGE, bound + _SAME_CHANGE]]
            near = [other for other in breaks if start < other < end]
            points.append(min(near, key=lambda other: abs(other - first), default=first))
            cuts[points[-1]] = max(bounds[bound], cuts.get(points[-1], 0))
        return cuts, points


def _too_short(units: Units) -> Changes:
    warning = (
        f"{units.tokens.document.id}: {units.tokens.word_count} words in {len(units)} "
        "units are too few to show a change of style, so finding none says nothing."
    )
    gaps = len(units) - 1
    return Changes(np.zeros(gaps, bool), np.zeros(gaps), None, CohesionDetails(), (warning,))


def _below_one(contrasts: Floats) -> Floats:
    """Map contrasts to strengths below 1. A contrast of 3, usual at a boundary, becomes 0.5."""
    positive = contrasts.clip(0, 1000)
    return np.asarray(positive / (positive + 3))
