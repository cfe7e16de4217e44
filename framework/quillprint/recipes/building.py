"""Building components from a recipe's tables, with every error found in one pass."""

import json
import math
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from quillprint.components import DEFAULT_SEED, Component, hints_of
from quillprint.discovery import catalogue
from quillprint.errors import Code, QuillprintError, RecipeError, a_or_an, suggest
from quillprint.features.similarity import Similarity
from quillprint.recipes.edits import ADD, EARLIER, REMOVE, as_list, as_options, is_edit
from quillprint.recipes.tables import keys_of

# The version of the format of recipe files.
FORMAT = 1
# Real recipes nest five or six deep.
MOST_DEPTH = 40

_PLAIN = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}
_FAILED: Any = object()


@attrs.define
class Builder:
    """Builds values by their type annotations, and gathers what is wrong in `problems`."""

    seed: int = DEFAULT_SEED
    # The measure at the top of the recipe, for every option `similarity` that is not written.
    similarity: Similarity | None = None
    # Whether the tables are from a fitted folder, which lacks the options that were added later.
    is_stored: bool = False
    problems: list[RecipeError] = attrs.Factory(list)

    def instance(
        self, cls: Any, table: dict[str, Any], path: str = "", base: Any = None, **fixed: Any
    ) -> Any:
        """Build an attrs class, with `base`'s value for each key that the table leaves out.

        The result means nothing if `problems` has grown.
        """
        if path.count(".") > MOST_DEPTH:
            return self._fail(path[:60], f"is nested more than {MOST_DEPTH} deep.")
        known = len(self.problems)
        fields, values, table = keys_of(cls), {}, as_options(table)
        for key in table:
            if key not in fields:
                self._fail(
                    _join(path, key), f"there is no such key.{suggest(key, fields)}", "unknown-name"
                )
        for key, field in fields.items():
            where = _join(path, key)
            default = getattr(base, key) if type(base) is cls else default_of(field)
            shared = self._shared(cls, key)
            if key in table:
                values[key] = self._field(cls, field, table[key], where, shared or default)
            elif shared is not None:
                values[key] = shared
            elif default is attrs.NOTHING:
                self._fail(where, f"is missing; it must be {expected(hints_of(cls)[key])}.")
            else:
                values[key] = self._with_shared(default, where)
        if len(self.problems) > known:
            return _FAILED
        try:
            return cls(**{fields[key].alias or key: v for key, v in values.items()}, **fixed)
        except (QuillprintError, ValueError, TypeError) as error:  # attrs's validators raise both.
            return self._refused(path, error, fields)

    def value(self, hint: Any, value: Any, path: str, default: Any = None) -> Any:
        choices = _alternatives(hint)
        if NoneType in choices and isinstance(value, str) and value == "none":
            return None
        if isinstance(value, Component) and any(
            _is_component(choice) and isinstance(value, choice) for choice in choices
        ):
            return value
        lists = [choice for choice in choices if get_origin(choice) is tuple]
        if lists and isinstance(value, dict) and is_edit(value):
            return self._edited(hint, lists[0], value, path, default)
        hint = next((choice for choice in choices if _has_shape(choice, value)), _FAILED)
        if hint is _FAILED:
            names = [arg for c in choices if get_origin(c) is Literal for arg in get_args(c)]
            close = suggest(value, names) if isinstance(value, str) else ""
            close = close if "?" in close else ""
            wanted = " or ".join(map(expected, choices))
            return self._fail(path, f"must be {wanted}, not {_shown(value)}.{close}")
        if get_origin(hint) is tuple:
            hints = get_args(hint)
            hints = hints[:1] * len(value) if hints[-1] is ... else hints
            items = enumerate(zip(hints, value, strict=True))
            return tuple(self.value(h, item, _join(path, str(i))) for i, (h, item) in items)
        if _is_component(hint):
            return self._component(hint, value, path, default)
        if attrs.has(hint):
            return self.instance(hint, value, path, default)
        return float(value) if hint is float else value

    def _edited(self, hint: Any, form: Any, edit: dict[Any, Any], path: str, default: Any) -> Any:
        """Change, remove and add items of a list, which is the default unless one was written.

        `form` is the list among the types that `hint` allows.
        """
        known, changes = len(self.problems), dict(edit)
        if EARLIER in changes:
            earlier = self.value(hint, changes.pop(EARLIER), path, default)
        else:
            earlier = self._with_shared(default, path)
        if len(self.problems) > known:
            return _FAILED
        hints = get_args(form)
        if not isinstance(earlier, tuple):
            if earlier is None or earlier is attrs.NOTHING:
                earlier = ()
            elif hints[-1] is ... and not isinstance(earlier, str):  # A string may name a file.
                earlier = (earlier,)
            else:
                return self._fail(path, f"is {_shown(earlier)}, which is no list to edit.")
        items = {str(place): item for place, item in enumerate(earlier)}
        added, removed = [], []
        if hints[-1] is ...:
            added, removed = (as_list(changes.pop(key, [])) for key in (ADD, REMOVE))
            while (place := str(len(items))) in changes:
                items[place] = None
        for place in [*changes, *map(str, removed)]:
            if place not in items:
                return self._fail(path, f'"{place}" is no place in a list of {len(items)}, from 0.')
        for place, change in changes.items():
            own = hints[0 if hints[-1] is ... else int(place)]
            items[place] = self.value(own, change, _join(path, place), items[place])
        kept = [item for place, item in items.items() if place not in map(str, removed)]
        return (*kept, *(self.value(hints[0], item, _join(path, ADD)) for item in added))

    def _field(
        self, cls: type, field: "attrs.Attribute[Any]", written: Any, path: str, default: Any
    ) -> Any:
        known = len(self.problems)
        value = self.value(hints_of(cls)[field.name], written, path, default)
        if len(self.problems) == known and field.validator and "help" in field.metadata:
            try:
                field.validator(None, field, value)
            except QuillprintError as error:
                self._refused(path.rpartition(".")[0], error, {field.name: field})
        return value

    def _component(self, hint: type[Component], value: Any, path: str, default: Any) -> Any:
        table = {"use": value} if isinstance(value, str) else dict(value)
        if "use" not in table and isinstance(default, Component):
            return self.instance(type(default), table, path, default)
        name = table.pop("use", None)
        if not isinstance(name, str):
            return self._fail(_join(path, "use"), f"must name {expected(hint)}.")
        try:
            cls = catalogue().find(hint.kind, name).load()
        except QuillprintError as error:
            return self._fail(path, str(error), error.code)
        if not issubclass(cls, hint):
            return self._fail(path, f'"{name}" cannot serve here; it is no {hint.__name__}.')
        return self.instance(
            cls, {**cls.former_options, **table} if self.is_stored else table, path
        )

    def _shared(self, cls: type, key: str) -> Any:
        """Return the value that an option takes from the top of the recipe, or None."""
        if key == "seed":
            return self.seed
        return self.similarity if key == "similarity" and takes_similarity(cls) else None

    def _with_shared(self, default: Any, path: str) -> Any:
        """Return a default value with the recipe's seed and measure set everywhere within it."""
        if self.seed == DEFAULT_SEED and self.similarity is None:
            return default
        if isinstance(default, tuple):
            items = enumerate(default)
            return tuple(self._with_shared(item, _join(path, str(i))) for i, item in items)
        if not attrs.has(type(default)):
            return default
        return self.instance(type(default), {}, path, default)

    def _refused(self, path: str, error: Exception, fields: dict[str, Any]) -> Any:
        """Record a component's own error, under the key that its message starts with, if any."""
        key, _, rest = str(error).partition(": ")
        if rest and key.partition(".")[0] in fields:
            return self._fail(_join(path, key), rest)
        return self._fail(path, str(error.args[0] if error.args else error))

    def _fail(self, path: str, message: str, code: Code | None = None) -> Any:
        message = f"{path}: {message}" if path else message
        self.problems.append(RecipeError(message, code=code, key=path))
        return _FAILED


def expected(hint: Any) -> str:
    """Describe a type annotation in the words of a recipe's author."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return " or ".join(map(expected, arguments))
    if origin is Literal:
        return " or ".join(map(_shown, arguments))
    if origin is tuple:
        size = "" if arguments[-1] is ... else f" of {len(arguments)}"
        return f"a list{size} (each {expected(arguments[0])})"
    if _is_component(hint):
        return a_or_an(hint.kind)
    return '"none"' if hint is NoneType else _PLAIN.get(hint, "a table")


def can_be_written(hint: Any) -> bool:
    """Whether a recipe has a way to write the values of this type."""
    origin = get_origin(hint)
    if origin in (Union, UnionType, tuple):
        return all(can_be_written(part) for part in get_args(hint) if part is not ...)
    is_table = origin is None and (_is_component(hint) or attrs.has(hint))
    return is_table or origin in (Literal, dict) or hint in (*_PLAIN, dict, NoneType)


def takes_similarity(cls: type) -> bool:
    """Whether a class has an option `similarity` that takes any similarity measure."""
    return "similarity" in keys_of(cls) and Similarity in _alternatives(hints_of(cls)["similarity"])


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _has_shape(hint: Any, value: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return any(type(value) is type(choice) and value == choice for choice in arguments)
    if origin is tuple:
        is_list = isinstance(value, list | tuple)
        return is_list and (arguments[-1] is ... or len(value) == len(arguments))
    if _is_component(hint):
        return isinstance(value, str | dict)
    if attrs.has(hint) or dict in (origin, hint):
        return isinstance(value, dict)
    if type(value) is int:
        return hint in (int, float) and abs(value) < 2**63
    return type(value) is hint and (hint is not float or math.isfinite(value))


def _is_component(hint: Any) -> bool:
    return get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, Component)


def default_of(field: "attrs.Attribute[Any]") -> Any:
    factory = getattr(field.default, "factory", None)
    return factory() if factory else field.default


def _join(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "a table"
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)[:60]
