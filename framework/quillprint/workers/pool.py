"""Running batches in other processes on this machine.

Each process has pipes of its own, which close when it dies. The pools of the standard library and
of loky share one pipe for answers, and wait for ever if a process is killed while it writes one.
"""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import attrs

from quillprint.workers.blas import ONE_THREAD, one_thread
from quillprint.workers.worker import READY, packed, send

# The path is the caller's, so no `random.py` that lies among the user's texts is imported.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[1:]; import quillprint.workers.worker as w; w.serve()"
)


class WorkerLostError(Exception):
    """A process was killed, as for lack of memory, or could not be started or given its work."""

    def __init__(self, unanswered: list[Any]) -> None:
        self.unanswered = unanswered


class _Process:
    """A fresh interpreter, on every system."""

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

    def ask(self, parcel: bytes, batch: bytes) -> bytes:
        try:
            while not self._is_ready and (line := self._process.stdout.readline()):
                self._is_ready = line.endswith(READY)
            send((parcel, batch), self._process.stdin)
            answer: bytes = pickle.load(self._process.stdout)
        except Exception as error:  # Half a message can raise nearly anything.
            raise WorkerLostError([]) from error
        return answer

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


@attrs.define(eq=False)
class Pool:
    """Processes that are started when they are first needed, and wait for further work."""

    # By the caller's process, as a fork must not speak on its parent's pipes.
    _waiting: dict[int, list[_Process]] = attrs.Factory(dict)
    _is_closed: bool = False

    @property
    def is_running(self) -> bool:
        return bool(self._idle)

    def map(self, jobs: int, work: Callable[[Any], Any], batches: Iterator[Any]) -> Iterator[Any]:
        from concurrent.futures import ThreadPoolExecutor

        # Each process that waits for a batch, and the work if it has not been sent that yet.
        free: SimpleQueue[tuple[_Process, bytes]] = SimpleQueue()
        crew = self._hire(jobs, work, free)
        # Twice as many, so that the next batches are packed while the processes work.
        threads = ThreadPoolExecutor(2 * jobs)
        unanswered: deque[Any] = deque()

        def ask(batch: Any) -> bytes:
            try:
                request = packed(batch)
            except (pickle.PicklingError, TypeError):
                return b""
            process, parcel = free.get()
            try:
                return process.ask(parcel, request)
            finally:
                free.put((process, b""))

        def submit(batch: Any) -> Any:
            unanswered.append(batch)
            return threads.submit(ask, batch)

        try:
            for answer in in_order(submit, batches, 2 * jobs):
                batch = unanswered.popleft()
                # A batch that failed is done again here, where its error has its own traceback.
                yield pickle.loads(answer) if answer else here(work, batch)
        except WorkerLostError as error:
            raise WorkerLostError(list(unanswered)) from error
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

    def _hire(
        self, jobs: int, work: Callable[[Any], Any], free: SimpleQueue[tuple[_Process, bytes]]
    ) -> list[_Process]:
        crew: list[_Process] = []
        with suppress(IndexError):
            while len(crew) < jobs:
                crew.append(self._idle.pop())
        try:
            while len(crew) < jobs:
                crew.append(_Process())
            parcel = packed((Path.cwd(), work))
        except Exception as error:
            _stop(crew)
            raise WorkerLostError([]) from error
        for process in crew:
            free.put((process, parcel))
        return crew


def _stop(processes: list[_Process]) -> None:
    while processes:
        processes.pop().stop()


def here(work: Callable[[Any], Any], batch: Any) -> Any:
    with one_thread():
        return work(batch)


def in_order(submit: Callable[[Any], Any], batches: Iterator[Any], ahead: int) -> Iterator[Any]:
    """Yield the results of futures in order, with only a few batches under way at a time."""
    waiting = deque(map(submit, islice(batches, ahead)))
    while waiting:
        answer = waiting.popleft().result()
        waiting.extend(map(submit, islice(batches, 1)))
        yield answer


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
