"""Choosing the language and the tokenizer for a job."""

from collections.abc import Sequence

import attrs

from quillprint.discovery import catalogue
from quillprint.documents import Document
from quillprint.errors import RecipeError
from quillprint.recipes.recipe import Recipe
from quillprint.recipes.tables import name_of
from quillprint.storage import stored
from quillprint.text.detection import (
    detect_language,
    installed_languages,
    language_warnings,
    main_language,
)
from quillprint.text.tokenizer import Tokenizer


@stored("language")
@attrs.frozen
class Language:
    """An ISO 639-1 code, or None where it is unknown, and the tokenizer that serves it."""

    code: str | None
    tokenizer: Tokenizer

    def foreign_texts(self, documents: Sequence[Document]) -> dict[Document, str]:
        """Return a warning for each document that a fit in this language does not suit."""
        if self.code is None:
            return language_warnings(documents)
        return {
            document: f'{document.id}: it is in {guess}, but this was fitted on "{self.code}". '
            "Fit it on texts like this one before you rely on the result."
            for document in documents
            if (guess := detect_language(document)).rules_out(self.code)
        }


def choose_language(recipe: Recipe, documents: Sequence[Document]) -> Language:
    """Choose the recipe's language or the texts', and check the components' needs."""
    if recipe.tokenizer:
        tokenizer = recipe.tokenizer.for_texts(recipe.language, documents)
        code = recipe.language or tokenizer.language
    else:
        code = recipe.language or main_language(documents)
        tokenizer = installed_languages().get(code or "") or _generic()
    if tokenizer.annotated is None and documents and all(d.annotation for d in documents):
        tokenizer = attrs.evolve(tokenizer, annotated=True)
    for component in recipe.components_with_needs:
        if missing := sorted(component.needs - tokenizer.offers):
            found = "" if code else " The texts are in no installed language; see `language=`."
            raise RecipeError(
                f'"{name_of(component)}" needs {", ".join(missing)}, which the tokenizer '
                f'"{name_of(tokenizer)}" does not have.{found} {tokenizer.advice(missing[-1])}'
                + getattr(component, "advice", "")
            )
    return Language(code, tokenizer)


def _generic() -> Tokenizer:
    generic = catalogue().find(Tokenizer.kind, "generic").load()()
    assert isinstance(generic, Tokenizer)
    return generic
