"""Opening a folder whose components or stored classes have changed since it was fitted.

A fitted verifier or attributor holds its texts, so its recipe can be fitted on them again. No old
method has to be kept for old folders: raise its revision instead. The folder is left as it is.
"""

from collections.abc import Mapping
from typing import Any

import attrs
from numpy.typing import NDArray

from quillprint.errors import RecipeError
from quillprint.recipes.building import default_of
from quillprint.recipes.fitted.state import thaw
from quillprint.recipes.tables import keys_of


@attrs.frozen(eq=False)
class OutdatedState:
    """The stored state of such a folder. A recipe's `refit` takes from it the parts it needs."""

    nodes: list[dict[str, Any]]
    arrays: Mapping[str, NDArray[Any]]
    recipe: Any
    # Why the folder cannot be used as it is.
    error: RecipeError
    # Whether a component's revision has changed, and not just the shape of a stored class.
    has_changed_components: bool

    def field(self, name: str) -> Any:
        """Return a field of the fitted recipe, which must not depend on what has changed."""
        return self._thawed(self.nodes[-1]["fields"][name])

    def unchanged(self, name: str) -> Any:
        """Return what a method learnt, for a folder that cannot be fitted again."""
        if self.has_changed_components:
            raise self.error
        return self.field(name)

    def first(self, tag: str, *names: str) -> list[Any]:
        """Return these fields of the first stored object with this tag, or an empty list."""
        fields = next((node["fields"] for node in self.nodes if node.get("tag") == tag), None)
        return [self._thawed(fields[name]) for name in names] if fields else []

    def _thawed(self, written: Any) -> Any:
        is_node = isinstance(written, list)
        return thaw(self.nodes, self.arrays, self.recipe, written[0]) if is_node else written


def with_former_tokenizer(
    recipe: Any, nodes: list[dict[str, Any]], arrays: Mapping[str, NDArray[Any]]
) -> Any:
    """Name the folder's tokenizer in its recipe, if the recipe alone would now get another."""
    place = next((n for n, node in enumerate(nodes) if node.get("tag") == "language"), None)
    if place is None or recipe.tokenizer:
        return recipe
    used = thaw(nodes, arrays, recipe, place).tokenizer
    fields = keys_of(type(used))
    is_former = any(getattr(used, key) != default_of(fields[key]) for key in used.former_options)
    return attrs.evolve(recipe, tokenizer=used) if is_former else recipe
