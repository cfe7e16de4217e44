"""Converting components back to the tables that a recipe file would hold."""

from collections.abc import Mapping
from typing import Any

import attrs

from quillprint.components import DEFAULT_SEED, Component
from quillprint.discovery import BUNDLED, catalogue

_DEFAULTS = {"seed": DEFAULT_SEED}


def keys_of(cls: type) -> "dict[str, attrs.Attribute[Any]]":
    """Return the fields of a class that a recipe may set."""
    return {f.name: f for f in attrs.fields(cls) if f.init and f.metadata.get("key", True)}


def name_of(component: Component) -> str:
    entry = catalogue().entry_of(component)
    return catalogue().short_name(entry) if entry else type(component).__name__


def lasting_name_of(component: Component) -> str:
    """Return a name for a component that no plugin installed later can make ambiguous."""
    entry = catalogue().entry_of(component)
    return entry.full_name if entry and entry.plugin != BUNDLED else name_of(component)


def options_of(owner: object, shared: Mapping[str, Any] = _DEFAULTS) -> dict[str, Any]:
    """Return the options as a table, without those that are unset or taken from the recipe.

    `shared` holds the recipe's values for such keys. There, None stands for a field's default.
    """
    table = {}
    for key, field in keys_of(type(owner)).items():
        value = getattr(owner, key)
        inherited = key in shared and value == (
            field.default if shared[key] is None else shared[key]
        )
        # Left out, an option would take the recipe's value, or in a fitted folder its former one.
        otherwise = field.default, shared.get(key), getattr(owner, "former_options", {}).get(key)
        if not inherited and not all(one is None for one in (value, *otherwise)):
            table[key] = as_written(value, shared)
    return table


def as_written(value: object, shared: Mapping[str, Any] = _DEFAULTS) -> Any:
    """Return a value as a recipe file would hold it."""
    if isinstance(value, Component):
        return {"use": lasting_name_of(value), **options_of(value, shared)}
    if attrs.has(type(value)):
        return options_of(value, shared)
    if isinstance(value, tuple | list):
        return [as_written(item, shared) for item in value]
    # TOML has no null.
    return "none" if value is None else value
