"""Running batches on a Dask cluster."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from quillprint.blas import one_thread
from quillprint.discovery import catalogue
from quillprint.errors import InputError, PluginError
from quillprint.processes import in_order
from quillprint.recipes.tables import versions_of

_SECONDS_TO_CONNECT = 10


def map_on_cluster(
    scheduler: Any, work: Callable[[Any, Any], Any], shared: Any, batches: Iterator[Any]
) -> Iterator[Any]:
    with _connected(scheduler) as client:
        _check_workers(client, versions_of(shared))
        # A task's result, unlike scattered data, is made again if its worker dies.
        held = _submit(client, _keep, _Parcel(shared))

        def submit(batch: Any) -> Any:
            return _submit(client, _run, work, held, _Parcel(batch))

        yield from in_order(submit, batches, 2 * max(sum(client.nthreads().values()), 1))


def _submit(client: Any, *call: Any) -> Any:
    import dask

    # Dask warns of large tasks, which these are on purpose; only a few are under way at a time.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        return client.submit(*call, pure=False)


class _Parcel:
    """Keeps Dask from searching a large value for tasks, and from taking a tuple for one."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _keep(parcel: _Parcel) -> _Parcel:
    return parcel


def _run(work: Callable[[Any, Any], Any], shared: _Parcel, batch: _Parcel) -> Any:
    with one_thread():
        return work(shared.content, batch.content)


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    if not isinstance(scheduler, str):
        yield scheduler
        return
    try:
        from distributed import Client
    except ImportError:
        raise PluginError(
            'a scheduler needs Dask. Install the extra: pip install ".[distributed]"'
        ) from None
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{scheduler}: no Dask scheduler answers there ({error}).") from error
    with client:
        yield client


def _check_workers(client: Any, needed: Mapping[str, str]) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
    except TimeoutError:
        raise InputError("the Dask cluster has no workers. Start one with `dask worker`.") from None
    problems = []
    for address, installed in client.run(_installed, on_error="return").items():
        for plugin, version in needed.items():
            has = installed.get(plugin) if isinstance(installed, dict) else None
            if has != version:
                problems.append(
                    f'the worker {address} needs the plugin "{plugin}" {version}, and has '
                    f"{has or 'none'}. Install it there, and start the worker again."
                )
    if problems:
        raise PluginError("\n".join(problems))


def _installed() -> dict[str, str]:
    return {entry.plugin: entry.version for entry in catalogue().entries}
