"""Seeing how texts are cut, in one call."""

from collections.abc import Mapping
from typing import Any

from quillprint.reading.texts import Texts, as_documents
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.recipes.recipe import Fitted
from quillprint.tokenization.recipe import Tokenization, TokensRecipe
from quillprint.workers import Workers


def tokenize(
    texts: Texts,
    *,
    recipe: RecipeLike = "tokens",
    overrides: Mapping[str, Any] | None = None,
    workers: Workers | None = None,
) -> list[Tokenization]:
    """Return each text's language, words, sentences and paragraphs.

    With a recipe of another task, the texts are cut by that recipe's language and tokenizer.
    """
    with (workers or Workers(1)).running():
        return list(tokens_recipe(recipe, overrides).cut(as_documents(texts, "text"), workers))


def tokens_recipe(recipe: RecipeLike, overrides: Mapping[str, Any] | None) -> TokensRecipe:
    """Take the language and the tokenizer from a recipe of any task."""
    loaded = resolve(recipe, None, overrides)
    if isinstance(loaded, Fitted):
        if language := getattr(loaded, "language", None):
            return TokensRecipe(language=language.code, tokenizer=language.tokenizer)
        loaded = loaded.recipe
    if isinstance(loaded, TokensRecipe):
        return loaded
    return TokensRecipe(language=loaded.language, tokenizer=loaded.tokenizer)
