"""Turning type annotations into JSON Schema: the part that results and recipes share."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin

import attrs

Schema: TypeAlias = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", NoneType: "null"}


class Writer:
    """Writes one schema. Subclasses say what becomes of a class."""

    def __init__(self) -> None:
        self._definitions: dict[str, Schema] = {}

    def document(self, body: Schema) -> Schema:
        """Return a whole schema, with the definitions that its body refers to."""
        return {"$schema": _DIALECT, **body, "$defs": dict(sorted(self._definitions.items()))}

    def of(self, hint: Any) -> Schema:
        """Return the schema of an annotation. One that JSON Schema cannot express allows all."""
        origin, arguments = get_origin(hint) or hint, get_args(hint)
        if origin in (Union, UnionType):
            return any_of(map(self.of, arguments))
        if origin is Literal:
            kinds = {_TYPES.get(type(choice)) for choice in arguments}
            typed = {"type": kinds.pop()} if len(kinds) == 1 and None not in kinds else {}
            return {**typed, "enum": list(arguments)}
        if origin in _TYPES:
            return {"type": _TYPES[origin]}
        if origin is tuple and arguments and arguments[-1] is not ...:
            items = list(map(self.of, arguments))
            each = {"items": items[0]} if len(set(arguments)) == 1 else {"prefixItems": items}
            return {"type": "array", **each, "minItems": len(items), "maxItems": len(items)}
        if origin in (tuple, list, Sequence):
            return {"type": "array", "items": self.of(arguments[0]) if arguments else {}}
        if origin in (dict, Mapping):
            values = self.of(arguments[1]) if arguments else {}
            return {"type": "object", "additionalProperties": values}
        return self.of_class(origin) if isinstance(origin, type) and origin is not Any else {}

    def of_class(self, cls: type) -> Schema:
        return self.defined(cls.__name__, lambda: self.table(cls)) if attrs.has(cls) else {}

    def table(self, cls: type) -> Schema:
        raise NotImplementedError

    def defined(self, name: str, make: Callable[[], Schema]) -> Schema:
        """Return a reference to a definition, which is made once and may refer to itself."""
        if name not in self._definitions:
            self._definitions[name] = {}
            self._definitions[name] = make()
        return {"$ref": f"#/$defs/{name.replace('/', '~1')}"}


def any_of(schemas: Iterable[Schema]) -> Schema:
    choices = [c for one in schemas for c in (one["anyOf"] if [*one] == ["anyOf"] else [one])]
    return choices[0] if len(choices) == 1 else {"anyOf": choices}


def described(text: str | None) -> Schema:
    """Return the keyword `description` for a help text or a docstring, if there is one."""
    return {"description": inspect.cleandoc(text)} if text else {}
