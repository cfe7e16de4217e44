"""Running batches on a Dask cluster."""

import asyncio
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

from quillprint.errors import InputError, PluginError
from quillprint.workers.cancelling import stop_if_cancelled
from quillprint.workers.plugin_versions import Plugins
from quillprint.workers.pool import here, in_order
from quillprint.workers.worker import packed

# Also how long a cluster may be without workers, as while one that has died is started again.
_SECONDS_TO_CONNECT = 10


def map_on_cluster(
    scheduler: Any, work: Callable[[Any, Any], Any], shared: Any, batches: Iterator[Any]
) -> Iterator[Any]:
    needed = Plugins.needed_for(shared)
    with _connected(scheduler) as client, _losses_named():
        _check_workers(client, needed)
        # A task's result, unlike scattered data, is made again if its worker dies.
        held = _Task(client, _Work, needed, packed(partial(work, shared))).future

        def submit(batch: Any) -> _Task:
            return _Task(client, _Work.run, held, packed(batch))

        yield from in_order(submit, batches, 2 * max(sum(client.nthreads().values()), 1))


class _Work:
    """The shared work. It stays pickled until a worker has been checked to have its plugins."""

    def __init__(self, needed: Plugins, parcel: bytes) -> None:
        self._needed, self._parcel = needed, parcel

    def __reduce__(self) -> tuple[type["_Work"], tuple[Plugins, bytes]]:
        return _Work, (self._needed, self._parcel)

    def run(self, batch: bytes) -> Any:
        return here(self._opened, pickle.loads(batch))

    @cached_property
    def _opened(self) -> Any:
        from distributed import get_worker

        # It may have joined after the others were checked.
        _refuse(self._needed.faults_of(get_worker().address, Plugins.installed()))
        return pickle.loads(self._parcel)


class _Task:
    def __init__(self, client: Any, *call: Any) -> None:
        import dask

        # Dask warns of large tasks, which these are on purpose; only a few are under way at a time.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            self.future = client.submit(*call, pure=False)

    def result(self) -> Any:
        """Wait for the result, but unlike Dask itself give up once the last worker has gone."""
        seconds = _SECONDS_TO_CONNECT
        while True:
            try:
                return self.future.result(seconds)
            except TimeoutError:
                if self.future.status == "error":
                    return self.future.result()
            stop_if_cancelled()
            _wait_for_a_worker(self.future.client)
            seconds *= 2  # A slow download starts over, and must get to its end some time.


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise PluginError(
            'a scheduler needs Dask. Install the extra: pip install ".[distributed]"'
        ) from None
    if not isinstance(scheduler, str):
        if not isinstance(scheduler, Client) or scheduler.status != "running":
            raise InputError(f"scheduler: must be an address or an open Client, not {scheduler!r}.")
        yield scheduler
        return
    try:
        # On a thread, as this one may have an event loop already.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _greet(scheduler)).result()
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        cause = str(error) or "timed out"
        raise InputError(
            f"{scheduler}: no Dask scheduler answers there ({cause}).",
            code="cluster",
            key="scheduler",
        ) from error
    try:
        yield client
    finally:
        # A client that is closed while it looks for a lost scheduler logs a traceback.
        with silence_logging_cmgr("critical"):
            client.close()


async def _greet(address: str) -> None:
    """A client would hang at the dashboard's port, and crash at a worker's."""
    from distributed import Security, rpc

    options = Security().get_connection_args("client")
    async with asyncio.timeout(_SECONDS_TO_CONNECT), rpc(address, connection_args=options) as peer:
        if "workers" not in (identity := await peer.identity()):
            raise ValueError(f"it is a {identity['type'].lower()}'s address")


@contextmanager
def _losses_named() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker as error:
        raise InputError(
            f"a batch has ended several of the cluster's workers, last {error.last_worker.address}."
            " They may lack memory; their logs say more.",
            code="cluster",
        ) from error
    except (CancelledError, ClosedClientError, CommClosedError) as error:
        raise InputError(
            "the Dask scheduler has gone, or has dropped the job. Its log says why.", code="cluster"
        ) from error


def _wait_for_a_worker(client: Any) -> None:
    try:
        if not client.nthreads():  # Unlike the wait, this counts one that is paused for memory.
            client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
    except TimeoutError:
        raise InputError(
            "the Dask cluster has no workers. Start one with `dask worker`.", code="cluster"
        ) from None


def _check_workers(client: Any, needed: Plugins) -> None:
    _wait_for_a_worker(client)
    faults = []
    for address, has in client.run(Plugins.installed, on_error="return").items():
        if not isinstance(has, OSError):  # One that has just died is no matter.
            faults += needed.faults_of(address, has if isinstance(has, Plugins) else Plugins())
    _refuse(faults)


def _refuse(faults: list[str]) -> None:
    if faults:
        raise PluginError("\n".join(faults))
