"""The JSON Schemas of a recipe file, and of the options of one recipe.

They tell keys, types and bounds. Only loading a recipe tells whether its options work together.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from types import NoneType
from typing import Any, get_origin

import attrs

from quillprint.components import Component, hints_of
from quillprint.discovery import RECIPE, catalogue
from quillprint.errors import PluginError
from quillprint.recipes.building import FORMAT, default_of
from quillprint.recipes.descriptions import describe_recipe
from quillprint.recipes.edits import ADD, REMOVE
from quillprint.recipes.loading import RecipeLike, resolve
from quillprint.recipes.recipe import Fitted
from quillprint.recipes.tables import as_written, keys_of
from quillprint.schemas.writer import Schema, Writer, any_of, described
from quillprint.tasks import TASKS, load

# The keyword that marks an option whose string names a file or a folder on this machine.
PATH = "x-local-path"
_BOUNDS = {
    "at least": "minimum",
    "above": "exclusiveMinimum",
    "at most": "maximum",
    "below": "exclusiveMaximum",
}


def recipe_schema() -> Schema:
    """Return the schema of a recipe of any task, with every component that is installed."""
    writer = _RecipeWriter()
    entries = catalogue().of_kind(RECIPE)
    named = {catalogue().short_name(entry): describe_recipe(entry).task for entry in entries}
    tasks = [writer.defined(task, partial(writer.recipe, task, named)) for task in TASKS]
    choice = _chosen_by("task", zip(([task] for task in TASKS), tasks, strict=True))
    return writer.document({"title": "A quillprint recipe", "type": "object", **choice})


def options_schema(recipe: RecipeLike) -> Schema:
    """Return the JSON Schema of a form for one recipe, whose values can be passed as `overrides`.

    It has a property for each dotted key, with the recipe's own value as the default. A component
    is a choice among names, and its options follow it. Those of a fitted recipe are read-only.
    """
    loaded = resolve(recipe, None)
    own = loaded.recipe if isinstance(loaded, Fitted) else loaded
    writer = _FormWriter()
    body = {"title": own.name, **described(own.description), "type": "object"}
    fixed = {"readOnly": True} if isinstance(loaded, Fitted) else {}
    return writer.document(body | fixed | {"properties": dict(writer.options(own))})


class _RecipeWriter(Writer):
    """Follows `recipes.building.Builder`, which reads the values."""

    def of(self, hint: Any) -> Schema:
        if hint is NoneType:  # TOML has no null.
            return {"const": "none"}
        schema = super().of(hint)
        return self.list_or_edit(schema) if get_origin(hint) is tuple else schema

    def list_or_edit(self, whole: Schema) -> Schema:
        item, place = whole.get("items", {}), self.of(int)
        one_or_more = {ADD: item, REMOVE: place}
        edit = {
            "description": "Changes to the list: an item by its place from 0, `add` or `remove`.",
            "type": "object",
            "properties": {
                key: any_of([one, {"type": "array", "items": one}])
                for key, one in one_or_more.items()
            },
            "patternProperties": {"^[0-9]+$": item},
            "additionalProperties": False,
            "minProperties": 1,
        }
        return any_of([whole, edit])

    def of_class(self, cls: type) -> Schema:
        if not issubclass(cls, Component):
            return self.defined(f"{cls.__module__}.{cls.__name__}", partial(self.table, cls))
        return self.defined(cls.__name__, partial(self._components, cls))

    def table(self, cls: type) -> Schema:
        # No key is required, as the recipe that is extended or a default may give it.
        keys = keys_of(cls).items()
        properties = {key: self.option(cls, field, default_of(field)) for key, field in keys}
        body = {"type": "object", "properties": properties, "additionalProperties": False}
        return described(cls.__doc__) | body

    def option(self, cls: type, field: "attrs.Attribute[Any]", default: Any) -> Schema:
        bounds = {_BOUNDS[words]: n for words, n in field.metadata.get("bounds", {}).items()}
        return {
            **described(field.metadata.get("help")),
            **_bounded(self.of(hints_of(cls)[field.name]), bounds),
            **({} if default is attrs.NOTHING else {"default": as_written(default)}),
            **({PATH: True} if field.metadata.get("path") else {}),
        }

    def recipe(self, task: str, named: dict[str, str | None]) -> Schema:
        """Return the schema of one task's recipes. `named` gives each installed recipe's task."""
        cls = load(TASKS[task].recipe)
        table, fields = self.table(cls), keys_of(cls)
        extends = {
            "description": "The name or the path of a recipe whose keys this one changes.",
            "type": "string",
            "examples": [name for name, own in named.items() if own == task],
            "not": {"enum": [name for name, own in named.items() if own != task]},
            PATH: True,
        }
        properties = {
            "format": {"description": "The version of this format.", "const": FORMAT},
            "task": {"description": TASKS[task].summary, "const": task},
            "extends": extends,
            **table["properties"],
        }
        if "guards" in fields:  # A list is short for `guards.run`.
            run = self.of(hints_of(hints_of(cls)["guards"])["run"])
            properties["guards"] = any_of([properties["guards"], run["anyOf"][0]])
        needed = [key for key, field in fields.items() if field.default is attrs.NOTHING]
        either = [{"required": ["task", *needed]}, {"required": ["extends"]}]
        return table | {"title": task, "properties": properties, "anyOf": either}

    def _components(self, parent: type[Component]) -> Schema:
        """Allow the name of any component that can serve, or a table with its options."""
        found = list(_installed(parent))
        names = [name for own, _ in found for name in own]
        tables = [
            self.defined(f"{cls.kind}.{own[0]}", partial(self._component, own, cls))
            for own, cls in found
        ]
        by_name = {"type": "string", "enum": names}
        return _chosen_by("use", zip((own for own, _ in found), tables, strict=True), by_name)

    def _component(self, names: list[str], cls: type) -> Schema:
        table = self.table(cls)
        use = described(cls.__doc__) | {"enum": names}
        return table | {"title": names[0], "properties": {"use": use, **table["properties"]}}


class _FormWriter(_RecipeWriter):
    """Writes a flat schema, in which a component is a name and a list is given whole."""

    def list_or_edit(self, whole: Schema) -> Schema:
        return whole

    def of_class(self, cls: type) -> Schema:
        if not issubclass(cls, Component):
            return super().of_class(cls)
        return {"type": "string", "enum": [names[0] for names, _ in _installed(cls)]}

    def options(self, owner: object, prefix: str = "") -> Iterator[tuple[str, Schema]]:
        for key, field in keys_of(type(owner)).items():
            # The recipe's seed reaches every component.
            if not (prefix and key == "seed"):
                value = getattr(owner, key)
                yield from self._within(value, prefix + key, self.option(type(owner), field, value))

    def _within(self, value: object, key: str, schema: Schema) -> Iterator[tuple[str, Schema]]:
        if isinstance(value, tuple) and any(attrs.has(type(item)) for item in value):
            each = next(one for one in schema.get("anyOf", [schema]) if "items" in one)["items"]
            for place, item in enumerate(value):
                yield from self._within(item, f"{key}.{place}", each)
        elif attrs.has(type(value)):
            if isinstance(value, Component):
                yield key, schema | {"default": as_written(value)["use"]}
            yield from self.options(value, f"{key}.")
        else:
            yield key, schema


def _installed(parent: type[Component]) -> Iterator[tuple[list[str], type[Component]]]:
    """Yield the names and the class of each component that loads and is a `parent`."""
    for entry in catalogue().of_kind(parent.kind):
        with suppress(PluginError):
            if issubclass(cls := entry.load(), parent):
                yield list(dict.fromkeys([catalogue().short_name(entry), entry.full_name])), cls


def _chosen_by(key: str, tables: Iterable[tuple[list[str], Schema]], *others: Schema) -> Schema:
    """Allow the table that the value of `key` picks, any of them without it, or one of `others`.

    Editors complete from `anyOf`, but could then say only that no choice fits. The conditions let
    them point to the key that is wrong.
    """

    def picks(names: list[str]) -> Schema:
        return {"type": "object", "required": [key], "properties": {key: {"enum": names}}}

    choices = list(tables)
    any_name = picks([name for names, _ in choices for name in names])
    conditions = [{"if": picks(names), "then": table} for names, table in choices]
    either = {"anyOf": [any_name, *others, *(table for _, table in choices)]}
    return either | ({"allOf": conditions} if conditions else {})


def _bounded(schema: Schema, bounds: Schema) -> Schema:
    """Put an option's bounds on the number that it is, or on each number in it."""
    if bounds and "anyOf" in schema:
        return {"anyOf": [_bounded(choice, bounds) for choice in schema["anyOf"]]}
    if bounds and "items" in schema:
        return schema | {"items": _bounded(schema["items"], bounds)}
    return schema | bounds if schema.get("type") in ("integer", "number") else schema
