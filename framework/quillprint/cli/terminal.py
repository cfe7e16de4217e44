"""Writing to a terminal: users' text stays text, tables fit, and progress shows only there."""

import re
import shutil
import sys
import textwrap
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

# Control characters could move the cursor or recolour the screen; these others reorder a line.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Shorter work is over before a bar could be read.
_SECONDS_BEFORE_PROGRESS = 1.0


def inert(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def _wrapped(line: str, width: int) -> str:
    indent = " " * (len(line) - len(line.lstrip(" ")))
    return textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)


class Terminal:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def write(self, line: str) -> None:
        """A line for a program to read, as it is and at once."""
        if self._bar and sys.stdout.isatty():
            self._clear()
        print(line, flush=True)

    def say(self, text: str) -> None:
        """Prose, wrapped to the terminal's width; each line keeps its indent."""
        width = shutil.get_terminal_size().columns
        self.show("\n".join(_wrapped(line, width) for line in inert(text).split("\n")))

    def show(self, text: str) -> None:
        """Text whose lines must stay as they are."""
        self._clear()
        print(inert(text))

    def warn(self, text: str) -> None:
        self._clear()
        print(inert(text), file=sys.stderr)

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Floats get three decimals, and None a dash. A cell too long for the width is folded."""
        from quillprint.cli.table import lay_out

        self.show(lay_out(columns, rows))

    def progress(self, done: int, total: int | None) -> None:
        if not sys.stderr.isatty() or time.monotonic() - self._started < _SECONDS_BEFORE_PROGRESS:
            return
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bar.add_task("Working")
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, total=total)

    def _clear(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
