"""What is installed, described from the components' own fields and docstrings."""

import inspect
import re
from pathlib import Path
from typing import Any

import attrs

from quillprint.components import Component, hints_of
from quillprint.discovery import Entry
from quillprint.errors import QuillprintError
from quillprint.recipes.building import default_of, expected
from quillprint.recipes.loading import table_of
from quillprint.recipes.tables import as_written, keys_of

# A line break within a paragraph of a docstring.
_SOFT_BREAK = re.compile(r"(?<=\S)\n(?=[^\s-])")


@attrs.frozen
class OptionDescription:
    name: str
    type: str
    # As a recipe would write it; None where the option must be given.
    default: Any
    help: str


@attrs.frozen
class ComponentDescription:
    name: str
    kind: str
    plugin: str
    help: str = ""
    options: tuple[OptionDescription, ...] = ()
    error: str | None = None

    @property
    def summary(self) -> str:
        return self.error or self.help.partition("\n\n")[0]


@attrs.frozen
class RecipeDescription:
    name: str
    task: str | None
    plugin: str
    description: str = ""
    error: str | None = None


def describe_component(entry: Entry) -> ComponentDescription:
    try:
        cls = entry.load()
        options = describe_options(cls)
    except Exception as error:  # Whatever one plugin's defaults raise, the others are listed.
        return ComponentDescription(entry.name, entry.kind, entry.plugin, error=str(error))
    help = _SOFT_BREAK.sub(" ", inspect.cleandoc(cls.__doc__ or ""))
    return ComponentDescription(entry.name, entry.kind, entry.plugin, help, options)


def describe_options(cls: type, prefix: str = "") -> tuple[OptionDescription, ...]:
    """Describe the keys of a component or a recipe, and of each plain table within it."""
    options: list[OptionDescription] = []
    for key, field in keys_of(cls).items():
        hint, default = hints_of(cls)[key], default_of(field)
        if attrs.has(type(default)) and not isinstance(default, Component):
            options += describe_options(type(default), f"{prefix}{key}.")
            continue
        bounds = (f"{words} {bound}" for words, bound in field.metadata.get("bounds", {}).items())
        written = None if default is attrs.NOTHING else as_written(default)
        wanted, help = ", ".join([expected(hint), *bounds]), field.metadata.get("help", "")
        options.append(OptionDescription(prefix + key, wanted, written, help))
    return tuple(options)


def describe_recipe(entry: Entry) -> RecipeDescription:
    try:
        table = table_of(Path(entry.target))
    except QuillprintError as error:
        return RecipeDescription(entry.name, None, entry.plugin, error=str(error))
    task, description = str(table.get("task")), str(table.get("description", ""))
    return RecipeDescription(entry.name, task, entry.plugin, description)
