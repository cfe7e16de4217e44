"""One run of a command: its files, its recipe, its workers, its output and its failures."""

import argparse
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from quillprint.cli.lines import JsonLine, as_json, as_line
from quillprint.cli.terminal import Terminal
from quillprint.errors import InputError, QuillprintError

if TYPE_CHECKING:
    from quillprint.documents import Document
    from quillprint.results import Result
    from quillprint.workers import Workers

R = TypeVar("R", bound="Result")


class Job:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.terminal = Terminal(vars(arguments))
        # What is closed when the command ends.
        self.resources = ExitStack()
        self.failed = False
        self.json: bool = getattr(arguments, "json", False)
        # What `--report` will show. `results` fills it; a command may put a whole in its place.
        self.reported: list[Any] = []
        self._options = vars(arguments)
        # Each warning and failure, in order, for the report to repeat.
        self._said: dict[str, None] = {}

    def read(
        self, paths: Iterable[str] | str | None, faults: list[InputError] | None = None
    ) -> "list[Document]":
        """Read the paths, reporting each file that cannot be used. Stop if no document is left.

        Each such file's error is also added to `faults`.
        """
        from quillprint.reading.files import read

        def fail(error: InputError) -> None:
            self.fail(error)
            if faults is not None:
                faults.append(error)

        paths = [paths] if isinstance(paths, str) else list(paths or ())
        encoding = self._options.get("encoding")
        documents = read(*paths, encoding=encoding, on_error=fail, workers=self.workers)
        if paths and not documents:
            raise _SaidAlreadyError
        return documents

    @property
    def overrides(self) -> dict[str, Any]:
        from quillprint.recipes.loading import parse_setting

        given = {key: self._options.get(key) for key in ("language", "seed")}
        settings = dict(map(parse_setting, self._options.get("set", ())))
        return {key: value for key, value in given.items() if value is not None} | settings

    def recipe(self, task: str) -> Any:
        """Load the recipe that the options name, or else the task's default recipe."""
        from quillprint.recipes.loading import resolve

        named = self._options.get("recipe")
        return resolve(task if named is None else named, task, self.overrides)

    @cached_property
    def workers(self) -> "Workers":
        from quillprint.workers import Workers

        options = self._options
        workers = Workers(
            options.get("jobs"), options.get("scheduler"), self.terminal.bar.count, self.warn
        )
        return self.resources.enter_context(workers.kept())

    @property
    def writers(self) -> "Workers":
        """Workers that send finished JSON lines, where the results are needed for nothing else."""
        is_bare = self.json and not self._options.get("report")
        return self.workers.finishing(as_line) if is_bare else self.workers

    def results(self, answers: Iterable[R | JsonLine | InputError]) -> list[R]:
        """Report failures and warnings as they come. With `--json`, write each result at once.

        Returns the results that are left for the command to show as a table.
        """
        return list(self._unwritten(answers))

    def line(self, record: Mapping[str, Any]) -> None:
        self.terminal.write(as_json(record))

    def warn(self, *warnings: str) -> None:
        for warning in warnings:
            self._once(warning, "warning: ")

    def fail(self, error: QuillprintError) -> None:
        self.failed = True
        if not isinstance(error, _SaidAlreadyError):
            self._once(str(error))

    def start(self) -> None:
        """Refuse a report that could not be written, before any work is spent on it."""
        if (path := self._options.get("report")) is not None:
            from quillprint.output.files import check_file
            from quillprint.reports.destination import REPORT

            check_file(Path(path), REPORT)

    def finish(self, command: Sequence[str]) -> None:
        if path := self._options.get("report"):
            from quillprint.reports.page import Report

            Report(self.reported, notes=list(self._said), command=command).save(path)

    def _unwritten(self, answers: Iterable[R | JsonLine | InputError]) -> Iterator[R]:
        for answer in answers:
            if isinstance(answer, InputError):
                self.fail(answer)
                continue
            self.warn(*answer.warnings)
            if self._options.get("report"):
                self.reported.append(answer)
            if isinstance(answer, JsonLine):
                self.terminal.write(answer.text)
            elif self.json:
                self.line(answer.to_dict())
            else:
                yield answer

    def _once(self, message: str, prefix: str = "") -> None:
        if message not in self._said:
            self._said[message] = None
            self.terminal.warn(prefix + message)


class _SaidAlreadyError(InputError):
    """The job cannot go on, and each cause has been named."""
