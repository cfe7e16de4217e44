"""Running batches of work: in this process, on this machine's cores, or on a Dask cluster."""

import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain, count, islice
from numbers import Integral
from typing import Any, TypeVar

import attrs

from quillprint.discovery import WithRegistered
from quillprint.errors import InputError
from quillprint.workers.cancelling import Signal, cancelled_by
from quillprint.workers.cancelling import stop_if_cancelled as stop_if_cancelled
from quillprint.workers.pool import Pool, WorkerLostError, cores, here, in_order
from quillprint.workers.worker import is_worker

Shared = TypeVar("Shared")
Batch = TypeVar("Batch")
Answer = TypeVar("Answer")
Item = TypeVar("Item")

# Starting workers and handing them their data costs up to a second, so less work stays here.
_SECONDS_WORTH_SHARING = 1.5
_NO_MORE: Any = object()
_of_task: ContextVar["Workers | None"] = ContextVar("workers", default=None)


@attrs.frozen
class Workers:
    """Where a task's batches run, and who watches them. The answers are the same anywhere."""

    # The number of processes on this machine. None means every core, if the work is long enough.
    jobs: int | None = None
    # A Dask scheduler's address, or a `distributed.Client`.
    scheduler: Any = None
    # Called with the number of batches or steps done, and their total where that is known.
    progress: Callable[[int, int | None], None] | None = None
    # Called with a sentence when processes are lost, and fewer of them go on with the work.
    warn: Callable[[str], None] = attrs.field(default=warnings.warn, eq=False, repr=False)
    # An event that stops the job with `CancelledError` once it is set, from any thread.
    cancel: Signal | None = attrs.field(default=None, eq=False, repr=False, kw_only=True)
    _finish: Callable[[Any], Any] | None = attrs.field(default=None, repr=False, kw_only=True)
    _pool: Pool | None = attrs.field(default=None, eq=False, repr=False, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, Integral) and self.jobs >= 1):
            raise InputError(f"jobs: must be at least 1 and a whole number, not {self.jobs!r}.")

    def map(
        self, work: Callable[[Shared, Batch], Answer], shared: Shared, batches: Iterable[Batch]
    ) -> Iterator[Answer]:
        """Yield `work(shared, batch)` for each batch, in order, as soon as it is ready.

        `work` is a module's own function. `shared` is sent to each worker once.
        """
        total = len(batches) if isinstance(batches, Sequence) else None
        with closing(self._answers(WithRegistered(work), shared, iter(batches), total)) as answers:
            for done in count(1):
                # The block ends before each `yield`, as the caller's own code runs there.
                with cancelled_by(self.cancel):
                    answer = next(answers, _NO_MORE)
                if answer is _NO_MORE:
                    return
                self._report(done, total)
                yield answer

    def each(
        self,
        work: Callable[[Shared, Batch], Sequence[Answer]],
        shared: Shared,
        batches: Iterable[Batch],
    ) -> Iterator[Answer]:
        """Run as `map` does, for work that returns a list, and yield each item of the lists."""
        work = partial(_finished, work, self._finish) if self._finish else work
        for answers in self.map(work, shared, batches):
            yield from answers

    def on_threads(
        self, work: Callable[[Batch], Answer], batches: Sequence[Batch]
    ) -> Iterator[Answer]:
        """Map on this machine's threads, for NumPy's work on arrays that are too large to send.

        NumPy lets other threads run while it sorts, searches and copies.
        """
        threads = min(self._processes, len(batches))
        if threads <= 1:
            yield from map(work, batches)
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            yield from in_order(lambda batch: pool.submit(work, batch), iter(batches), 2 * threads)

    def finishing(self, finish: Callable[[Any], Any]) -> "Workers":
        """Return workers that apply `finish` to each item of `each` before they send it back.

        Only for a task that passes those items straight on, as `solve` does.
        """
        return attrs.evolve(self, finish=finish)

    @contextmanager
    def kept(self) -> Iterator["Workers"]:
        """Yield workers whose processes are started once and serve every call in the block."""
        if self._pool:
            yield self
            return
        with closing(Pool()) as pool:
            yield attrs.evolve(self, pool=pool)

    @contextmanager
    def running(self, steps: int | None = None) -> Iterator[Callable[[], None]]:
        """Run a task in the block: `cancel` can stop it anywhere, and these workers read its files.

        It yields a function to call after each of the task's `steps`, which reports progress.
        """
        done = count(1)

        def step() -> None:
            stop_if_cancelled()
            self._report(next(done), steps)

        token = _of_task.set(self)
        try:
            with cancelled_by(self.cancel):
                yield step
        finally:
            _of_task.reset(token)

    def _report(self, done: int, total: int | None) -> None:
        if self.progress:
            self.progress(done, total)

    @property
    def _processes(self) -> int:
        return 1 if is_worker() else self.jobs or cores()

    def _answers(
        self,
        work: Callable[[Shared, Batch], Answer],
        shared: Shared,
        batches: Iterator[Batch],
        total: int | None,
    ) -> Generator[Answer, None, None]:
        if self.scheduler is not None:
            from quillprint.workers.cluster import map_on_cluster

            yield from map_on_cluster(self.scheduler, work, shared, batches)
            return
        jobs, pool = 1 if total == 1 else self._processes, self._pool or Pool()
        if jobs > 1 and self.jobs is None and not pool.is_running:
            yield from _until_long(partial(work, shared), batches, total)
        try:
            yield from _on_processes(pool, jobs, partial(work, shared), batches, self.warn)
        finally:
            if pool is not self._pool:
                pool.close()


def running_workers() -> Workers | None:
    """Return the workers of the task that is running in this thread, if there is one."""
    return _of_task.get()


def batched(items: Sequence[Item], size: Callable[[Item], int], most: int) -> list[list[Item]]:
    """Split items, in order, into batches whose total `size` just reaches `most`."""
    batches: list[list[Item]] = []
    filled = most
    for item in items:
        if filled >= most:
            batches.append([])
            filled = 0
        batches[-1].append(item)
        filled += size(item)
    return batches


def _until_long(
    work: Callable[[Batch], Answer], batches: Iterator[Batch], total: int | None
) -> Iterator[Answer]:
    """Do batches in this process until enough work proves to be left to start others."""
    spent = 0.0
    for done, batch in enumerate(batches, 1):
        started = time.perf_counter()
        answer = here(work, batch)
        # The first batch pays for imports and caches, and so says little of the rest.
        spent += (time.perf_counter() - started) * (done > 1)
        yield answer
        ahead = spent if total is None else spent / max(done - 1, 1) * (total - done - 1)
        if ahead > _SECONDS_WORTH_SHARING:
            return


def _on_processes(
    pool: Pool,
    jobs: int,
    work: Callable[[Batch], Answer],
    batches: Iterator[Batch],
    warn: Callable[[str], None],
) -> Iterator[Answer]:
    """Run batches on a pool. If a process is lost, warn and go on with half as many."""
    while jobs > 1 and (first := list(islice(batches, jobs))):
        batches = chain(first, batches)
        try:
            yield from pool.map(len(first), work, batches)
        except WorkerLostError as lost:
            jobs, batches = len(first) // 2, chain(lost.unanswered, batches)
            warn(f"{lost} Fewer processes do the rest, with the same results.")
    yield from map(partial(here, work), batches)


def _finished(
    work: Callable[[Any, Any], Sequence[Any]], finish: Callable[[Any], Any], shared: Any, batch: Any
) -> list[Any]:
    return list(map(finish, work(shared, batch)))
