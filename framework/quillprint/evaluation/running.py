"""Carrying out the planned runs, and comparing their results."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import nullcontext

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.errors import InputError, QuillprintError, RecipeError
from quillprint.evaluation.comparison import AgainstBest, corrected_p_values
from quillprint.evaluation.intervals import (
    FEWEST_GROUPS,
    Interval,
    percentile_interval,
    resample,
    widened,
)
from quillprint.evaluation.planning import PlannedRun, module_for
from quillprint.evaluation.result import Difference, Evaluation, label_of
from quillprint.evaluation.study import Outcome, Study
from quillprint.features.sweep_cache import SweepCache
from quillprint.workers import Workers

# From so many runs of attribution on, whole runs are given to the workers, and not their folds.
# Each worker then counts the texts once for all its runs.
_RUNS_TO_SHARE_OUT = 6


@attrs.define(eq=False)
class _Measured:
    run: PlannedRun
    result: Evaluation
    # Two runs with the same groups had the same resamples, and can be compared in pairs.
    groups: frozenset[Hashable]
    # Each metric's value in each resample.
    draws: dict[str, Floats]


def carry_out(runs: Sequence[PlannedRun], study: Study) -> Iterator[Evaluation | QuillprintError]:
    """Yield the error of each run that fails, at once, and then the others' results, compared."""
    done = []
    for run, answer in zip(runs, _answers(runs, study), strict=True):
        if isinstance(answer, _Measured):
            done.append(answer)
        elif len(runs) == 1:
            yield answer
        else:
            message = f"{label_of(run.unfitted.name, run.settings)}: {answer}"
            yield type(answer)(message, code=answer.code, file=answer.file, key=answer.key)
    for task in {measured.result.task for measured in done}:
        own = [measured for measured in done if measured.result.task == task]
        _compare_with_first(own)
        for among, family in _families(own):
            _compare_with_best(family, among, study.seed)
    yield from (measured.result for measured in done)


def _answers(runs: Sequence[PlannedRun], study: Study) -> Iterator[_Measured | QuillprintError]:
    cache = SweepCache() if len(runs) > 1 else None
    if len(runs) < _RUNS_TO_SHARE_OUT or any(run.unfitted.task != "attribute" for run in runs):
        return (_measure((study, cache), run) for run in runs)
    data, test = study.data.in_memory(), study.test and study.test.in_memory()
    alone = attrs.evolve(study, data=data, test=test, workers=Workers(1))
    return study.workers.map(_measure, (alone, cache), runs)


def _measure(
    given: tuple[Study, SweepCache | None], run: PlannedRun
) -> _Measured | QuillprintError:
    study, cache = attrs.evolve(given[0], **run.design), given[1]
    try:
        with cache.active() if cache else nullcontext():
            outcome: Outcome = module_for(run.unfitted, study).evaluate(run.recipe, study)
    except (InputError, RecipeError) as error:
        return error
    return _summarize(run, outcome, study.seed)


def _summarize(run: PlannedRun, outcome: Outcome, seed: int) -> _Measured:
    """Work out the metrics of an outcome, and their intervals."""
    items = len(outcome.groups)
    metrics = {name: float(value) for name, value in outcome.measure(np.arange(items)).items()}
    table = resample(outcome, list(metrics), seed)
    draws = dict(zip(metrics, table.T, strict=True))
    groups = frozenset(outcome.groups)
    intervals = _intervals(draws, len(groups))
    for name, count in outcome.shares.items():
        if name in intervals and count:
            intervals[name] = widened(intervals[name], metrics[name], count)
    # A perfect figure is the same in every resample, which does not make it certain.
    intervals = {name: (low, high) for name, (low, high) in intervals.items() if low < high}
    warnings = outcome.warnings
    if not len(table):
        warnings += (
            f"The data has fewer than {FEWEST_GROUPS} independent parts, too few for confidence "
            "intervals. Other data may give very different figures.",
        )
    recipe = run.unfitted
    result = Evaluation(
        recipe=recipe.name,
        task=recipe.task,
        settings=run.settings,
        metrics=metrics,
        intervals=intervals,
        difference=None,
        method=outcome.method,
        items=items,
        details=outcome.details,
        answers=outcome.answers,
        warnings=warnings,
        provenance=outcome.provenance,
    )
    return _Measured(run, result, groups, draws)


def _intervals(draws: Mapping[str, Floats], groups: int) -> dict[str, Interval]:
    return {name: ends for name, row in draws.items() if (ends := percentile_interval(row, groups))}


def _compare_with_first(runs: Sequence[_Measured]) -> None:
    first = runs[0]
    for other in runs[1:]:
        if other.groups == first.groups:
            names = [name for name in other.draws if name in first.draws]
            gaps = {name: other.result.metrics[name] - first.result.metrics[name] for name in names}
            draws = {name: other.draws[name] - first.draws[name] for name in names}
            difference = Difference(first.result.label, gaps, _intervals(draws, len(first.groups)))
            other.result = attrs.evolve(other.result, difference=difference)


def _families(runs: Sequence[_Measured]) -> list[tuple[dict[str, int], Sequence[_Measured]]]:
    """Group runs by their design, so that only runs on texts of one length are compared.

    Where only the design was swept, its values are what is compared.
    """
    families: dict[tuple[tuple[str, int], ...], list[_Measured]] = {}
    for measured in runs:
        families.setdefault(tuple(measured.run.design.items()), []).append(measured)
    if len(families) in (1, len(runs)):
        return [({}, runs)]
    return [(dict(design), family) for design, family in families.items()]


def _compare_with_best(runs: Sequence[_Measured], among: Mapping[str, int], seed: int) -> None:
    metric = runs[0].result.main_metric
    values = {run: run.result.metrics[metric] for run in runs}
    values = {run: value for run, value in values.items() if not math.isnan(value)}
    if len(values) < 2:
        return
    best = max(values, key=values.__getitem__)
    paired = [run for run in values if run.groups == best.groups]
    draws = np.column_stack([run.draws[metric] for run in paired])
    tests = corrected_p_values(
        np.array([values[run] for run in paired]), draws, paired.index(best), len(best.groups), seed
    )
    p_values, label = dict(zip(paired, tests, strict=True)), best.result.label
    for run, value in values.items():
        gap, p_value = value - values[best], p_values.get(run)
        standing = AgainstBest(label, run is best, metric, gap, p_value, len(values), among)
        run.result = attrs.evolve(run.result, against_best=standing)
