"""Verification in one call."""

from collections.abc import Mapping, Sequence
from typing import Any

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.texts import Texts, as_document, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.verification.recipe import FittedVerifier, VerifyRecipe
from quillprint.verification.result import Verification


def verify(
    questioned: Texts,
    known: Texts,
    reference: Texts = (),
    *,
    recipe: RecipeLike = "verify",
    overrides: Mapping[str, Any] | None = None,
) -> Verification:
    """Did the author of the known texts write the questioned one?

    `reference` holds texts by other authors. To ask many times, fit the recipe once instead.
    """
    document, own = as_document(questioned, "questioned"), as_documents(known, "known")
    loaded = resolve(recipe, "verify", overrides)
    return fitted_on(loaded, as_documents(reference, "reference"), own).verify(document, own)


def fitted_on(
    recipe: VerifyRecipe | FittedVerifier, reference: Sequence[Document], known: Sequence[Document]
) -> FittedVerifier:
    if isinstance(recipe, VerifyRecipe):
        return recipe.fit(reference, sample=known)
    if reference:
        raise InputError(f"{recipe.recipe.name}: is fitted on a reference already; give no other.")
    return recipe
