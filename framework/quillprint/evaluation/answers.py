"""A verifier's answers beside the truth: our own, or an outside system's in PAN's format."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.discovery import versions_of
from quillprint.errors import InputError
from quillprint.evaluation import measures
from quillprint.evaluation.datasets import ANSWERS, ANSWERS_TRUTH
from quillprint.evaluation.study import Outcome, Study
from quillprint.reading.source import Source
from quillprint.recipes.recipe import Recipe
from quillprint.results import Provenance
from quillprint.verification.verdicts import DECISIVE

# An answer of exactly 0 or 1 is an infinite ratio, and one such error an infinite cost.
_SUREST = 1e-6


@attrs.frozen(eq=False)
class Answers:
    """One entry for each trial. A score or a ratio that was not given is NaN."""

    ids: Sequence[str] = attrs.field(repr=False)
    same: Bools
    scores: Floats
    # None for a recipe without a calibrator.
    log10_lrs: Floats | None

    def outcome(
        self, groups: Sequence[str], method: str, provenance: Provenance, warnings: Sequence[str]
    ) -> Outcome:
        shares = {"unanswered": len(self.same)}
        if self.log10_lrs is not None:
            shares |= dict.fromkeys(("false_same", "true_different"), int((~self.same).sum()))
            shares |= dict.fromkeys(("false_different", "true_same"), int(self.same.sum()))
        answers: dict[str, Sequence[Any]] = {"id": self.ids, "same": self.same.tolist()}
        answers["score"] = self.scores.tolist()
        if self.log10_lrs is not None:
            answers["log10_lr"] = self.log10_lrs.tolist()
        return Outcome(
            self._measure, groups, method, provenance, self, tuple(warnings), shares, answers
        )

    @cached_property
    def ranks(self) -> Ints:
        """The order of the trials: by ratio, and where bounds make ratios equal, by score.

        A trial without an answer lies in the middle, where it helps neither side.
        """
        scores = np.where(np.isnan(self.scores), np.nanmedian(self.scores), self.scores)
        ratios = np.zeros(len(scores)) if self.log10_lrs is None else np.nan_to_num(self.log10_lrs)
        return np.unique(ratios + 1j * scores, return_inverse=True)[1]

    def _measure(self, rows: Ints) -> dict[str, float]:
        same, ranks = self.same[rows], self.ranks[rows]
        given = (self.scores if self.log10_lrs is None else self.log10_lrs)[rows]
        metrics = {"auc": measures.auc(same, ranks), "eer": measures.equal_error_rate(same, ranks)}
        if self.log10_lrs is None:
            metrics["cllr_min"] = measures.cllr_min(same, ranks)
        else:
            ratios = np.nan_to_num(given)
            chances = measures.chances_of(ratios)
            metrics |= {
                "cllr": measures.cllr(same, ratios),
                "cllr_min": measures.cllr_min(same, ranks),
                "c_at_1": measures.c_at_1(same, chances),
                "f1": measures.f1(same, chances),
                "f05u": measures.f05u(same, chances),
                "brier": measures.brier(same, chances),
                "false_same": measures.share(ratios[~same] >= DECISIVE),
                "false_different": measures.share(ratios[same] <= -DECISIVE),
                "true_same": measures.share(ratios[same] >= DECISIVE),
                "true_different": measures.share(ratios[~same] <= -DECISIVE),
            }
        return metrics | {"unanswered": measures.share(np.isnan(given))}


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
