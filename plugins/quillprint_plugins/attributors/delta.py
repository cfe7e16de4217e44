"""Delta (Burrows 2002): the candidate whose z-scored frequent words are nearest to the text's."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

import attrs
import numpy as np
from scipy import sparse

from quillprint import InputError, option
from quillprint.arrays import Floats, Ints
from quillprint.attribution.attributor import (
    Attributor,
    Candidates,
    Decision,
    best_first,
    labelled,
)
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.features.matrix import Features
from quillprint.features.similarity import Similarity
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors.exhibits import evidence_exhibits
from quillprint_plugins.attributors.findings import Evidence, Table, evidence_table, strongest
from quillprint_plugins.features.words import Words
from quillprint_plugins.similarity.cosine import Cosine
from quillprint_plugins.transforms.zscore import ZScore

# Scores are rounded, since their last digits depend on the other rows in a matrix product.
_DECIMALS = 10


@attrs.frozen
class DeltaDetails:
    # The distance from the text to the best candidate.
    distance: float
    # A weight is how much nearer the text's value is to the best candidate's than to the next's.
    evidence: tuple[Evidence, ...]

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        return evidence_exhibits(subject, self.evidence)

    def tables(self) -> list[Table]:
        return evidence_table(self.evidence)


@attrs.frozen
class Delta(Attributor):
    """The nearest candidate by a similarity measure. On z-scores of frequent words it is Delta."""

    similarity: Similarity = option(
        Cosine(), 'The measure, such as "burrows", "eder" or "quadratic".'
    )
    features: FeatureExtractor = option(
        Words(top=1000, scale=ZScore()), "The features of each work."
    )
    compare: Literal["centroid", "nearest"] = option(
        "centroid", "Compare with the mean of a candidate's works, or with the nearest of them."
    )
    evidence: int = option(
        10, "How many features are listed as evidence.", at_least=0, at_most=1000
    )

    def __attrs_post_init__(self) -> None:
        self.similarity.check(self.features)

    def without_details(self) -> "Delta":
        return attrs.evolve(self, evidence=0)

    def fit(self, candidates: Candidates) -> "DeltaRanker":
        works, authors = labelled(candidates)
        vectorizer, features = self.features.fit(works)
        if not len(features.names):
            raise InputError("candidates: their texts do not differ in any of these features.")
        return DeltaRanker(self, vectorizer, features.relative().dense(), authors)


@attrs.frozen(eq=False)
class _Profiles:
    """What a text is compared with: each candidate's centroid, or each of their works."""

    rows: Floats
    firsts: Ints  # each candidate's first row, and then the number of rows

    def nearest(self, likeness: Floats, candidate: int) -> Floats:
        first, end = self.firsts[candidate : candidate + 2]
        row: Floats = self.rows[first + likeness[first:end].argmax()]
        return row


@stored("delta ranker")
@attrs.frozen(eq=False)
class DeltaRanker:
    options: Delta
    vectorizer: Vectorizer
    rows: Floats  # (works, features)
    authors: Ints

    def rank(self, texts: Sequence[Tokens]) -> list[Decision]:
        return self._decide(self.vectorizer.transform(texts).relative(), self._everyone)

    def rank_without(
        self, texts: Sequence[Tokens], works: Sequence[Sequence[int]]
    ) -> list[Decision | None]:
        """Rank without some works. The vocabulary and scaling are kept, as they use no labels."""
        features = self.vectorizer.transform(texts).relative()
        decisions: list[Decision | None] = []
        for place, copied in enumerate(works):
            kept = np.delete(np.arange(len(self.rows)), list(copied))
            profiles = self._profiles(kept)
            if len(profiles.firsts) < len(self._everyone.firsts):
                decisions.append(None)
            else:
                decisions += self._decide(features.rows(np.array([place])), profiles)
        return decisions

    @cached_property
    def _everyone(self) -> _Profiles:
        return self._profiles(np.arange(len(self.rows)))

    @cached_property
    def _usual(self) -> Floats:
        return np.asarray(self.rows.mean(axis=0))

    def _profiles(self, works: Ints) -> _Profiles:
        firsts = np.append(np.flatnonzero(np.diff(self.authors[works], prepend=-1)), len(works))
        if self.options.compare == "nearest":
            return _Profiles(self.rows[works], firsts)
        sizes = np.diff(firsts)
        means = (np.repeat(1 / sizes, sizes), works, firsts)
        centroids = sparse.csr_array(means, (len(sizes), len(self.rows))) @ self.rows
        return _Profiles(centroids, np.arange(len(firsts)))

    def _decide(self, features: Features, profiles: _Profiles) -> list[Decision]:
        values, similarity = features.dense(), self.options.similarity
        table = similarity.compare_all(values, profiles.rows).round(_DECIMALS)
        scores = np.maximum.reduceat(table, profiles.firsts[:-1], axis=1)
        distances = (similarity.identical - scores.max(axis=1)).tolist()
        decisions = []
        for row, likeness, own, distance in zip(values, table, scores, distances, strict=True):
            evidence: tuple[Evidence, ...] = ()
            if most := self.options.evidence:
                best, second = (profiles.nearest(likeness, c) for c in best_first(own)[:2].tolist())
                weights = np.abs(row - second) - np.abs(row - best)
                evidence = tuple(
                    Evidence(features.names[i], float(weights[i]), bool(row[i] > self._usual[i]))
                    for i in strongest(weights, most).tolist()
                )
            decisions.append(Decision(own, details=DeltaDetails(distance, evidence)))
        return decisions
