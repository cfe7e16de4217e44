"""Evaluating attribution on PAN's problems, each with its own candidates and maybe outsiders."""

from typing import NamedTuple

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats
from quillprint.attribution.problems import AttributionProblem
from quillprint.attribution.recipe import AttributeRecipe
from quillprint.errors import InputError
from quillprint.evaluation.intervals import FromSums
from quillprint.evaluation.study import Outcome, Study
from quillprint.results import Provenance, corpus_hash
from quillprint.workers import Workers

# Answers of at least this probability are counted apart, to show whether probabilities hold.
_CONFIDENT = 0.9
_METHOD = (
    "Each of {:,} problems with its own candidates. Macro F1 is PAN's: the mean over the "
    "candidates who have texts, then over the problems."
)


class _Trial(NamedTuple):
    problem: str
    id: str
    # None for an outsider, and for nobody.
    author: str | None
    named: str | None = None
    first: str | None = None
    probability: float | None = None
    nobody: float | None = None


def evaluate(recipe: AttributeRecipe, study: Study) -> Outcome:
    problems = study.data.attribution_problems
    solved = list(study.workers.map(_solve, recipe, problems))
    trials = [trial for own, _, _ in solved for trial in own]
    digest = corpus_hash(d for p in problems for d in (*p.candidates, *p.questioned))
    provenance = attrs.evolve(solved[0][1], inputs={**dict(recipe.files), "data": digest})
    if len({own.language for _, own, _ in solved}) > 1:
        provenance = attrs.evolve(provenance, language=None)
    return Outcome(
        _measure(trials),
        [trial.id for trial in trials],
        _METHOD.format(len(problems)),
        provenance,
        warnings=tuple(warning for _, _, own in solved for warning in own),
        answers=dict(zip(_Trial._fields, zip(*trials, strict=True), strict=True)),
    )


def _solve(
    recipe: AttributeRecipe, problem: AttributionProblem
) -> tuple[list[_Trial], Provenance, list[str]]:
    """Return a problem's trials, its provenance, and warnings."""
    try:
        fitted = recipe.fit(problem.candidates)
    except InputError as error:
        raise error.within(problem.id) from None
    trials, warnings = [], list(fitted.warnings)
    results = fitted.solve(problem.questioned, Workers(1))
    for document, result in zip(problem.questioned, results, strict=True):
        text = problem.id, document.id, document.author
        if isinstance(result, InputError):
            warnings.append(f"{result} It counts as declined.")
            trials.append(_Trial(*text))
        else:
            first = result.ranking[0]
            trials.append(
                _Trial(*text, result.author, first.author, first.probability, result.nobody)
            )
    return trials, fitted.provenance, warnings


def _measure(trials: list[_Trial]) -> FromSums:
    """Count each trial by candidate, a candidate being a name within one problem."""
    keys = sorted({(t.problem, t.author) for t in trials if t.author is not None})
    numbers, size = {key: n for n, key in enumerate(keys)}, len(keys)
    # The last number stands for outsiders, nobody, and candidates without a questioned text.
    true, named, first = np.array(
        [
            [numbers.get((t.problem, a or ""), size) for a in (t.author, t.named, t.first)]
            for t in trials
        ]
    ).T
    names, owners = np.unique([problem for problem, _ in keys], return_inverse=True)
    by_problem = np.eye(len(names))[owners]

    is_inside, is_named = true < size, np.array([t.named is not None for t in trials])
    is_right = np.array([t.named == t.author for t in trials])
    is_sure = is_named & np.array([(t.probability or 0) >= _CONFIDENT for t in trials])
    shares = {
        "accuracy": (is_right, np.ones(len(trials), bool)),
        "insiders_right": (is_right, is_inside),
        "outsiders_named": (is_named, ~is_inside),
        "confident_right": (is_right, is_sure),
        "ranked_first": (first == true, is_inside),
    }
    shares = {name: (hits & cases, cases) for name, (hits, cases) in shares.items() if cases.any()}

    def macro_f1(actual: Floats, given: Floats, hits: Floats) -> Floats:
        f1 = 2 * hits / np.maximum(actual + given, 1)
        means = f1 @ by_problem / np.maximum((actual > 0) @ by_problem, 1)
        return np.asarray(means.sum(axis=-1) / np.count_nonzero(actual @ by_problem, axis=-1))

    def metrics(sums: Floats) -> dict[str, Floats]:
        actual, given, hits, led, led_hits, rest = np.split(sums, size * np.arange(1, 6), axis=-1)
        return {
            "macro_f1": macro_f1(actual, given, hits),
            "closed_macro_f1": macro_f1(actual, led, led_hits),
            **{name: rest[..., 2 * n] / rest[..., 2 * n + 1] for n, name in enumerate(shares)},
        }

    first = np.where(is_inside, first, size)
    columns = (
        true,
        named,
        np.where(named == true, true, size),
        first,
        np.where(first == true, true, size),
    )
    one_hot = sparse.eye_array(size + 1, size, format="csr")
    plain = sparse.csr_array(np.transpose([flags for pair in shares.values() for flags in pair]))
    return FromSums(
        sparse.hstack([*(one_hot[column] for column in columns), plain], "csr"), metrics
    )
