"""JSON Schemas of result lines and of recipes, made from the classes' fields."""

from quillprint.errors import InputError, suggest
from quillprint.schemas.lines import line_schema
from quillprint.schemas.recipes import options_schema as options_schema
from quillprint.schemas.recipes import recipe_schema
from quillprint.schemas.writer import Schema
from quillprint.tasks import LINES, load


def schema(name: str) -> Schema:
    """Return the JSON Schema of a task's result lines, or for "recipe" that of a recipe file.

    The schema of a recipe covers every component that is installed.
    """
    if name == "recipe":
        return recipe_schema()
    if name not in LINES:
        hint = suggest(name, [*LINES, "recipe"])
        raise InputError(f'no schema is named "{name}".{hint}', code="unknown-name", key="name")
    return line_schema(load(LINES[name]))
