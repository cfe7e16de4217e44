"""What the recipes of all tasks have in common, and a recipe that has been fitted."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

import attrs

from quillprint.components import DEFAULT_SEED, Component, components_in, option
from quillprint.errors import RecipeError
from quillprint.features.similarity import Similarity
from quillprint.recipes.building import FORMAT
from quillprint.recipes.tables import as_written, options_of
from quillprint.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from quillprint.recipes.fitted.migration import OutdatedState


def _is_a_code(_: object, __: object, code: str | None) -> None:
    if code is not None and not re.fullmatch("[a-z]{2}", code):
        raise RecipeError(f'language: must be an ISO 639-1 code such as "en", not "{code}".')


@attrs.frozen(kw_only=True)
class Recipe:
    """The base class of each task's recipe. Its fields are the keys of the TOML file."""

    task: ClassVar[str]

    # The name or the path that it was loaded by. It is not a key of the file.
    name: str = attrs.field(default="recipe", eq=False, metadata={"key": False})
    # The SHA-256 of each file that an option names, as it was when the recipe was loaded.
    files: Mapping[str, str] = attrs.field(factory=dict, eq=False, metadata={"key": False})
    description: str = option("", "One line on what the recipe does.")
    language: str | None = attrs.field(
        default=None,
        validator=_is_a_code,
        metadata={"help": "An ISO 639-1 code. By default it is detected from the text."},
    )
    tokenizer: Tokenizer | None = option(None, "By default, the tokenizer of the language.")
    seed: int = option(DEFAULT_SEED, "The seed of every random choice.", at_least=0, below=2**32)
    similarity: Similarity | None = option(
        None, "The measure for every component that compares vectors and names none of its own."
    )

    @cached_property
    def components_with_needs(self) -> list[Component]:
        """The components that need an annotation or a word list from the language."""
        return [component for component in components_in(self) if component.needs]

    def to_dict(self) -> dict[str, Any]:
        """Return the resolved recipe: every key with its value, as a file could give them."""
        return self._table({"similarity": self.similarity} if self.similarity else {})

    def to_editable_dict(self) -> dict[str, Any]:
        """Return `to_dict` without default measures, so that a new `similarity` replaces them."""
        return self._table({"similarity": self.similarity})

    def _table(self, shared: dict[str, Any]) -> dict[str, Any]:
        seed = {"seed": self.seed}
        shared = seed | shared
        own = {key: as_written(value, seed) for key, value in shared.items() if value is not None}
        return {"format": FORMAT, "task": self.task, **options_of(self, shared), **own}

    def fit(self, data: Any) -> "Fitted":
        """Learn from documents once, to answer many times."""
        raise RecipeError(f'a recipe for the task "{self.task}" has nothing to fit.')

    def save(self, folder: str | Path) -> None:
        """Refuse, since only a fitted recipe is kept in a folder."""
        self.refuse_unfitted()

    def refuse_unfitted(self) -> NoReturn:
        """Raise the error for a call that only the fitted recipe can answer."""
        raise RecipeError("must be fitted first. Call `fit`.", code="not-fitted").within(self.name)

    def refit(self, old: "OutdatedState") -> "Fitted":
        """Fit again on the texts in an outdated folder, if this task's folders hold them."""
        raise old.error


class Fitted:
    """The base class of each task's fitted recipe: a `@stored` class with the field `recipe`."""

    recipe: Recipe

    def to_dict(self) -> dict[str, Any]:
        """Return the resolved recipe that was fitted."""
        return self.recipe.to_dict()

    def fit(self, *data: object, **options: object) -> NoReturn:
        """Refuse, since it is fitted already."""
        raise RecipeError("is fitted already. Name the recipe itself.").within(self.recipe.name)

    def save(self, folder: str | Path) -> None:
        """Write a folder that `load_recipe` takes. It is written whole or not at all."""
        from quillprint.recipes.fitted.folder import write_folder

        write_folder(self, self.recipe, Path(folder))
