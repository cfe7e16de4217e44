"""Limiting BLAS to one thread.

Its threads would compete with the workers for the cores. A sum that is split among threads is also
rounded differently, so a result's last digit would depend on `--jobs`.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Event, Lock, Thread
from typing import Any

# The environment of a process that has not loaded NumPy yet.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

# The first caller in sets the process-wide limit, and the last one out lifts it.
_lock = Lock()
_callers: list[Any] = []
_shared_limit = ExitStack()


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS in a process that was not started with `ONE_THREAD`, such as a notebook's.

    Some libraries have one limit for the process and others one for each thread, so both are set.
    """
    if ONE_THREAD.items() <= os.environ.items():
        yield
        return
    with _lock:
        libraries = _callers[0] if _callers else _libraries("scipy.linalg" in sys.modules)
        if not _callers:
            _shared_limit.enter_context(_limit_held_by_a_thread(libraries))
        _callers.append(libraries)
    try:
        with libraries.limit(limits=1):
            yield
    finally:
        with _lock:
            _callers.pop()
            if not _callers:
                _shared_limit.close()


@contextmanager
def _limit_held_by_a_thread(libraries: Any) -> Iterator[None]:
    """Set and lift the limit on one thread, as threadpoolctl needs for OpenBLAS."""
    is_set, is_over = Event(), Event()

    def hold() -> None:
        try:
            with libraries.limit(limits=1):
                is_set.set()
                is_over.wait()
        finally:
            is_set.set()

    (holder := Thread(target=hold, daemon=True)).start()
    try:
        is_set.wait()
        yield
    finally:
        is_over.set()
        holder.join()


@cache
def _libraries(with_scipys: bool) -> Any:
    """Find the loaded BLAS libraries. That is slow, so it is repeated only for SciPy's own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
