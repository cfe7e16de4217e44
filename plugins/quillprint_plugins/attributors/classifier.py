"""Any of scikit-learn's classifiers as an attributor."""

import math
import warnings
from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import Any

import attrs
import numpy as np

from quillprint import InputError, RecipeError, option
from quillprint.arrays import Floats, Ints
from quillprint.attribution.attributor import Attributor, Candidates, Decision
from quillprint.components import DEFAULT_SEED
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.features.matrix import Features, for_solvers
from quillprint.storage import stored
from quillprint.text.slicing import windows
from quillprint.text.tokens import Tokens
from quillprint_plugins.classifiers import classifier_named
from quillprint_plugins.features.words import Words
from quillprint_plugins.transforms.zscore import ZScore

# Scores are rounded, since their last digits depend on the other rows in a matrix product.
_DECIMALS = 9
# A rest shorter than this share of a window does not earn a window of its own.
_SPARE = 0.15
# Python keeps one list of warning filters for all threads.
_LISTENING = Lock()
# `NearestCentroid` warns of features without variance within classes, but handles them well.
_HARMLESS = "self.within_class_std_dev_"


@attrs.frozen
class Classifier(Attributor):
    """One of scikit-learn's classifiers, trained on slices of the candidates' works.

    A text's score is the mean over its slices of the decision function or the probability.
    """

    name: str = option("LinearSVC", 'The class, such as "LogisticRegression".')
    parameters: dict[str, Any] = attrs.field(
        factory=dict,
        hash=False,
        kw_only=True,
        metadata={"help": "Keyword arguments for the class."},
    )
    features: FeatureExtractor = option(
        Words(top=1000, scale=ZScore()), "The features of each slice."
    )
    slice_words: int | None = option(
        1000, 'The words in a slice; "none" keeps each work whole.', at_least=1
    )
    seed: int = option(DEFAULT_SEED, "The classifier's seed; by default the recipe's.", at_least=0)

    def fit(self, candidates: Candidates) -> "ClassifierRanker":
        cut = [[p for work in own for p in self.cut(work)] for own in candidates.values()]
        authors = np.repeat(np.arange(len(cut)), [len(own) for own in cut])
        if len(authors) == len(cut):
            raise InputError(
                f"candidates: each gives one slice, too little to train {self.name}. Add texts, "
                "lower attributor.slice_words, or use the default recipe."
            )
        vectorizer, features = self.features.fit([piece for own in cut for piece in own])
        ranker = ClassifierRanker(self, vectorizer, features, authors)
        _ = ranker.trained
        return ranker

    def cut(self, text: Tokens) -> list[Tokens]:
        if not (words := self.slice_words):
            return [text]
        return windows(text, words, max(math.ceil(text.word_count / words - _SPARE), 1))


@stored("classifier ranker")
@attrs.frozen(eq=False)
class ClassifierRanker:
    """The training data. The classifier is retrained on loading, as it could only be pickled."""

    options: Classifier
    vectorizer: Vectorizer
    features: Features = attrs.field(repr=False)
    authors: Ints

    @cached_property
    def trained(self) -> tuple[Any, tuple[str, ...]]:
        """The classifier, and what scikit-learn warned of while it learnt."""
        options = self.options
        classifier = classifier_named(options.name, options.seed, **options.parameters)
        if not any(hasattr(classifier, way) for way in ("decision_function", "predict_proba")):
            raise RecipeError(f'attributor.name: "{options.name}" gives no scores to rank by.')
        try:
            with _LISTENING, warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                warnings.filterwarnings("ignore", _HARMLESS)
                classifier.fit(_matrix(self.features, classifier), self.authors)
        except (ValueError, TypeError, np.linalg.LinAlgError) as error:
            raise InputError(f"{options.name} cannot be trained so: {error}") from error
        said = (f"{options.name}: {' '.join(str(entry.message).split())}" for entry in caught)
        return classifier, tuple(dict.fromkeys(said))

    def rank(self, texts: Sequence[Tokens]) -> list[Decision]:
        cut = [self.options.cut(text) for text in texts]
        features = self.vectorizer.transform([piece for own in cut for piece in own])
        classifier, said = self.trained
        try:
            scores = _scores(classifier, features)
        except ValueError as error:
            raise InputError(f"{self.options.name} cannot be used so: {error}") from error
        if not np.isfinite(scores).all():
            raise InputError(f"{self.options.name} gives no scores with so little text.")
        bounds = np.cumsum([len(own) for own in cut])[:-1]
        means = [own.mean(axis=0).round(_DECIMALS) for own in np.split(scores, bounds)]
        return [Decision(mean, warnings=said) for mean in means]


def _scores(classifier: Any, features: Features) -> Floats:
    matrix = _matrix(features, classifier)
    if hasattr(classifier, "centroids_") and classifier.priors == "uniform":
        # Use the distances that `predict` uses. `decision_function` divides by standard deviations
        # that may be mere rounding error.
        from sklearn.metrics import pairwise_distances

        return -np.asarray(pairwise_distances(matrix, classifier.centroids_, classifier.metric))
    if not hasattr(classifier, "decision_function"):
        return np.asarray(classifier.predict_proba(matrix), np.float64)
    scores = np.asarray(classifier.decision_function(matrix), np.float64)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def _matrix(features: Features, classifier: Any) -> Any:
    from sklearn.utils import get_tags

    takes_sparse = get_tags(classifier).input_tags.sparse
    return for_solvers(features.values) if takes_sparse else features.dense()
