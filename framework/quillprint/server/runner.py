"""Running jobs in worker processes, so that one that crashes or is killed harms no other."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeVar

from quillprint.errors import CancelledError, QuillprintError
from quillprint.server.refusals import RefusalError
from quillprint.server.worker import PROGRESS, in_worker
from quillprint.workers.cancelling import cancelled_by
from quillprint.workers.pool import Pool, WorkerLostError, cores

T = TypeVar("T")

# Each job may take its whole cap of memory, so a large machine runs no more at once than this.
_MOST_AT_ONCE = 4
_QUICK_AT_ONCE = 2


class Runner:
    def __init__(self, memory: int) -> None:
        """`memory` is the cap on each process, in bytes."""
        self._memory, self._pool = memory, Pool()
        at_once = min(max(cores(), 2), _MOST_AT_ONCE)
        # What a page waits for has places of its own, and never stands in line behind long runs.
        self._places = {False: asyncio.Semaphore(at_once), True: asyncio.Semaphore(_QUICK_AT_ONCE)}
        self._threads = ThreadPoolExecutor(at_once + _QUICK_AT_ONCE)

    async def run(self, job: Callable[[], T], scratch: Path, *, quick: bool = False) -> T:
        """Return what a picklable job returns. If the caller is cancelled, its process is ended."""
        async with self._places[quick]:
            cancel = Event()
            running = asyncio.wrap_future(self._threads.submit(self._ask, job, scratch, cancel))
            try:
                return await asyncio.shield(running)
            except asyncio.CancelledError:
                cancel.set()
                await asyncio.gather(running, return_exceptions=True)
                raise

    def forget(self) -> None:
        """End the processes, each after its job, since they remember texts that they have read."""
        old, self._pool = self._pool, Pool()
        old.close()

    def _ask(self, job: Callable[[], T], scratch: Path, cancel: Event) -> T:
        work = partial(in_worker, self._memory, scratch)
        while True:
            pool = self._pool
            was_waiting = pool.is_running
            try:
                with cancelled_by(cancel):
                    answer: T
                    (answer,) = pool.map(1, work, iter([job]))
                return answer
            except WorkerLostError as error:
                # A process that died while it waited for work says nothing about this job.
                if not was_waiting or (scratch / PROGRESS).exists():
                    raise self._lost(error) from error
            except (QuillprintError, CancelledError):
                raise
            except Exception as error:
                logging.getLogger("quillprint").exception("A job failed.")
                message = (
                    f"The job failed through a fault in quillprint or a plugin: {error!r:.300}"
                )
                raise RefusalError(500, "failed", message) from error

    def _lost(self, error: WorkerLostError) -> RefusalError:
        cap = f"{self._memory / 10**9:g} GB"
        advice = "Try fewer or smaller files, or start the server with a larger --memory."
        if "MemoryError" in str(error):
            return RefusalError(
                413, "too-large", f"The job needs more than {cap} of memory. {advice}"
            )
        causes = f"A file may be damaged, or the job may need more than {cap} of memory."
        return RefusalError(500, "failed", f"The job's process ended early. {causes} {advice}")
