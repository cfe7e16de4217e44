"""Running batches in other processes on this machine."""

import gc
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Thread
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


@attrs.frozen(eq=False)
class _Crew:
    """Running processes. They end with this one, however it ends, as their pipe then closes."""

    size: int
    # Their working folder, which relative paths start from.
    folder: Path
    executor: Any
    pipe: tuple[Any, Any]

    @classmethod
    def start(cls, size: int, parcel: bytes) -> "_Crew":
        from multiprocessing import Pipe

        # loky starts fresh interpreters on every system, and does not run the caller's script.
        from loky import ProcessPoolExecutor

        pipe = Pipe(duplex=False)
        start = partial(_start, parcel, pipe[0])
        executor = ProcessPoolExecutor(size, initializer=start, env=_ENVIRONMENT)
        with _ctrl_c_held_back():
            executor.submit(int)  # The first task starts them all.
        return cls(size, Path.cwd(), executor, pipe)

    def stop(self) -> None:
        self.executor.shutdown(kill_workers=True)


@attrs.define(eq=False)
class Pool:
    """Processes that are started when they are first needed, and wait for further work."""

    _idle: list[_Crew] = attrs.Factory(list)

    @property
    def is_running(self) -> bool:
        return bool(self._idle)

    def map(self, jobs: int, work: Callable[[Any], Any], batches: Iterator[Any]) -> Iterator[Any]:
        import cloudpickle
        from loky import BrokenProcessPool

        # As bytes, or each process would have to import all it needs before the next could start.
        parcel = cloudpickle.dumps(work, pickle.HIGHEST_PROTOCOL)
        at_start, with_each = (b"", parcel) if len(parcel) <= _SMALL else (parcel, b"")
        crew = self._take(jobs, at_start)
        unanswered: deque[Any] = deque()

        def submit(batch: Any) -> Any:
            unanswered.append(batch)
            return crew.executor.submit(_run, with_each, batch)

        try:
            for answer in in_order(submit, batches, 2 * jobs):
                unanswered.popleft()
                yield answer
        except BrokenProcessPool as error:
            raise WorkerLostError(list(unanswered)) from error
        finally:
            if unanswered:
                crew.stop()
            else:
                self._idle.append(crew)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def _take(self, jobs: int, parcel: bytes) -> _Crew:
        with suppress(IndexError):
            crew = self._idle.pop()
            if crew.size >= jobs and crew.folder == Path.cwd() and not parcel:
                return crew
            crew.stop()
        return _Crew.start(jobs, parcel)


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


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process inherits this, and so is deaf to Ctrl-C while it starts. Windows has no masks."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            from multiprocessing import resource_tracker

            # Starting it lifts the mask, and the first process would start it otherwise.
            resource_tracker.ensure_running()
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _end_with(pipe: Any) -> None:
    with suppress(EOFError, OSError):
        pipe.recv_bytes()
    os._exit(1)


def _start(parcel: bytes, pipe: Any) -> None:
    # Ctrl-C reaches every process in the terminal; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with, args=(pipe,), daemon=True).start()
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
