"""Measuring a reuse detector: plagdet on PAN's passages, and F1 on known pairs."""

from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.evaluation.measures import retrieval
from quillprint.evaluation.study import Outcome, Study
from quillprint.text_reuse.detector import ReuseDetector
from quillprint.text_reuse.ground_truth import (
    AlignedPair,
    PairTruth,
    read_alignments,
    read_pair_truth,
)
from quillprint.text_reuse.plagdet import characters, plagdet, tally
from quillprint.text_reuse.recipe import ReuseRecipe
from quillprint.text_reuse.result import Passage
from quillprint.text_reuse.search import Search

_THRESHOLDS = np.arange(10, 1001) / 1000
# The curve keeps every tenth threshold, and the terminal shows these.
_SHOWN = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


@attrs.frozen
class ThresholdCurve:
    """What would be found at each threshold on the score."""

    thresholds: tuple[float, ...]
    precision: tuple[float, ...]
    recall: tuple[float, ...]
    f1: tuple[float, ...]


@attrs.frozen
class Kind:
    """The pairs of one kind of obfuscation. Without cases, every detection is a false one."""

    kind: str
    cases: int
    detections: int
    plagdet: float | None


@attrs.frozen
class ReuseDetails:
    curve: ThresholdCurve | None = None
    best_threshold: float | None = None
    kinds: tuple[Kind, ...] = ()

    def table(self) -> tuple[Sequence[str], list[tuple[object, ...]]]:
        if self.curve is None:
            return ("kind", "cases", "detections", "plagdet"), list(map(attrs.astuple, self.kinds))
        rows = zip(*attrs.astuple(self.curve), strict=True)
        shown = [row for row in rows if row[0] in (*_SHOWN, self.best_threshold)]
        return ("threshold", "precision", "recall", "F1"), shown


def evaluate(recipe: ReuseRecipe, study: Study) -> Outcome:
    data = study.test or study.data
    if (data.path / "pairs").is_file():
        return _on_passages(recipe, read_alignments(data.path, data.encoding, data.on_error), study)
    return _on_pairs(recipe, read_pair_truth(data.path, data.encoding, data.on_error), study)


def _on_passages(recipe: ReuseRecipe, truth: Sequence[AlignedPair], study: Study) -> Outcome:
    search = Search.of_pairs(recipe, [(pair.a, pair.b) for pair in truth], workers=study.workers)
    found = {(pair.a, pair.b): pair.passages for pair in search.pairs()}
    sums = np.array([tally(pair.cases, found.get((pair.a.id, pair.b.id), ())) for pair in truth])
    kinds = []
    for kind in sorted({pair.kind for pair in truth}):
        total = sums[[pair.kind == kind for pair in truth]].sum(axis=0)
        detections, cases = int(total[1]), int(total[3])
        kinds.append(Kind(kind, cases, detections, plagdet(total)["plagdet"] if cases else None))
    return Outcome(
        lambda rows: plagdet(np.bincount(rows, minlength=len(sums)) @ sums),
        [pair.a.id for pair in truth],
        f"The passages of {len(truth):,} listed pairs were compared with the true ones.",
        search.provenance,
        ReuseDetails(kinds=tuple(kinds)),
        search.result(()).warnings,
        answers={
            "a": [pair.a.id for pair in truth],
            "b": [pair.b.id for pair in truth],
            "kind": [pair.kind for pair in truth],
            "cases": sums[:, 3].astype(int).tolist(),
            "detections": sums[:, 1].astype(int).tolist(),
            "plagdet": [plagdet(row)["plagdet"] if row[3] else None for row in sums],
        },
    )


def _on_pairs(recipe: ReuseRecipe, truth: PairTruth, study: Study) -> Outcome:
    search = Search.of(recipe, truth.documents, truth.sources, workers=study.workers)
    reported = {frozenset((pair.a, pair.b)): pair for pair in search.pairs()}
    found = reported.keys() - truth.neutral
    # Each pair is counted under the first of its checked documents.
    numbers = {document.id: n for n, document in enumerate(search.comparison.documents)}
    counts = np.zeros((len(search.comparison.documents), 3))  # right, found, true
    for column, pairs in enumerate((found & truth.copied, found, truth.copied)):
        for pair in pairs:
            counts[min((numbers[id] for id in pair if id in numbers), default=0), column] += 1

    letters = np.zeros_like(counts)
    for ids in (found | truth.copied) if truth.passages else ():
        own = reported.get(ids)
        order = (own.a, own.b) if own else (min(ids), max(ids))
        turned = [Passage(p.b, p.a) for p in truth.passages.get(order[::-1], ())]
        # A copied pair whose passages are not given cannot be judged by them.
        if (cases := truth.passages.get(order, turned)) or ids not in truth.copied:
            row = min((numbers[id] for id in ids if id in numbers), default=0)
            letters[row] += characters(cases, own.passages if own else ())

    ranked = {ids: pair.score for ids, pair in reported.items()}
    if type(recipe.detector).rank is not ReuseDetector.rank:
        matches = recipe.detector.rank(search.comparison)
        ranked = {frozenset((match.a.id, match.b.id)): match.score for match in matches}
    judged = [
        (score, pair in truth.copied) for pair, score in ranked.items() if pair not in truth.neutral
    ]
    scores, is_true = np.array(judged).reshape(-1, 2).T
    right, listed = (
        len(some) - np.sort(some).searchsorted(_THRESHOLDS)
        for some in (scores[is_true > 0], scores)
    )
    f1 = 2 * right / (listed + len(truth.copied))
    best = int(f1.argmax())
    kept = np.union1d(np.arange(0, len(_THRESHOLDS), 10), [best])
    precision = np.where(listed > 0, right / np.maximum(listed, 1), 1)
    columns = _THRESHOLDS, precision, right / len(truth.copied), f1
    curve = ThresholdCurve(*(tuple(column[kept].tolist()) for column in columns))

    def measure(rows: Ints) -> dict[str, float]:
        metrics = retrieval(*counts[rows].sum(axis=0).tolist())
        if truth.passages:
            by_characters = retrieval(*letters[rows].sum(axis=0).tolist())
            metrics |= {f"passage_{name}": value for name, value in by_characters.items()}
        return metrics

    against = "each other" if truth.sources is None else f"{len(truth.sources):,} sources"
    return Outcome(
        measure,
        range(len(counts)),
        f"{len(counts):,} documents were compared with {against}; {len(truth.copied):,} pairs are "
        "copies.",
        search.provenance,
        ReuseDetails(curve, float(_THRESHOLDS[best])),
        search.result(()).warnings,
        answers={
            "id": list(numbers),
            "true_pairs": counts[:, 2].astype(int).tolist(),
            "found_pairs": counts[:, 1].astype(int).tolist(),
            "matched": counts[:, 0].astype(int).tolist(),
        },
    )
