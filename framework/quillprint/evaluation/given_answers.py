"""Evaluating an outside system by its answers, in the format of PAN's evaluator."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from quillprint.discovery import versions_of
from quillprint.errors import InputError
from quillprint.evaluation import measures
from quillprint.evaluation.answers import Answers
from quillprint.evaluation.datasets import ANSWERS, ANSWERS_TRUTH
from quillprint.evaluation.study import Outcome, Study
from quillprint.reading.source import Source
from quillprint.recipes.recipe import Recipe
from quillprint.results import Provenance

# An answer of exactly 0 or 1 is an infinite ratio, and one such error an infinite cost.
_SUREST = 1e-6


def evaluate(recipe: Recipe, study: Study) -> Outcome:
    """Measure a folder with the two files of PAN's evaluator. A missing answer is no answer."""
    paths = study.data.path / ANSWERS, study.data.path / ANSWERS_TRUTH
    given, truth = _read(paths[0], "value"), _read(paths[1], "same")
    if strays := sorted(given.keys() - truth.keys()):
        raise InputError(
            f'{paths[1]}: has no line for "{strays[0]}", which is answered.', file=paths[1]
        )
    if unsure := [name for name, same in truth.items() if same not in (0, 1)]:
        raise InputError(
            f'{paths[1]}: `same` must be true or false for "{unsure[0]}".', file=paths[1]
        )
    ids = sorted(truth)
    values = np.array([given.get(name, measures.NO_ANSWER) for name in ids])
    bounded = values.clip(_SUREST, 1 - _SUREST)
    ratios = np.where(values == measures.NO_ANSWER, np.nan, np.log10(bounded / (1 - bounded)))
    answers = Answers(ids, np.array([truth[name] for name in ids], bool), values, ratios)
    inputs = {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    provenance = Provenance({}, versions_of(), study.seed, None, "", inputs)
    method = f"{len(ids):,} answers, each read as a probability at even odds."
    missing = len(truth) - len(given)
    warnings = [f"{missing} problems have no answer in {paths[0]}."] if missing else []
    return answers.outcome(ids, method, provenance, warnings)


def _read(path: Path, key: str) -> dict[str, float]:
    values: dict[str, float] = {}
    for number, line in Source.of(path).lines():
        try:
            record: Any = json.loads(line)
            name, value = str(record["id"]), record[key]
            valid = 0 <= value <= 1
        except (ValueError, KeyError, TypeError, RecursionError):
            valid = False
        if not valid:
            raise InputError(
                f"{path}: line {number} must be JSON with `id`, and `{key}` in 0 to 1.", file=path
            )
        if values.setdefault(name, float(value)) != value:
            raise InputError(
                f'{path}: line {number} gives "{name}" a second, different value.', file=path
            )
    if not values:
        raise InputError(f"{path}: there are no lines in this file.", file=path)
    return values
