"""Changing a recipe's tables before they are built: by `extends`, and by dotted keys.

A table that stands where a list is due edits that list. A number as a key changes that item, and
`add` and `remove` change the list's length. The list may be a component's default, which no table
holds, so such edits are applied when the recipe is built, each to what the one before has left.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from quillprint.errors import RecipeError

ADD, REMOVE = "add", "remove"
# The key under which an edit holds the written list that it applies to. No file can write it.
EARLIER = ...
# This table is no list, though it has an option `add`, which gathers guards as an edit would.
_GUARDS = "guards"


class _OpenTable(dict[Any, Any]):
    """A table that an override has made. The next may go on with the item that it adds."""


class _RepeatedKey(str):
    """A key that equals no other, so that a dictionary and its copies can hold it twice."""

    __slots__ = ()
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


def in_order(settings: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Return overrides that apply these settings one after another, also where a key recurs."""
    overrides: dict[str, Any] = {}
    for key, value in reversed(list(settings)):
        if key not in overrides:
            overrides[key] = value
        elif "." in key or isinstance(value, dict):
            overrides[_RepeatedKey(key)] = value
    return dict(reversed(overrides.items()))


def is_edit(table: Mapping[Any, Any]) -> bool:
    """Whether all the keys of a table are those that edit a list."""
    return bool(table) and all(key in (ADD, REMOVE, EARLIER) or key.isdecimal() for key in table)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def merge(old: Any, new: Any, key: str = "") -> Any:
    """Merge tables key by key. A table that names another component replaces the old one."""
    if not isinstance(new, dict):
        return new
    if key != _GUARDS and is_edit(new) and _can_be_edited(old):
        return {EARLIER: old} | new
    old = {"use": old} if isinstance(old, str) else old
    if not isinstance(old, dict) or new.get("use", old.get("use")) != old.get("use"):
        return new
    merged = old | {name: merge(old.get(name), value, name) for name, value in new.items()}
    added = new.get(ADD, {})
    if key == _GUARDS and old.get(ADD) and (not isinstance(added, dict) or "use" in added):
        merged[ADD] = [*as_list(old[ADD]), *as_list(added)]
    return merged


def as_options(table: dict[Any, Any]) -> dict[str, Any]:
    """Merge what looked like edits, but are a component's options with names such as `remove`."""
    options = dict(table)
    earlier = options.pop(EARLIER, None)
    return as_options(earlier) | options if isinstance(earlier, dict) else options


def set_key(table: dict[str, Any], dotted: str, value: Any) -> None:
    """Set a key such as "verifier.features.top", making the tables on the way to it."""
    value, parts = as_in_a_file(value), dotted.split(".")
    if parts == [_GUARDS, ADD]:
        parts, value = [_GUARDS], {ADD: value}
    holder: Any = table
    for depth, part in enumerate(parts, 1):
        key: Any = int(part) if isinstance(holder, list) else part
        inner = holder[key] if isinstance(holder, list) else holder.get(key)
        if rest := parts[depth:]:
            holder[key] = inner = _to_hold(rest, inner, part, dotted)
            holder = inner
        else:
            edits = isinstance(value, dict) and is_edit(value)
            holder[key] = merge(inner, value, part) if edits else value


def _to_hold(rest: Sequence[str], old: Any, key: str, dotted: str) -> Any:
    """Return the table or list in which to set the rest of a dotted key, given what is there."""
    following = rest[0]
    if old is None or isinstance(old, str):
        return _OpenTable({} if old is None else {"use": old})
    if isinstance(old, list) and following in map(str, range(len(old))):
        return old
    if key != _GUARDS and is_edit({following: None}) and _can_be_edited(old):
        return old if _goes_on(old, rest) else _OpenTable({EARLIER: old})
    if isinstance(old, dict):
        return old
    if isinstance(old, list):
        problem = f'"{following}" is no place in a list of {len(old)}, from 0.'
    else:
        problem = f'the key before "{following}" holds a value, not a table.'
    raise RecipeError(f"{dotted}: {problem}", key=dotted)


def _can_be_edited(value: Any) -> bool:
    """Whether a value is a list, an edit of one, or a single item in a list's place."""
    return is_edit(value) if isinstance(value, dict) else not isinstance(value, str | None)


def _goes_on(edit: Any, rest: Sequence[str]) -> bool:
    """Whether a key belongs to this edit: it moves no place, and replaces no added item's key."""
    if not isinstance(edit, dict) or REMOVE in edit:
        return False
    if ADD not in edit:
        return True
    if not isinstance(edit, _OpenTable) or rest[0] != ADD:
        return False
    held: Any = edit
    for depth, part in enumerate(rest):
        held = {"use": held} if isinstance(held, str) else held
        if depth > 1 and is_edit({part: None}):
            return True
        if not isinstance(held, dict) or part not in held:
            return isinstance(held, dict)
        held = held[part]
    return False


def as_in_a_file(value: Any) -> Any:
    """Copy a caller's value, converting NumPy's numbers, paths and None to TOML's types."""
    if isinstance(value, Mapping):
        return {str(key): as_in_a_file(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_in_a_file(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return "none" if value is None else value.tolist() if hasattr(value, "tolist") else value
