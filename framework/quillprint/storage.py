"""Marking the classes that a fitted folder may hold.

A folder names a class by its tag alone, and only classes marked here can be made from it, so
opening a stranger's folder runs nothing of theirs.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T", bound=type)

# Filled as modules are imported, and constant from then on.
CLASSES: dict[str, type] = {}
TAGS: dict[type, tuple[str, int]] = {}


def stored(tag: str, revision: int = 1) -> Callable[[T], T]:
    """Let instances of an attrs class be saved; put it above `@attrs.frozen`.

    Fields may hold numbers, strings, None, lists, tuples, sets, dictionaries, NumPy and sparse
    arrays, components, and other stored classes, each as its annotation says. The tag and the
    fields' names are part of the format.

    Raise `revision` when older folders would give wrong numbers.
    """

    def mark(cls: T) -> T:
        other = CLASSES.setdefault(tag, cls)
        if (other.__module__, other.__qualname__) != (cls.__module__, cls.__qualname__):
            raise TypeError(f'the tag "{tag}" belongs to {other.__qualname__} already.')
        CLASSES[tag], TAGS[cls] = cls, (tag, revision)
        return cls

    return mark
