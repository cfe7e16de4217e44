"""PAN's measures of text alignment (Potthast, Stein, Barrón-Cedeño and Rosso 2010)."""

import math
from collections.abc import Sequence

import numpy as np

from quillprint.arrays import Floats
from quillprint.text_reuse.result import Passage, covered


def tally(cases: Sequence[Passage], detections: Sequence[Passage]) -> Floats:
    """Return the sums of one pair. Add those of many pairs, and give the total to `plagdet`."""
    recalls = [_overlap(case, detections) for case in cases]
    precision = sum(_overlap(detection, cases)[0] for detection in detections)
    recall, pieces = sum(share for share, _ in recalls), [count for _, count in recalls if count]
    return np.array(
        [precision, len(detections), recall, len(cases), sum(pieces), len(pieces)], float
    )


def plagdet(sums: Floats) -> dict[str, float]:
    """Return plagdet and its parts. It is the characters' F1 over log2(1 + granularity)."""
    precision, detections, recall, cases, pieces, detected = sums.tolist()
    precision = precision / detections if detections else float(not cases)
    recall = recall / cases if cases else float(not detections)
    granularity = pieces / detected if detected else 1.0
    f1 = 2 * precision * recall / (precision + recall) if precision else 0.0
    return {
        "plagdet": f1 / math.log2(1 + granularity),
        "precision": precision,
        "recall": recall,
        "granularity": granularity,
    }


def characters(cases: Sequence[Passage], detections: Sequence[Passage]) -> Floats:
    """Count a pair's characters that are rightly found, found and true, in both documents."""
    counts = np.zeros(3)
    for side in "ab":
        true, found = ([getattr(p, side) for p in some] for some in (cases, detections))
        sizes = covered(found), covered(true)
        counts += sum(sizes) - covered(found + true), *sizes
    return counts


def _overlap(passage: Passage, others: Sequence[Passage]) -> tuple[float, int]:
    """Return the share of a passage that others cover in both documents, and how many do."""
    (a_start, a_end), (b_start, b_end) = passage.a, passage.b
    parts = [
        ((max(a_start, o.a[0]), min(a_end, o.a[1])), (max(b_start, o.b[0]), min(b_end, o.b[1])))
        for o in others
    ]
    parts = [(a, b) for a, b in parts if a[0] < a[1] and b[0] < b[1]]
    shared = covered(a for a, _ in parts) + covered(b for _, b in parts)
    return shared / max(a_end - a_start + b_end - b_start, 1), len(parts)
