"""Checking the values read from a fitted folder against their fields' type annotations."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs
import numpy as np

# As in Python's own typing, a whole number may stand for any number.
_PLAIN: dict[Any, set[type]] = {
    bool: {bool},
    int: {bool, int},
    float: {bool, int, float},
    str: {str},
    NoneType: {NoneType},
}
_ARRAY_KINDS: dict[Any, str] = {np.bool_: "b", np.integer: "biu", np.floating: "biuf"}
_COLLECTIONS = (list, tuple, set, frozenset)


def misfit(cls: type, values: Mapping[str, Any]) -> str | None:
    """Return the name of the first argument that is not of its declared type, or None."""
    hints = _argument_hints(cls)
    return next((name for name, v in values.items() if not _suits(v, hints.get(name, Any))), None)


@cache
def _argument_hints(cls: Any) -> dict[str, Any]:
    unknown: dict[str, Any] = {}
    while True:
        try:
            hints = get_type_hints(cls, localns=unknown)
        except NameError as error:  # A name that is imported for type checkers alone.
            unknown[str(error.name)] = Any
        except (TypeError, AttributeError):  # The same, with a subscript or a dot after it.
            return {}
        else:
            return {field.alias: hints.get(field.name, Any) for field in attrs.fields(cls)}


def _suits(value: Any, hint: Any) -> bool:
    """Tell whether a value has the hinted type. A hint that is not understood lets it pass."""
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if hasattr(origin, "__value__"):  # An alias by the `type` statement, as `NDArray` may be.
        return _suits(value, origin.__value__[parts] if parts else origin.__value__)
    if origin in (Union, UnionType):
        return any(_suits(value, part) for part in parts)
    if origin is Literal:
        return type(value) in _PLAIN and value in parts
    if origin is Any or not isinstance(origin, type):
        return True
    if origin in _PLAIN:
        return type(value) in _PLAIN[origin]
    if getattr(origin, "_is_protocol", False):
        return all(hasattr(value, name) for name in dir(origin) if not name.startswith("_"))
    if not isinstance(value, _COLLECTIONS if origin in _COLLECTIONS else origin):
        return False
    return not parts or _holds(value, origin, parts)


def _holds(value: Any, origin: type, parts: tuple[Any, ...]) -> bool:
    """Whether the items of an array or a collection are as its hint's subscript says."""
    if isinstance(value, np.ndarray) and origin is np.ndarray:
        scalar = next(iter(get_args(parts[-1])), None)
        return value.dtype.kind in _ARRAY_KINDS.get(get_origin(scalar) or scalar, value.dtype.kind)
    if isinstance(value, dict) and len(parts) == 2:
        return _all_suit(value, parts[0]) and _all_suit(value.values(), parts[1])
    if origin is tuple and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(_suits, value, parts))
    is_listed = isinstance(value, _COLLECTIONS) and issubclass(origin, Iterable)
    return not is_listed or _all_suit(value, parts[0])


def _all_suit(items: Collection[Any], hint: Any) -> bool:
    if isinstance(hint, type) and hint in _PLAIN:  # A vocabulary has too many for a call on each.
        return set(map(type, items)) <= _PLAIN[hint]
    return all(_suits(item, hint) for item in items)
