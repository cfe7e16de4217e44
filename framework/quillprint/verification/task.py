"""Verification in one call."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.one_author import Author
from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.verification.problems import Problem, known_texts, problem_of
from quillprint.verification.recipe import FittedVerifier, VerifyRecipe
from quillprint.verification.result import Verification
from quillprint.workers import Workers


def verify(
    questioned: Texts,
    known: Texts,
    reference: Texts = (),
    *,
    join: bool = False,
    author: Author = None,
    recipe: RecipeLike = "verify",
    overrides: Mapping[str, Any] | None = None,
    workers: Workers | None = None,
) -> Verification:
    """Did the author of the known texts write the questioned one?

    `reference` holds texts by other authors. With `join`, several questioned texts count as one.
    Where the known texts are a chat, a mailbox or a table of several authors, `author` picks one.
    To ask many times, fit the recipe once instead.
    """
    with (workers or Workers(1)).running(steps=3) as step:
        problem = problem_of(questioned, known, join=join, author=author)
        loaded = resolve(recipe, "verify", overrides)
        others = as_documents(reference, "reference")
        step()
        fitted = fitted_on(loaded, others)
        step()
        result = fitted.verify(problem.questioned, problem.known, author=author)
        step()
    return result


def fitted_on(
    recipe: VerifyRecipe | FittedVerifier,
    reference: Sequence[Document],
    known: Sequence[Document] = (),
) -> FittedVerifier:
    if isinstance(recipe, VerifyRecipe):
        return recipe.fit(reference, sample=known)
    if reference:
        raise InputError(
            f"{recipe.recipe.name}: is fitted on a reference already; give no other.",
            key="reference",
        )
    return recipe


def solve_among_themselves(
    recipe: VerifyRecipe, problems: Sequence[Problem], workers: Workers
) -> Iterator[Verification | InputError]:
    """Solve problems with the other problems' known texts as their reference."""
    reference = known_texts(problems)
    if recipe.calibrator:
        # A candidate is named by a text, so that no answer depends on the folders' names.
        names = _candidates(problems)
        reference = [attrs.evolve(text, author=names[text.sha256][:12]) for text in reference]
        problems = [attrs.evolve(p, candidate=names[p.known[0].sha256][:12]) for p in problems]
    yield from recipe.fit(reference).solve(problems, workers)


def _candidates(problems: Sequence[Problem]) -> dict[str, str]:
    """Map each known text's hash to the least hash among the texts by the same candidate."""
    hands: dict[str, set[str]] = {}
    for problem in problems:
        hand = set().union(*(hands.get(text.sha256, {text.sha256}) for text in problem.known))
        hands.update(dict.fromkeys(hand, hand))
    return {text: min(hand) for text, hand in hands.items()}
