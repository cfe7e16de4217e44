"""A segmenter that learns from labelled documents what a change looks like in them."""

from collections.abc import Sequence

import attrs
import numpy as np
from scipy import sparse

from quillprint import RecipeError, option
from quillprint.arrays import Floats
from quillprint.components import DEFAULT_SEED
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.segmentation.segmenter import Changes, Segmenter, Training, Units
from quillprint.storage import stored
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.clause_shapes import ClauseShapes
from quillprint_plugins.features.names import Names
from quillprint_plugins.features.sentence_units import unit_rows
from quillprint_plugins.features.words import Words
from quillprint_plugins.segmenters.gap_measures import Gaps, surface
from quillprint_plugins.segmenters.predictors import Regression, Trees, chances, fit_sparse
from quillprint_plugins.segmenters.unit_edges import Edges
from quillprint_plugins.segmenters.views import require_unscaled
from quillprint_plugins.segmenters.vocabulary import Vocabulary, learn_subjects

_VIEWS = (
    Words(punctuation=True),
    Characters(n=4),
    Characters(n=(1, 2)),
    ClauseShapes(n=(1, 2, 3)),
    Names(),
)
# From the first view: the commonest features, whose rates are compared, and the leading LSA
# dimensions, which are also compared alone.
_COMMONEST, _BROAD = 30, 30
_FOLDS = 5
# The first regression has some two hundred measures and needs the stronger penalty.
_PENALTIES = 30.0, 1.0


@attrs.frozen
class TrainedDetails:
    # A gap's strength is the probability of a change, and it is cut above this value.
    threshold: float


@attrs.frozen
class Trained(Segmenter):
    """Judges each gap by what it has learnt, and so can cut documents of a few paragraphs.

    It uses any sign of a change that the training documents hold, the subject included.
    """

    views: tuple[FeatureExtractor, ...] = option(
        _VIEWS, "The feature sets. Topics and word weights are learnt from the first."
    )
    subjects: int = option(150, "The dimensions of the LSA topic space.", at_least=0)
    trees: int = option(200, "The number of boosted trees.", at_least=1)
    keyboard: bool = option(
        True, "Use curly against straight quotes. Turn it off for texts that were typeset."
    )
    threshold: float = option(0.5, "The chance above which a gap is cut.", above=0, below=1)
    seed: int = option(DEFAULT_SEED, "The seed of the LSA and the trees.")

    def __attrs_post_init__(self) -> None:
        if not self.views:
            raise RecipeError("views: give at least one.")
        require_unscaled({f"views.{number}": view for number, view in enumerate(self.views)})

    def segment(self, documents: Sequence[Units]) -> list[Changes]:
        raise RecipeError(
            "this recipe must be fitted first: run `fit` on a JSON Lines file with "
            "`recipe=segment-trained`, then give the fitted folder as `recipe=`. Each line of "
            "the file holds a `text` and its `changes`; a folder of authors will do too.",
            code="not-fitted",
        )

    def fit(self, training: Training) -> "TrainedModel":
        gaps = Gaps([document.units for document in training.documents])
        labels = np.concatenate([document.changes for document in training.documents])
        vocabularies, counts = zip(
            *(Vocabulary.learn(v, gaps.texts) for v in self.views), strict=True
        )
        words = vocabularies[0].known(vocabularies[0].weigh(counts[0]))
        subjects = learn_subjects(words, self.subjects, self.seed)
        gauge = GapMeasurer(vocabularies, subjects, Edges.learn(gaps.texts), self.keyboard)
        measures, wording = gauge.measure(gaps, counts)
        telling, scores = fit_sparse(wording, labels, gaps.owners % _FOLDS)
        measures = _with_scores(gaps, measures, scores)
        first = Regression.fit(measures, labels, _PENALTIES[0])
        rivals = gaps.competition(first.odds(measures))
        second = Regression.fit(rivals, labels, _PENALTIES[1])
        everything = np.column_stack([measures, rivals, second.odds(rivals)])
        trees = Trees.fit(everything, labels, self.trees, self.seed)
        return TrainedModel(gauge, telling, first, second, trees, self.threshold)


@stored("gap gauge")
@attrs.frozen(eq=False)
class GapMeasurer:
    """Measures gaps, with the vocabularies and subjects learnt from the training units."""

    vocabularies: tuple[Vocabulary, ...]
    subjects: Floats  # (the first view's features, dimensions)
    edges: Edges
    keyboard: bool

    def measure(self, gaps: Gaps, counts: Sequence[Features]) -> tuple[Floats, sparse.csr_array]:
        """Return a row of measures for each gap, and a row of the words around it."""
        first = self.vocabularies[0]
        views = [v.weigh(rows) for v, rows in zip(self.vocabularies, counts, strict=True)]
        words = first.known(views[0])
        # The first dimension is the average text.
        subjects = (words @ self.subjects)[:, 1:]
        rates = np.sqrt(np.abs(first.known(counts[0].relative())[:, :_COMMONEST].toarray()))
        measures = [
            *(gaps.cosines(view.values) for view in views),
            *(gaps.cosines(unit_rows(rows)) for rows in (subjects, subjects[:, :_BROAD])),
            np.abs(rates[gaps.left] - rates[gaps.left + 1]),
            gaps.contrasts(np.concatenate([surface(units) for units in gaps.documents])),
            gaps.positions(),
            *([gaps.keyboards()] if self.keyboard else []),
        ]
        return np.column_stack(measures), gaps.wording(words, self.edges.measure(gaps.texts))


@stored("trained segmenter")
@attrs.frozen(eq=False)
class TrainedModel:
    gauge: GapMeasurer
    telling: Floats  # a weight for each column of `Gaps.wording`
    first: Regression
    # The second regression weighs a gap against the others of its document.
    second: Regression
    trees: Trees
    threshold: float

    def segment(self, documents: Sequence[Units]) -> list[Changes]:
        if not documents:
            return []
        gaps = Gaps(documents)
        counts = [known.extractor.measure(gaps.texts) for known in self.gauge.vocabularies]
        measures, wording = self.gauge.measure(gaps, counts)
        measures = _with_scores(gaps, measures, wording @ self.telling)
        rivals = gaps.competition(self.first.odds(measures))
        linear = self.second.odds(rivals)
        odds = (linear + self.trees.odds(np.column_stack([measures, rivals, linear]))) / 2
        strengths = np.split(chances(odds), gaps.firsts[1:])
        details = TrainedDetails(self.threshold)
        return [Changes(own > self.threshold, own, details=details) for own in strengths]


def _with_scores(gaps: Gaps, measures: Floats, scores: Floats) -> Floats:
    beside = gaps.shifted(scores, -1), gaps.shifted(scores, 1)
    return np.column_stack([measures, scores, *beside, gaps.in_context(scores)])
