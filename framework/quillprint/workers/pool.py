"""Running batches in other processes on this machine.

Each process has pipes of its own, which close when it dies. The pools of the standard library and
of loky share one pipe for answers, and wait for ever if a process is killed while it writes one.
"""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import attrs

from quillprint.workers.blas import ONE_THREAD, one_thread
from quillprint.workers.cancelling import stop_if_cancelled
from quillprint.workers.worker import RAISED, READY, UNABLE, packed, send

# The path is the caller's, so no `random.py` that lies among the user's texts is imported.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[1:]; import quillprint.workers.worker as w; w.serve()"
)
# How soon a cancelled job stops while it waits for a batch.
_SECONDS_BETWEEN_LOOKS = 0.1


class WorkerLostError(Exception):
    """A process was killed, or could not be started or given its work. The message says which."""

    # The batches that were handed out and have no answer yet.
    unanswered: Sequence[Any] = ()


class _Process:
    """A worker process, which is a fresh interpreter on every operating system."""

    def __init__(self) -> None:
        import subprocess

        self._process: Any = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD,
            # Out of the reach of Ctrl-C, which the caller alone answers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._is_ready = False

    def ask(self, parcel: bytes, batch: bytes) -> tuple[str, Any]:
        try:
            while not self._is_ready and (line := self._process.stdout.readline()):
                self._is_ready = line.endswith(READY)
            send((parcel, batch), self._process.stdin)
            answer: tuple[str, Any] = pickle.load(self._process.stdout)
        except Exception as error:  # Half a message can raise nearly anything.
            raise WorkerLostError("A worker process died, perhaps for lack of memory.") from error
        return answer

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


@attrs.define(eq=False)
class Pool:
    """Processes that are started when they are first needed, and wait for further work."""

    # They are keyed by the caller's process id, as a fork must not use its parent's pipes.
    _waiting: dict[int, list[_Process]] = attrs.Factory(dict)
    _is_closed: bool = False

    @property
    def is_running(self) -> bool:
        return bool(self._idle)

    def map(self, jobs: int, work: Callable[[Any], Any], batches: Iterator[Any]) -> Iterator[Any]:
        from concurrent.futures import ThreadPoolExecutor

        # Each process that waits for a batch, and the work if it has not been sent that yet.
        free: SimpleQueue[tuple[_Process, bytes]] = SimpleQueue()
        crew = self._start(jobs, work, free)
        # Twice as many, so that the next batches are packed while the processes work.
        threads = ThreadPoolExecutor(2 * jobs)
        unanswered: deque[Any] = deque()

        def ask(batch: Any) -> tuple[str, Any]:
            with _lost_if("A batch cannot be sent to a worker process"):
                request = packed(batch)
            process, parcel = free.get()
            try:
                return process.ask(parcel, request)
            finally:
                free.put((process, b""))

        def submit(batch: Any) -> Any:
            unanswered.append(batch)
            return threads.submit(ask, batch)

        try:
            for outcome, message in in_order(submit, batches, 2 * jobs):
                if outcome == UNABLE:
                    raise WorkerLostError(f"A worker process could not do its batch: {message}.")
                with _lost_if("A worker process's answer cannot be read"):
                    answer = pickle.loads(message)
                if outcome == RAISED:
                    raise answer
                unanswered.popleft()
                yield answer
        except WorkerLostError as error:
            error.unanswered = list(unanswered)
            raise
        finally:
            if unanswered or self._is_closed:
                _stop(crew)
            else:
                self._idle.extend(crew)
            threads.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        self._is_closed = True
        _stop(self._idle)

    @property
    def _idle(self) -> list[_Process]:
        return self._waiting.setdefault(os.getpid(), [])

    def _start(
        self, jobs: int, work: Callable[[Any], Any], free: SimpleQueue[tuple[_Process, bytes]]
    ) -> list[_Process]:
        with _lost_if("The work cannot be sent to a worker process"):
            parcel = packed((Path.cwd(), work))
        crew: list[_Process] = []
        with suppress(IndexError):
            while len(crew) < jobs:
                crew.append(self._idle.pop())
        try:
            while len(crew) < jobs:
                crew.append(_Process())
        except OSError as error:
            _stop(crew)
            raise WorkerLostError(f"A worker process cannot be started: {error}.") from error
        for process in crew:
            free.put((process, parcel))
        return crew


@contextmanager
def _lost_if(failure: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Pickling runs the objects' own code.
        raise WorkerLostError(f"{failure}: {error!r}.") from error


def _stop(processes: list[_Process]) -> None:
    while processes:
        processes.pop().stop()


def here(work: Callable[[Any], Any], batch: Any) -> Any:
    """Do a batch in the calling process."""
    with one_thread():
        return work(batch)


def in_order(submit: Callable[[Any], Any], batches: Iterator[Any], ahead: int) -> Iterator[Any]:
    """Yield the results of futures in order, with only a few batches under way at a time."""
    from concurrent.futures import Future, wait

    waiting = deque(map(submit, islice(batches, ahead)))
    while waiting:
        stop_if_cancelled()
        while (
            isinstance(waiting[0], Future) and wait([waiting[0]], _SECONDS_BETWEEN_LOOKS).not_done
        ):
            stop_if_cancelled()
        answer = waiting.popleft().result()
        waiting.extend(map(submit, islice(batches, 1)))
        yield answer


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
