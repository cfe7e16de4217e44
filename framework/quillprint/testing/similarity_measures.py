"""The conformance checks for similarity measures."""

import numpy as np

from quillprint.arrays import Floats
from quillprint.features.similarity import Similarity
from quillprint.testing.contract import close, require


def check_a_row_is_most_like_itself(measure: Similarity) -> None:
    table = measure.table(_rows(measure), _rows(measure))
    require(close(table.diagonal(), np.full(6, measure.identical)), "equal rows give `identical`")
    others = table[~np.eye(6, dtype=bool)]
    require((others < measure.identical).all(), "higher must mean more alike; negate a distance")


def check_broadcasts(measure: Similarity) -> None:
    rows = _rows(measure)
    slow = [[float(measure.between(a, b)) for b in rows] for a in rows[:4]]
    require(close(measure.between(rows[:4, None], rows[None]), slow), "compare along the last axis")
    require(close(measure.table(rows[:4], rows), slow), "`table` must agree with `between`")
    stacked = measure.table(np.stack([rows[:4]] * 2), np.stack([rows] * 2))
    require(close(stacked, [slow, slow]), "`table` must take stacks of matrices")


def check_takes_empty_rows(measure: Similarity) -> None:
    rows = _rows(measure)
    rows[:2] = 0
    with np.errstate(divide="raise", invalid="raise"):
        require(np.isfinite(measure.table(rows, rows)).all(), "a row of zeros must not give NaN")


def check_leaves_its_input(measure: Similarity) -> None:
    rows = _rows(measure)
    measure.between(rows, rows)
    measure.table(rows, rows)
    require(close(rows, _rows(measure)), "the rows must not be changed")


def _rows(measure: Similarity) -> Floats:
    rows = np.random.default_rng(0).normal(size=(6, 30))
    return np.maximum(rows, 0) if measure.needs_non_negative else rows
