"""What a worker process does around each job: it caps memory, and reports progress."""

import gc
import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# The file in a job's scratch folder that tells the server how far it is.
PROGRESS = "progress.json"
_WIDTH = 60


def in_worker(memory: int, scratch: Path, job: Callable[[], T]) -> T:
    # The server removes this folder, also after a job that was killed.
    tempfile.tempdir = str(scratch)
    report_progress(0, None)
    _cap(memory)
    modules = len(sys.modules)
    try:
        return job()
    finally:
        # A worker collects garbage between jobs, which takes longer than a short job unless the
        # modules' objects are set aside.
        if len(sys.modules) > modules:
            gc.collect()
            gc.freeze()


def report_progress(done: int, total: int | None) -> None:
    # It is written over in place, since some file systems flush a file that was truncated.
    (path := Path(tempfile.gettempdir(), PROGRESS)).touch()
    with path.open("r+") as file:
        file.write(json.dumps([done, total]).ljust(_WIDTH))


def progress_in(scratch: Path) -> tuple[int, int | None] | None:
    """Return the steps done and their total, or None if the job is still waiting its turn."""
    try:
        done, total = json.loads((scratch / PROGRESS).read_bytes())
    except FileNotFoundError:
        return None
    except ValueError:  # It is being written.
        return 0, None
    return done, total


def _cap(memory: int) -> None:
    # Windows has no such limit, and macOS may refuse it.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
