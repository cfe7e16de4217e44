"""Style cracks: K-means++ on seven fused families of features (Liu, Wang, Liu, Cao and Li)."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import attrs
import numpy as np
from scipy import sparse

from quillprint import InputError, RecipeError, option
from quillprint.arrays import Floats, Ints
from quillprint.components import DEFAULT_SEED
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.features.matrix import Features
from quillprint.features.similarity import Similarity
from quillprint.segmentation.segmenter import Changes, Finder, Segmenter, Training, Units
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.features.function_words import FunctionWords
from quillprint_plugins.features.lengths import SentenceLength, WordLength
from quillprint_plugins.features.lexical import Lexical
from quillprint_plugins.features.sentiment import Sentiment
from quillprint_plugins.features.special_punctuation import SpecialPunctuation
from quillprint_plugins.features.synonyms import Synonyms
from quillprint_plugins.segmenters.clustering import Clusters, contiguity, kmeans
from quillprint_plugins.segmenters.embedding import embedded
from quillprint_plugins.segmenters.fusion import fuse, pair_distances
from quillprint_plugins.segmenters.sentence_windows import Windows
from quillprint_plugins.segmenters.weight_search import START, search_weights
from quillprint_plugins.similarity.minkowski import Euclidean
from quillprint_plugins.transforms.tfidf import TfIdf
from quillprint_plugins.transforms.tfidf_pruning import TfIdfPruning
from quillprint_plugins.transforms.zscore import ZScore

# A K is chosen only if its clusters are contiguous: three standard deviations beyond chance, and
# with at most half the changes of a shuffled order. In a long text, scenes of dialogue alone would
# pass the first test.
_LEAST_DEVIATIONS = 3.0
_LEAST_SAVED = 0.5


@attrs.frozen
class FamilyWeights:
    """Each family's weight in the distance between two units. A weight of 0 leaves it out."""

    word_length: float = option(START, "The weight of word length.", at_least=0)
    sentence_length: float = option(START, "The weight of sentence length.", at_least=0)
    sentiment: float = option(START, "The weight of sentiment.", at_least=0)
    lexical: float = option(START, "The weight of the lexical measures.", at_least=0)
    punctuation: float = option(START, "The weight of punctuation.", at_least=0)
    synonyms: float = option(START, "The weight of synonyms.", at_least=0)
    function_words: float = option(START, "The weight of function words.", at_least=0)


@attrs.frozen
class Clustering:
    """How many clusters there were, and the weight of each family that was used."""

    k: int
    weights: Mapping[str, float]


@attrs.frozen
class KMeans(Segmenter):
    """Cluster the units by K-means++; a crack lies wherever the cluster changes.

    Any extractor can serve as any of the seven families. Fitting prunes their word lists on the
    corpus and searches for their weights.
    """

    word_length: FeatureExtractor | None = option(WordLength(), "Mean word length.")
    sentence_length: FeatureExtractor | None = option(SentenceLength(), "Mean sentence length.")
    sentiment: FeatureExtractor | None = option(Sentiment(required=False), "Sentiment.")
    lexical: FeatureExtractor | None = option(Lexical(scale=ZScore()), "Measures of vocabulary.")
    punctuation: FeatureExtractor | None = option(
        SpecialPunctuation(scale=ZScore()), "Special punctuation."
    )
    synonyms: FeatureExtractor | None = option(Synonyms(required=False), "Synonym preference.")
    function_words: FeatureExtractor | None = option(
        FunctionWords(transforms=(TfIdfPruning(), TfIdf())), "Function words."
    )
    weights: FamilyWeights = option(
        FamilyWeights(), "The families' weights, unless fitting searches for them."
    )
    similarity: Similarity | None = option(
        None, "The measure that compares units; by default the Euclidean distance."
    )
    search: bool = option(True, "Learn the weights on fitting; `evaluate` then cross-validates.")
    k: int | None = option(
        None,
        "The number of clusters. By default, the one with the most contiguous clusters, or 1.",
        at_least=1,
        at_most=100,
    )
    most_k: int = option(6, "The largest K that may be chosen.", at_least=2, at_most=100)
    window: int | None = option(
        None, "Cluster windows of this many sentences, not the units.", at_least=1, at_most=100
    )
    restarts: int = option(
        10, "Runs of K-means, of which the best is kept.", at_least=1, at_most=1000
    )
    seed: int = option(DEFAULT_SEED, "The seed of the first centres.", at_least=0)

    def __attrs_post_init__(self) -> None:
        if not self.families:
            raise RecipeError("weights: at least one family needs features and a weight above 0.")

    @property
    def families(self) -> dict[str, FeatureExtractor]:
        weighted = (name for name, weight in attrs.asdict(self.weights).items() if weight)
        return {name: getattr(self, name) for name in weighted if getattr(self, name) is not None}

    @property
    def learns(self) -> bool:
        return self.search

    def segment(self, documents: Sequence[Units]) -> Sequence[Changes | InputError]:
        """Segment without fitting: word lists and scales come from each document itself."""
        weights = {name: getattr(self.weights, name) for name in self.families}
        return FittedKMeans(self, weights, None).segment(documents)

    def fit(self, training: Training) -> Finder:
        texts = [text for document in training.documents for text in document.units.texts()]
        fitted = {name: extractor.fit(texts) for name, extractor in self.families.items()}
        bounds = np.cumsum([0, *(len(document.units) for document in training.documents)])
        pairs = [
            pair_distances([f.rows(np.arange(*span)) for _, f in fitted.values()], d.changes)
            for span, d in zip(pairwise(bounds), training.documents, strict=True)
        ]
        weights = search_weights(*map(np.vstack, zip(*pairs, strict=True))).tolist()
        kept = {name: weight for name, weight in zip(fitted, weights, strict=True) if weight}
        if not kept:
            raise InputError("no family of features varies within these documents.")
        return FittedKMeans(self, kept, {name: fitted[name][0] for name in kept})

    def cluster(self, rows: sparse.csr_array) -> Clusters:
        """Cluster rows with the given K, or with the one that has the most evidence."""
        if self.similarity and self.similarity != Euclidean():
            rows = embedded(rows, self.similarity)
        random = np.random.default_rng(self.seed)
        if self.k is not None:
            return kmeans(rows, min(self.k, rows.shape[0]), self.restarts, random)
        best, most = kmeans(rows, 1, 1, random), 0.0
        for k in range(2, min(self.most_k, rows.shape[0] - 1) + 1):
            clusters = kmeans(rows, k, self.restarts, random)
            if (evidence := self.evidence(clusters)) > most:
                best, most = clusters, evidence
        return best

    def evidence(self, clusters: Clusters) -> float:
        """Return how far beyond chance the clusters are contiguous, or 0 if too little."""
        # Windows that overlap are alike in any text, so only those that do not are tested.
        deviations, saved = contiguity(clusters.labels[:: self.window or 1])
        return deviations if deviations > _LEAST_DEVIATIONS and saved >= _LEAST_SAVED else 0.0


@stored("kmeans")
@attrs.frozen(eq=False)
class FittedKMeans:
    segmenter: KMeans
    weights: Mapping[str, float]
    vectorizers: Mapping[str, Vectorizer] | None

    def segment(self, documents: Sequence[Units]) -> list[Changes | InputError]:
        return list(map(self._cracks, documents))

    def _cracks(self, units: Units) -> Changes:
        size = self.segmenter.window
        windows = Windows.of(units, size) if size else None
        families = self._measure((windows or units).texts())
        clusters = self.segmenter.cluster(fuse(families, list(self.weights.values())))
        groups = windows.vote(clusters.labels) if windows else clusters.labels
        named = zip(self.weights, families, strict=True)
        empty = [name for name, family in named if not len(family.names)]
        used = {name: weight for name, weight in self.weights.items() if name not in empty}
        found, warnings = groups[:-1] != groups[1:], []
        if empty:
            warnings.append(
                f"left out, with nothing to measure in this text or language: {', '.join(empty)}."
            )
        if found.any() and not self.segmenter.evidence(clusters):
            warnings.append(
                "a given K cuts any text, and these clusters form no clear stretches: "
                "a single crack is weak evidence of a change of style."
            )
        details = Clustering(len(np.unique(groups)), used)
        return Changes(
            found, _strengths(groups, clusters.centres), groups, details, tuple(warnings)
        )

    def _measure(self, texts: Sequence[Tokens]) -> list[Features]:
        if self.vectorizers is None:
            return [self.segmenter.families[name].fit(texts)[1] for name in self.weights]
        return [self.vectorizers[name].transform(texts) for name in self.weights]


def _strengths(groups: Ints, centres: Floats) -> Floats:
    """Return the distance between the clusters at each crack, weighted by the segments' sizes."""
    apart = np.array([np.linalg.norm(centres - centre, axis=1) for centre in centres])
    strengths: Floats = apart[groups[:-1], groups[1:]]
    cracks = np.flatnonzero(np.diff(groups))
    sizes = np.diff(cracks, prepend=-1, append=len(groups) - 1)
    strengths[cracks] *= np.sqrt(sizes[:-1] * sizes[1:] / (sizes[:-1] + sizes[1:]))
    return strengths
