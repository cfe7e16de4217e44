"""A method for each task, and a calibrator. They show the contracts, and are not accurate."""

from itertools import combinations, pairwise, product

import attrs
import numpy as np

from quillprint import option
from quillprint.attribution.attributor import Attributor, Decision
from quillprint.segmentation.segmenter import Changes, Segmenter
from quillprint.storage import stored
from quillprint.text_reuse.detector import Match, ReuseDetector
from quillprint.verification.calibrator import Calibrator, Line
from quillprint.verification.verifier import Score, Verifier


def words_of(*texts):
    return {word for text in texts for word in text.words().strings()}


def jaccard(a, b):
    return len(a & b) / max(len(a | b), 1)


@attrs.frozen
class Overlap(Verifier):
    """The words shared with the known texts, less those shared with a usual reference text."""

    def fit(self, reference):
        return Background([words_of(text) for text in reference])


@stored("plain background")
@attrs.frozen
class Background:
    texts: list[set[str]]

    def score(self, cases):
        return [self._score(case) for case in cases]

    def _score(self, case):
        asked = words_of(case.questioned)
        others = [words for place, words in enumerate(self.texts) if place not in case.left_out]
        usual = sum(jaccard(asked, words) for words in others) / max(len(others), 1)
        return Score(jaccard(asked, words_of(*case.known)) - usual, {"usual": usual})


@attrs.frozen
class Normal(Calibrator):
    """The ratio of two normal distributions with one variance."""

    def learn(self, same, different):
        variance = (same.var() + different.var()) / 2 or 1
        slope = max(same.mean() - different.mean(), 0) / variance / np.log(10)
        return Line(slope, -slope * (same.mean() + different.mean()) / 2)


@attrs.frozen
class Vocabulary(Attributor):
    """The candidate who shares the most words with the text."""

    def fit(self, candidates):
        return Vocabularies([words_of(*works) for works in candidates.values()])


@stored("plain vocabularies")
@attrs.frozen
class Vocabularies:
    candidates: list[set[str]]

    def rank(self, texts):
        rows = [[jaccard(words_of(text), own) for own in self.candidates] for text in texts]
        return [Decision(np.array(row)) for row in rows]


@attrs.frozen
class Triples(ReuseDetector):
    """The share of runs of three words that two texts have in common."""

    least: float = option(0.1, "The smallest share that is reported.", above=0, at_most=1)

    def detect(self, comparison):
        documents, sources = comparison.documents, comparison.sources
        runs = {}
        for text in comparison.tokenizer.tokenize(
            [*documents, *(sources or ()), *comparison.ignore]
        ):
            words = text.words().strings()
            runs[text.document] = set(zip(words, words[1:], words[2:], strict=False))
        ignored = set().union(*(runs[document] for document in comparison.ignore))
        if comparison.pairs is not None:
            pairs = [(documents[a], sources[b]) for a, b in comparison.pairs]
        else:
            pairs = combinations(documents, 2) if sources is None else product(documents, sources)
        for a, b in pairs:
            if (share := jaccard(runs[a] - ignored, runs[b] - ignored)) >= self.least:
                yield Match(a, b, share, shares=(share, share))


@attrs.frozen
class Sharpest(Segmenter):
    """One cut, between the two neighbouring units that share the fewest words."""

    def segment(self, documents):
        return [self._cut(units) for units in documents]

    def _cut(self, units):
        neighbours = pairwise(map(words_of, units.texts()))
        strengths = np.array([1 - jaccard(a, b) for a, b in neighbours])
        return Changes(np.arange(len(strengths)) == strengths.argmax(), strengths)
