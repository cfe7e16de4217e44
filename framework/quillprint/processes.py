"""Running batches in other processes on this machine."""

import gc
import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import attrs

from quillprint.blas import ONE_THREAD
from quillprint.interpreter import collect_seldom, defer_numpys_tools

# Work of up to so many bytes travels with each batch, so that one set of processes serves any.
_SMALL = 2**16
# A model that a worker builds late is no leak, and loky must not replace the worker for it.
_ENVIRONMENT = ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}

# Filled in a worker process alone: its work, under the pickle that it came in.
_held: dict[bytes, Callable[[Any], Any]] = {}


class WorkerLostError(Exception):
    """A process was killed, as for lack of memory."""

    def __init__(self, unanswered: list[Any]) -> None:
        self.unanswered = unanswered


@attrs.define(eq=False)
class Pool:
    """Processes that are started when they are first needed, and wait for further work."""

    _idle: list[tuple[int, Any]] = attrs.Factory(list)

    @property
    def is_running(self) -> bool:
        return bool(self._idle)

    def map(self, jobs: int, work: Callable[[Any], Any], batches: Iterator[Any]) -> Iterator[Any]:
        import cloudpickle
        from loky import BrokenProcessPool

        # As bytes, or each process would have to import all it needs before the next could start.
        parcel = cloudpickle.dumps(work, pickle.HIGHEST_PROTOCOL)
        at_start, with_each = (b"", parcel) if len(parcel) <= _SMALL else (parcel, b"")
        size, executor = self._take(jobs, at_start)
        unanswered: deque[Any] = deque()

        def submit(batch: Any) -> Any:
            unanswered.append(batch)
            return executor.submit(_run, with_each, batch)

        try:
            for answer in in_order(submit, batches, 2 * jobs):
                unanswered.popleft()
                yield answer
        except BrokenProcessPool as error:
            raise WorkerLostError(list(unanswered)) from error
        finally:
            if unanswered:
                executor.shutdown(kill_workers=True)
            else:
                self._idle.append((size, executor))

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].shutdown(kill_workers=True)

    def _take(self, jobs: int, parcel: bytes) -> tuple[int, Any]:
        # loky starts fresh interpreters on every system, and does not run the caller's script.
        from loky import ProcessPoolExecutor

        if self._idle and self._idle[-1][0] >= jobs and not parcel:
            return self._idle.pop()
        self.close()
        start = partial(_start, parcel)
        return jobs, ProcessPoolExecutor(jobs, initializer=start, env=_ENVIRONMENT)


def in_order(submit: Callable[[Any], Any], batches: Iterator[Any], ahead: int) -> Iterator[Any]:
    """Yield the results of futures in order, with only a few batches under way at a time."""
    waiting = deque(map(submit, islice(batches, ahead)))
    while waiting:
        answer = waiting.popleft().result()
        waiting.extend(map(submit, islice(batches, 1)))
        yield answer


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def is_worker() -> bool:
    return bool(_held)


def _start(parcel: bytes) -> None:
    # Ctrl-C reaches every process in the terminal; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    defer_numpys_tools()
    if parcel:
        _held[b""] = _opened(parcel)


def _run(parcel: bytes, batch: Any) -> Any:
    if parcel not in _held:
        _held.clear()
        _held[parcel] = _opened(parcel)
    return _held[parcel](batch)


def _opened(parcel: bytes) -> Callable[[Any], Any]:
    work: Callable[[Any], Any] = pickle.loads(parcel)
    # loky collects garbage every second, and need not look through the modules each time.
    gc.freeze()
    return work
