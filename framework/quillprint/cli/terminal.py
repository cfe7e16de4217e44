"""Writing to a terminal: users' text stays text, tables fit, and progress shows only there."""

import io
import re
import shlex
import shutil
import sys
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, Self, TextIO

from quillprint.cli.progress import ProgressBar
from quillprint.errors import respell

# Control characters could move the cursor or recolour the screen; these others reorder a line.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class OutputError(Exception):
    """Standard output is full or closed. The message is the cause."""


@contextmanager
def standard_output() -> Iterator[TextIO]:
    """Yield standard output and flush it. A reader that has left raises `BrokenPipeError`."""
    try:
        yield sys.stdout
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(error.strerror) from error


def inert(text: str) -> str:
    """Escape the characters that would act on a terminal."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def _wrapped(line: str, width: int) -> str:
    indent = " " * (len(line) - len(line.lstrip(" ")))
    return textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else inert(str(value)).replace("\n", " ")


class Terminal:
    def __init__(self, options: Collection[str] = ()) -> None:
        """`options` are the names of the command's options, to which messages may point."""
        self.bar = ProgressBar()
        self._options = options

    def __enter__(self) -> Self:
        self.bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.bar.stop()

    @contextmanager
    def output(self) -> Iterator[TextIO]:
        """Yield standard output, with the progress bar out of its way."""
        with self.bar.hidden(), standard_output() as stream:
            yield stream

    def write(self, line: str) -> None:
        """Write a line for a program to read, unchanged and at once."""
        with self.output() if sys.stdout.isatty() else standard_output() as stream:
            print(line, file=stream)

    def say(self, text: str) -> None:
        """Write prose wrapped to the terminal's width. Each line keeps its indent."""
        width = shutil.get_terminal_size().columns
        lines = inert(self.with_flags(text)).split("\n")
        self.show("\n".join(_wrapped(line, width) for line in lines))

    def show(self, text: str) -> None:
        """Write text without wrapping its lines."""
        with self.output() as stream:
            print(inert(text), file=stream)

    def warn(self, text: str) -> None:
        with self.bar.hidden(), suppress(OSError):
            print(inert(self.with_flags(text)), file=sys.stderr)

    def with_flags(self, message: str) -> str:
        """Spell the keywords in one of the library's messages as this command's flags."""
        return respell(message, self._flag)

    def _flag(self, name: str, value: str) -> str:
        if name in self._options or value in ("", "True"):
            flag = f"--{name.replace('_', '-')}"
            return flag if value in ("", "True") else f"{flag} {shlex.quote(value)}"
        setting = f"{name}={value}"
        return f"--set {shlex.quote(setting)}" if "set" in self._options else f"`{setting}`"

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Write a table that fits the terminal, or 80 columns in a pipe, by folding long cells."""
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        body = list(rows)
        table = Table(box=None, pad_edge=False, padding=(0, 1))
        for place, name in enumerate(columns):
            is_number = any(isinstance(row[place], int | float) for row in body)
            justify: Literal["left", "right"] = "right" if is_number else "left"
            table.add_column(Text(_cell(name)), justify=justify, overflow="fold")
        for row in body:
            table.add_row(*(Text(_cell(value)) for value in row))
        width = shutil.get_terminal_size().columns
        Console(
            file=(drawn := io.StringIO()), width=width, color_system=None, force_jupyter=False
        ).print(table)
        self.show("\n".join(line.rstrip() for line in drawn.getvalue().splitlines()))
