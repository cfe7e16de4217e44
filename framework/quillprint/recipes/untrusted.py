"""Loading a recipe that a stranger has chosen, without letting it name a file on this machine."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

import attrs

from quillprint.components import hints_of
from quillprint.discovery import RECIPE, catalogue
from quillprint.errors import RecipeError
from quillprint.recipes.assembly import build_recipe, spelt_out
from quillprint.recipes.edits import merge
from quillprint.recipes.loading import checked_table, table_of, with_files
from quillprint.recipes.recipe import Recipe
from quillprint.recipes.tables import keys_of


def load_untrusted_recipe(
    source: str | Mapping[str, Any], overrides: Mapping[str, Any] | None = None
) -> Recipe:
    """Load an installed recipe by its name, or a dictionary, as a request to a server gives it.

    Unlike `load_recipe`, it opens no file that the request names: a path as the source or under
    `extends` is an unknown name, and an option that names a path has the code "local-path".
    A path that is an option's default, or that the installed recipe itself gives, is allowed.
    """
    if isinstance(source, Mapping):
        table, name = checked_table(source), "recipe"
        parent = table.pop("extends", None)
    else:
        table, name, parent = {}, str(source), str(source)
    allowed, inherited = set(), {}
    if parent is not None:
        inherited = table_of(Path(catalogue().find(RECIPE, str(parent)).target))
        allowed = {(cls, path) for _, cls, path in paths_in(build_recipe(inherited, name))}
    recipe = build_recipe(merge(inherited, spelt_out(table)), name, overrides)
    for key, cls, path in paths_in(recipe):
        if (cls, path) not in allowed:
            message = f"{key}: a file or a folder cannot be named here."
            raise RecipeError(message, code="local-path", key=key).within(name)
    return with_files(recipe)


def paths_in(value: object, prefix: str = "") -> Iterator[tuple[str, type, str]]:
    """Yield the dotted key, the class and the value of each path that is not its default."""
    if isinstance(value, tuple):
        for place, item in enumerate(value):
            yield from paths_in(item, f"{prefix}{place}.")
    elif attrs.has(cls := type(value)):
        for key, field in keys_of(cls).items():
            given, hint = getattr(value, key), hints_of(cls)[key]
            if field.metadata.get("path") and given != field.default:
                # Where a string is a path, a list is the file's lines. Else it is a list of paths.
                takes_one = get_origin(hint) is not tuple and str in get_args(hint)
                paths = given if isinstance(given, tuple) and not takes_one else [given]
                yield from ((prefix + key, cls, path) for path in paths if isinstance(path, str))
            yield from paths_in(given, f"{prefix}{key}.")
