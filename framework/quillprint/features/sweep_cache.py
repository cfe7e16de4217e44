"""A cache for the runs of a parameter sweep, so that the same texts are counted only once.

Outside `SweepCache.active` nothing is kept, and each function here simply does its work.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import attrs
import numpy as np

from quillprint.features.matrix import Features
from quillprint.text.tokens import Tokens

T = TypeVar("T")

# About a gigabyte. What is measured after that is not kept.
_MOST_VALUES = 80_000_000

_ACTIVE: ContextVar["SweepCache | None"] = ContextVar("sweep cache", default=None)


@attrs.define(eq=False)
class SweepCache:
    """The results that the runs of one sweep share."""

    values: dict[Hashable, Any] = attrs.Factory(dict)
    # For each text given to `count_together`: all the texts of that call, and its row among them.
    pools: dict[Tokens, tuple[tuple[Tokens, ...], int]] = attrs.Factory(dict)
    # For each tuple of texts: pairs of an extractor's options and its matrix. They are kept in a
    # list because options need not be hashable.
    measured: dict[tuple[Tokens, ...], list[tuple[object, Features]]] = attrs.Factory(dict)
    size: int = 0

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A worker process starts with an empty cache, since the keys are objects of this one."""
        return SweepCache, ()

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _ACTIVE.set(self)
        try:
            yield
        finally:
            _ACTIVE.reset(token)

    def features(
        self, options: object, texts: tuple[Tokens, ...], work: Callable[[], Features]
    ) -> Features:
        known = self.measured.setdefault(texts, [])
        for others, features in known:
            if others == options:
                return features
        features = work()
        known.append((options, features))
        self.size += features.values.size
        return features


def shared(key: Hashable, work: Callable[[], T]) -> T:
    """Do some work once for all the runs that give the same key."""
    if (cache := _ACTIVE.get()) is None:
        return work()
    if key not in cache.values:
        cache.values[key] = work()
    found: T = cache.values[key]
    return found


def count_together(texts: Sequence[Tokens]) -> None:
    """Declare that every run will measure these texts or a subset, so all are counted at once."""
    if (cache := _ACTIVE.get()) is not None:
        pool = tuple(texts)
        for row, text in enumerate(pool):
            cache.pools.setdefault(text, (pool, row))


def measured_once(
    options: object,
    measure: Callable[[Sequence[Tokens]], Features],
    texts: Sequence[Tokens],
    *,
    is_counts: bool,
) -> Features:
    """Return `measure(texts)`, from an earlier run with the same options if there was one.

    With `is_counts`, the columns are just the features that occur. The rows of some texts, such
    as a fold's, are then taken from those of all that were given to `count_together`.
    """
    cache = _ACTIVE.get()
    if cache is None or not texts or cache.size > _MOST_VALUES:
        return measure(texts)
    pool, _ = cache.pools.get(texts[0], ((), 0))
    if not all(text in cache.pools and cache.pools[text][0] is pool for text in texts):
        return measure(texts)

    def from_pool() -> Features:
        whole = cache.features(options, pool, lambda: measure(pool))
        part = whole.rows(np.array([cache.pools[text][1] for text in texts]))
        return part.columns(np.flatnonzero(part.document_frequencies()))

    is_part = is_counts and tuple(texts) != pool
    return cache.features(options, tuple(texts), from_pool if is_part else lambda: measure(texts))
