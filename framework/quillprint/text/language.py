"""Choosing the language and the tokenizer for a job."""

from collections.abc import Sequence

import attrs

from quillprint.components import components_in
from quillprint.discovery import catalogue
from quillprint.documents import Document
from quillprint.errors import PluginError, RecipeError
from quillprint.recipes.recipe import Recipe
from quillprint.recipes.tables import name_of
from quillprint.storage import stored
from quillprint.text.tokenizer import Tokenizer


@stored("language")
@attrs.frozen
class Language:
    """An ISO 639-1 code, or None where it is unknown, and the tokenizer that serves it."""

    code: str | None
    tokenizer: Tokenizer


def choose_language(recipe: Recipe, documents: Sequence[Document]) -> Language:
    """Take the recipe's language and tokenizer, and refuse a recipe that asks too much of them."""
    tokenizer = recipe.tokenizer or _tokenizer_for(recipe.language)
    for component in components_in(recipe):
        if missing := component.needs - tokenizer.offers:
            raise RecipeError(
                f'"{name_of(component)}" needs {", ".join(sorted(missing))}, which the tokenizer '
                f'"{name_of(tokenizer)}" does not have. Choose other features or another language.'
            )
    return Language(recipe.language or tokenizer.language, tokenizer)


def _tokenizer_for(code: str | None) -> Tokenizer:
    for entry in catalogue().of_kind(Tokenizer.kind) if code else ():
        try:
            tokenizer = entry.load()()
        except PluginError:
            continue
        if isinstance(tokenizer, Tokenizer) and tokenizer.language == code:
            return tokenizer
    generic = catalogue().find(Tokenizer.kind, "generic").load()()
    assert isinstance(generic, Tokenizer)
    return generic
