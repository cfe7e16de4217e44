"""Writing to a terminal: users' text stays text, tables fit, and progress shows only there."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Self

from quillprint.cli.progress import ProgressBar

# Control characters could move the cursor or recolour the screen; these others reorder a line.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def _wrapped(line: str, width: int) -> str:
    indent = " " * (len(line) - len(line.lstrip(" ")))
    return textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)


class Terminal:
    def __init__(self) -> None:
        self.bar = ProgressBar()

    def __enter__(self) -> Self:
        self.bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.bar.stop()

    def write(self, line: str) -> None:
        """A line for a program to read, as it is and at once."""
        with self.bar.hidden() if sys.stdout.isatty() else nullcontext():
            print(line, flush=True)

    def say(self, text: str) -> None:
        """Prose, wrapped to the terminal's width; each line keeps its indent."""
        width = shutil.get_terminal_size().columns
        self.show("\n".join(_wrapped(line, width) for line in inert(text).split("\n")))

    def show(self, text: str) -> None:
        """Text whose lines must stay as they are."""
        with self.bar.hidden():
            print(inert(text), flush=True)

    def warn(self, text: str) -> None:
        with self.bar.hidden():
            print(inert(text), file=sys.stderr)

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Floats get three decimals, and None a dash. A cell too long for the width is folded."""
        from quillprint.cli.table import lay_out

        self.show(lay_out(columns, rows))
