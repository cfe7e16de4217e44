"""Evaluating and fitting a verifier. Trials pass through the same guards as a user's case."""

import math
from collections import Counter

import attrs
import numpy as np

from quillprint.errors import InputError
from quillprint.evaluation.answers import Answers
from quillprint.evaluation.study import Outcome, Study
from quillprint.evaluation.trial_design import Fold, design, reference_of
from quillprint.recipes.language import choose_language
from quillprint.results import Provenance, corpus_hash
from quillprint.verification.recipe import FittedVerifier, VerifyRecipe
from quillprint.verification.result import Verification
from quillprint.verification.task import fitted_on
from quillprint.workers import Workers


@attrs.frozen
class _Answer:
    """The part of a result that the measures need, which a worker sends back."""

    score: float = math.nan
    log10_lr: float = math.nan
    calibrated: bool = False
    refusal: str | None = None


def fit(recipe: VerifyRecipe, study: Study) -> FittedVerifier:
    reference = reference_of(study.data)
    if recipe.uses_reference and len(reference) < 2:
        raise InputError(
            f"{study.data}: one text is no reference. Give texts by several authors.",
            file=str(study.data),
        )
    return recipe.fit(reference)


def evaluate(recipe: VerifyRecipe | FittedVerifier, study: Study) -> Outcome:
    plan = design(study, learning=isinstance(recipe, VerifyRecipe))
    needs_reference = isinstance(recipe, VerifyRecipe) and recipe.verifier.needs_reference
    if needs_reference and not all(fold.reference for fold in plan.folds):
        raise InputError(
            f"{study.data}: none of its texts is left as a reference once those that are tested "
            "are taken out. Add texts by other authors.",
            file=str(study.data),
        )
    if len(plan.folds) > 1:
        done = list(study.workers.map(_solve, recipe, plan.folds))
    else:  # There are no folds to share out, so the trials are.
        done = [_solve(recipe, fold, study.workers) for fold in plan.folds]
    found = [answer for answers, _ in done for answer in answers]
    problems = [problem for fold in plan.folds for problem in fold.problems]
    refusals = [answer.refusal for answer in found if answer.refusal]
    scores = np.array([answer.score for answer in found])
    if np.isnan(scores).all():
        raise InputError(f"none of the {len(found)} trials could be scored: {refusals[0]}")
    warnings = list(plan.warnings)
    if refusals:
        warnings.append(
            f"{len(refusals)} of {len(found)} trials got no answer, and count as undecided. For "
            f"one: {Counter(refusals).most_common(1)[0][0]}"
        )
    if isinstance(recipe, FittedVerifier):
        authors, ids = set(filter(None, recipe.reference.authors)), set(recipe.reference.ids)
        tested = (document for problem in problems for document in problem.documents)
        if seen := [d.author or d.id for d in tested if d.author in authors or d.id in ids]:
            warnings.append(
                f"Some of what was tested, such as {seen[0]}, is in the fitted recipe's reference, "
                "so these figures do not show how it does on other authors."
            )
    ratios = np.array([answer.log10_lr for answer in found])
    answers = Answers(
        [problem.id for problem in problems],
        np.array([problem.same for problem in problems], bool),
        scores,
        ratios if any(answer.calibrated for answer in found) else None,
    )
    inputs = {
        **done[0][1].inputs,
        "trials": corpus_hash({d for problem in problems for d in problem.documents}),
        "reference": corpus_hash({d for fold in plan.folds for d in fold.reference}),
    }
    candidates = [candidate for fold in plan.folds for candidate in fold.candidates]
    return answers.outcome(
        candidates, plan.method, attrs.evolve(done[0][1], inputs=inputs), warnings
    )


def _solve(
    recipe: VerifyRecipe | FittedVerifier, fold: Fold, workers: Workers | None = None
) -> tuple[list[_Answer], Provenance]:
    known = [document for problem in fold.problems for document in problem.known]
    fitted = fitted_on(recipe, fold.reference, known)
    answers = list(map(_answer, fitted.solve(fold.problems, workers or Workers(jobs=1))))
    language = fitted.language or choose_language(fitted.recipe, known)
    return answers, Provenance.of(fitted.recipe, language)


def _answer(result: Verification | InputError) -> _Answer:
    if isinstance(result, InputError):
        return _Answer(refusal=str(result))
    ratio = math.nan if result.log10_lr is None else result.log10_lr
    return _Answer(result.score, ratio, result.verdict is not None, result.reason)
