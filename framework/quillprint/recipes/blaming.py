"""Naming a fitted folder whose parts prove not to belong together.

Opening a folder checks each part alone. That one array is as long as another, or that an index
lies within its table, only the method knows, and it finds out in the middle of a job.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

from quillprint.errors import QuillprintError, RecipeError

# What arrays and tables raise when they do not match.
_MISMATCHES = ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError
_FOLDER = "_opened_from"


def note_folder(fitted: object, folder: Path) -> None:
    vars(fitted)[_FOLDER] = folder


@contextmanager
def blaming(recipe: object) -> Iterator[None]:
    """Turn a mismatch into a refusal, if the recipe came from a folder and so may be altered."""
    try:
        yield
    except _MISMATCHES as error:
        folder = getattr(recipe, _FOLDER, None)
        if folder is None or isinstance(error, QuillprintError):
            raise
        raise RecipeError(
            f"{folder}: this fitted recipe failed in use ({error!r:.200}). If the call is right, "
            "the folder may have been altered after fitting. Fit it again."
        ) from error


def with_blame(method: Callable[..., Any]) -> Callable[..., Any]:
    """A fitted recipe's method, run under `blaming`. Missing arguments are no mismatch."""
    bind = inspect.signature(method).bind

    def call(self: object, *arguments: Any, **options: Any) -> Any:
        bind(self, *arguments, **options)
        with blaming(self):
            return method(self, *arguments, **options)

    def stream(self: object, *arguments: Any, **options: Any) -> Iterator[Any]:
        bind(self, *arguments, **options)
        with blaming(self):
            yield from method(self, *arguments, **options)

    return wraps(method)(stream if inspect.isgeneratorfunction(method) else call)
