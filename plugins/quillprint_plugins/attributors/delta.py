"""Delta (Burrows 2002): the candidate whose z-scored frequent words are nearest to the text's."""

from collections.abc import Iterator, Sequence
from typing import Literal

import attrs
import numpy as np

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
from quillprint.features.similarity import Similarity
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors.exhibits import evidence_exhibits
from quillprint_plugins.attributors.findings import Evidence, Table, evidence_table, strongest
from quillprint_plugins.features.words import Words
from quillprint_plugins.similarity.cosine import Cosine
from quillprint_plugins.transforms.zscore import ZScore

_FEATURES_LISTED = 10
# A matrix product's last digits depend on the rows that come with it.
_DECIMALS = 10


@attrs.frozen
class DeltaDetails:
    # From the text to the best candidate.
    distance: float
    # A weight is how much nearer the text's value is to the best candidate's than to the next's.
    evidence: tuple[Evidence, ...]

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        return evidence_exhibits(subject, self.evidence)

    def tables(self) -> list[Table]:
        return evidence_table(self.evidence)


@attrs.frozen
class Delta(Attributor):
    """The nearest candidate by any similarity measure; on z-scored words, Burrows's Delta."""

    similarity: Similarity = option(Cosine(), 'Such as "burrows", "eder" or "quadratic".')
    features: FeatureExtractor = option(Words(top=1000, scale=ZScore()), "A row for each work.")
    compare: Literal["centroid", "nearest"] = option(
        "centroid", "Compare with the mean of a candidate's works, or with the nearest of them."
    )

    def __attrs_post_init__(self) -> None:
        self.similarity.check(self.features)

    def fit(self, candidates: Candidates) -> "DeltaRanker":
        works, authors = labelled(candidates)
        vectorizer, features = self.features.fit(works)
        if not len(features.names):
            raise InputError("candidates: their texts do not differ in any of these features.")
        rows, firsts = features.relative().dense(), np.flatnonzero(np.diff(authors, prepend=-1))
        if self.compare == "centroid":
            rows = np.add.reduceat(rows, firsts) / np.bincount(authors)[:, None]
            firsts = np.arange(len(rows))
        return DeltaRanker(self.similarity, vectorizer, rows, firsts)


@stored("delta ranker")
@attrs.frozen(eq=False)
class DeltaRanker:
    similarity: Similarity
    vectorizer: Vectorizer
    rows: Floats  # (centroids or works, features)
    firsts: Ints  # each candidate's first row

    def rank(self, texts: Sequence[Tokens]) -> list[Decision]:
        features = self.vectorizer.transform(texts).relative()
        values, usual = features.dense(), self.rows.mean(axis=0)
        table = self.similarity.table(values, self.rows).round(_DECIMALS)
        decisions = []
        for row, likeness in zip(values, table, strict=True):
            scores = np.maximum.reduceat(likeness, self.firsts)
            best, second = (self._nearest(likeness, c) for c in best_first(scores)[:2].tolist())
            weights = np.abs(row - second) - np.abs(row - best)
            evidence = tuple(
                Evidence(features.names[i], float(weights[i]), bool(row[i] > usual[i]))
                for i in strongest(weights, _FEATURES_LISTED).tolist()
            )
            details = DeltaDetails(self.similarity.identical - float(scores.max()), evidence)
            decisions.append(Decision(scores, details=details))
        return decisions

    def _nearest(self, likeness: Floats, candidate: int) -> Floats:
        first, end = np.append(self.firsts, len(self.rows))[candidate : candidate + 2]
        row: Floats = self.rows[first + likeness[first:end].argmax()]
        return row
