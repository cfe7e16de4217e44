"""Changing a recipe's tables before they are built: by `extends`, and by dotted keys.

A table that stands where a list is due edits that list. A number as a key changes that item, and
`add` and `remove` change the list's length. The list may be a component's default, which no table
holds, so such edits are applied when the recipe is built.
"""

import os
from collections.abc import Mapping
from typing import Any

from quillprint.errors import RecipeError

ADD, REMOVE = "add", "remove"
# The key under which an edit holds the written list that it applies to. No file can write it.
EARLIER = ...


def is_edit(table: Mapping[Any, Any]) -> bool:
    """Whether all the keys of a table are those that edit a list."""
    return bool(table) and all(key in (ADD, REMOVE, EARLIER) or key.isdecimal() for key in table)


def merge(old: Any, new: Any) -> Any:
    """Merge tables key by key. A table that names another component replaces the old one."""
    if not isinstance(new, dict):
        return new
    if is_edit(new) and (isinstance(old, list) or (isinstance(old, dict) and is_edit(old))):
        return {EARLIER: old} | new
    old = {"use": old} if isinstance(old, str) else old
    if not isinstance(old, dict) or new.get("use", old.get("use")) != old.get("use"):
        return new
    return old | {key: merge(old.get(key), value) for key, value in new.items()}


def set_key(table: dict[str, Any], dotted: str, value: Any) -> None:
    """Set a key such as "verifier.features.top", making the tables on the way to it."""
    holder: Any = table
    part, *rest = dotted.split(".")
    for following in rest:
        key: Any = int(part) if isinstance(holder, list) else part
        inner = holder[key] if isinstance(holder, list) else holder.get(key, {})
        if isinstance(inner, str):
            inner = {"use": inner}
        elif isinstance(inner, list) and following not in map(str, range(len(inner))):
            if not is_edit({following: None}):
                raise RecipeError(
                    f'{dotted}: "{following}" is no place in a list of {len(inner)}, from 0.',
                    key=dotted,
                )
            inner = {EARLIER: inner}
        elif not isinstance(inner, dict | list):
            raise RecipeError(
                f'{dotted}: the key before "{following}" holds a value, not a table.', key=dotted
            )
        holder[key] = inner
        holder, part = inner, following
    holder[int(part) if isinstance(holder, list) else part] = as_in_a_file(value)


def as_in_a_file(value: Any) -> Any:
    """Copy a caller's value, converting NumPy's numbers, paths and None to TOML's types."""
    if isinstance(value, Mapping):
        return {str(key): as_in_a_file(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_in_a_file(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return "none" if value is None else value.tolist() if hasattr(value, "tolist") else value
