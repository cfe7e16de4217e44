"""Converting components back to the tables that a recipe file would hold."""

from typing import Any

import attrs

from quillprint.components import Component
from quillprint.discovery import BUNDLED, catalogue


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


def options_of(owner: object, seed: int) -> dict[str, Any]:
    """Return the options as a table, without unset ones and seeds taken from the recipe."""
    table = {}
    for key, field in keys_of(type(owner)).items():
        value = getattr(owner, key)
        inherited = key == "seed" and value == seed and isinstance(owner, Component)
        if not inherited and not (value is None and field.default is None):
            table[key] = as_written(value, seed)
    return table


def as_written(value: object, seed: int) -> Any:
    if isinstance(value, Component):
        return {"use": lasting_name_of(value), **options_of(value, seed)}
    if attrs.has(type(value)):
        return options_of(value, seed)
    if isinstance(value, tuple | list):
        return [as_written(item, seed) for item in value]
    # TOML has no null.
    return "none" if value is None else value
