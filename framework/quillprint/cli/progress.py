"""Progress on long work, with an estimate once batches are counted. Only a terminal shows it."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

# Shorter work is over before a bar could be read.
_SECONDS_OF_SILENCE = 1.5


class ProgressBar:
    """A bar that appears when nothing has been written for a while, and is erased afterwards."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._silent = True
        self._counted: tuple[int, int | None] = 0, None
        self._shown: Progress | None = None

    def start(self) -> None:
        if sys.stderr.isatty():
            threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        with self.hidden():
            self._stopped.set()

    def count(self, done: int, total: int | None) -> None:
        """Record the batches done. After a stage's last batch the bar shows no estimate."""
        with self._lock:
            self._counted = (0, None) if done == total else (done, total)
            self._update()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Take the bar off the screen while something is written."""
        with self._lock:
            if self._shown:
                self._shown.stop()
            self._shown, self._silent = None, False
            yield

    def _watch(self) -> None:
        while not self._stopped.wait(_SECONDS_OF_SILENCE):
            with self._lock:
                if self._silent and not self._shown and not self._stopped.is_set():
                    from rich.console import Console
                    from rich.progress import Progress

                    console = Console(stderr=True)
                    self._shown = Progress(console=console, transient=True, redirect_stdout=False)
                    self._update()
                    self._shown.start()
                self._silent = True

    def _update(self) -> None:
        if not (bar := self._shown):
            return
        done, total = self._counted
        if not bar.tasks or bar.tasks[0].total != total:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task("Working", completed=done, total=total)
        bar.update(bar.task_ids[0], completed=done)
