"""Keeping linear algebra to one thread.

Its threads would fight the workers for the cores. And a sum split among threads is rounded
differently, so a result's last digit would depend on `--jobs`.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

# The environment of a process that has not loaded NumPy yet.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

# The limit is the whole process's, so the first thread in sets it and the last one out lifts it.
_lock = threading.Lock()
_inside: list[None] = []
_limit = ExitStack()


@contextmanager
def one_thread() -> Iterator[None]:
    """For a process that was started otherwise, such as a notebook's."""
    with _lock:
        if not _inside and not ONE_THREAD.items() <= os.environ.items():
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _inside.append(None)
    try:
        yield
    finally:
        with _lock:
            _inside.pop()
            if not _inside:
                _limit.close()


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
