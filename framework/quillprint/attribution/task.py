"""Attribution in one call."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from quillprint.attribution.candidates import as_candidates
from quillprint.attribution.recipe import AttributeRecipe, FittedAttributor
from quillprint.attribution.result import Attribution
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.texts import Texts, as_document, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.recipes.recipe import Fitted
from quillprint.workers import Workers

if TYPE_CHECKING:
    from quillprint.verification.recipe import FittedVerifier


def attribute(
    questioned: Texts,
    candidates: Texts = (),
    reference: Texts = (),
    *,
    recipe: RecipeLike = "attribute",
    overrides: Mapping[str, Any] | None = None,
    verifier: RecipeLike | None = None,
    window: int | None = None,
    step: int | None = None,
    closed: bool = False,
    workers: Workers | None = None,
) -> Attribution:
    """Which of the candidates wrote the questioned text?

    The answer may be none of them, unless `closed` says that the author is known to be one.
    With a `reference` of other authors' texts the winner is verified, by the recipe `verifier`
    or the default, and nobody is named where the verdict is `different`. With `window`, each
    stretch of that many words is attributed too. To ask many times, fit the recipe once instead.
    """
    with (workers or Workers(1)).running(steps=3) as done:
        document = as_document(questioned, "questioned")
        loaded = resolve(recipe, "attribute", overrides)
        works, others = as_candidates(candidates), as_documents(reference, "reference")
        done()
        fitted = fitted_on(loaded, works)
        checker = verifier_for(fitted, verifier, others)
        done()
        result = fitted.attribute(
            document, verifier=checker, window=window, step=step, closed=closed
        )
        done()
    return result


def fitted_on(
    recipe: AttributeRecipe | FittedAttributor, candidates: Sequence[Document]
) -> FittedAttributor:
    if isinstance(recipe, AttributeRecipe):
        return recipe.fit(candidates)
    if candidates:
        raise InputError(
            f"{recipe.recipe.name}: is fitted on candidates already; give no others.",
            key="candidates",
        )
    return recipe


def verifier_for(
    fitted: FittedAttributor, recipe: RecipeLike | None, reference: Sequence[Document]
) -> "FittedVerifier | None":
    """Fit the verifier that checks winners, in the attribution's language and with its seed."""
    if recipe is None and not reference:
        return None
    from quillprint.verification.task import fitted_on as fitted_on_reference

    loaded = resolve(recipe or "verify", "verify")
    if not isinstance(loaded, Fitted):
        language = {"language": fitted.recipe.language} if fitted.recipe.language else {}
        loaded = resolve(loaded, "verify", {"seed": fitted.recipe.seed} | language)
    verifier = fitted_on_reference(loaded, reference, fitted.corpus.documents)
    if getattr(verifier.recipe, "calibrator", None) is None:
        raise InputError(
            f"{verifier.recipe.name}: has no calibrator, so it gives no verdict on a winner.",
            key="verifier",
        )
    return verifier
