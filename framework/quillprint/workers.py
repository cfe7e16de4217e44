"""The one seam through which batches run: here, on this machine's cores, or on a Dask cluster."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import attrs

from quillprint.blas import ONE_THREAD, one_thread
from quillprint.errors import InputError

Shared = TypeVar("Shared")
Batch = TypeVar("Batch")
Answer = TypeVar("Answer")
Item = TypeVar("Item")

# Starting workers and handing them their data costs about a second, so less work stays here.
_SECONDS_WORTH_SHARING = 3.0

# Set in a worker process alone, which serves one call of `map`.
_in_worker: dict[str, Any] = {}


@attrs.frozen
class Workers:
    """Where batches run. The answers are the same wherever that is."""

    # Processes on this machine. None: every core, once the work proves long enough to gain.
    jobs: int | None = None
    # A Dask scheduler's address, or a `distributed.Client`.
    scheduler: Any = None
    # Called with the number of batches done, and their total where that is known.
    progress: Callable[[int, int | None], None] | None = None

    def __attrs_post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs: must be at least 1, not {self.jobs}.")

    def map(
        self, work: Callable[[Shared, Batch], Answer], shared: Shared, batches: Iterable[Batch]
    ) -> Iterator[Answer]:
        """Yield `work(shared, batch)` for each batch, in order, as soon as it is ready.

        `work` is a module's own function. `shared` is sent to each worker once.
        """
        total = len(batches) if isinstance(batches, Sequence) else None
        for done, answer in enumerate(self._answers(work, shared, iter(batches), total), 1):
            if self.progress:
                self.progress(done, total)
            yield answer

    def _answers(
        self,
        work: Callable[[Shared, Batch], Answer],
        shared: Shared,
        batches: Iterator[Batch],
        total: int | None,
    ) -> Iterator[Answer]:
        if self.scheduler is not None:
            from quillprint.cluster import map_on_cluster

            yield from map_on_cluster(self.scheduler, work, shared, batches)
            return
        jobs = 1 if _in_worker or total == 1 else self.jobs or _cores()
        if jobs == 1 or self.jobs is None:
            spent = 0.0
            for done, batch in enumerate(batches, 1):
                started = time.perf_counter()
                with one_thread():
                    answer = work(shared, batch)
                # The first batch pays for imports and caches, and so says little of the rest.
                spent += (time.perf_counter() - started) * (done > 1)
                yield answer
                ahead = spent if total is None else spent / max(done - 1, 1) * (total - done - 1)
                if jobs > 1 and ahead > _SECONDS_WORTH_SHARING:
                    break
        if first := list(islice(batches, jobs)):
            yield from _map_on_processes(len(first), work, shared, chain(first, batches))


def batched(items: Sequence[Item], size: Callable[[Item], int], most: int) -> list[list[Item]]:
    """Group consecutive items until their sizes reach `most`. It does not depend on the workers."""
    batches: list[list[Item]] = []
    filled = most
    for item in items:
        if filled >= most:
            batches.append([])
            filled = 0
        batches[-1].append(item)
        filled += size(item)
    return batches


def in_order(submit: Callable[[Batch], Any], batches: Iterator[Batch], ahead: int) -> Iterator[Any]:
    """Yield the results of futures in order, with only a few batches under way at a time."""
    waiting = deque(map(submit, islice(batches, ahead)))
    while waiting:
        answer = waiting.popleft().result()
        waiting.extend(map(submit, islice(batches, 1)))
        yield answer


def _map_on_processes(
    jobs: int, work: Callable[[Shared, Batch], Answer], shared: Shared, batches: Iterator[Batch]
) -> Iterator[Answer]:
    # loky starts fresh interpreters on every system, and does not run the caller's script again.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_receive, initargs=(work, shared), env=ONE_THREAD)
    try:
        yield from in_order(partial(pool.submit, _run), batches, 2 * jobs)
    finally:
        pool.shutdown(kill_workers=True)


def _receive(work: Callable[[Any, Any], Any], shared: Any) -> None:
    import signal

    # Ctrl-C reaches every process in the terminal; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _in_worker["work"] = partial(work, shared)


def _run(batch: Any) -> Any:
    return _in_worker["work"](batch)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
