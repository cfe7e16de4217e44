"""Stopping a job from another thread.

The signal is held in a context variable, so that a long loop at any depth can look at it without
every function in between passing it on.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from quillprint.errors import CancelledError


class Signal(Protocol):
    """An `Event` of `threading` or of `multiprocessing`."""

    def is_set(self) -> bool: ...


_signal: ContextVar[Signal | None] = ContextVar("signal", default=None)


@contextmanager
def cancelled_by(signal: Signal | None) -> Iterator[None]:
    """Let a signal stop the work in the block. Without one, an outer block's still holds."""
    token = _signal.set(signal or _signal.get())
    try:
        stop_if_cancelled()
        yield
    finally:
        _signal.reset(token)


def stop_if_cancelled() -> None:
    """Raise `CancelledError` if the job has been cancelled. Call it in any loop that runs long."""
    if (signal := _signal.get()) and signal.is_set():
        raise CancelledError("The job was cancelled.")
