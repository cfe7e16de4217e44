"""One run of a command: its files, its recipe, its workers, its output and its failures."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from quillprint.cli import command_module
from quillprint.cli.lines import JsonLine, as_json, as_line
from quillprint.cli.options import check_settings
from quillprint.cli.terminal import Terminal
from quillprint.errors import InputError, QuillprintError

if TYPE_CHECKING:
    from quillprint.cases.corrections import Correction
    from quillprint.cli.keeping import Keeper
    from quillprint.documents import Document
    from quillprint.reports.page import Report
    from quillprint.results import Result
    from quillprint.workers import Workers

R = TypeVar("R", bound="Result")
F = TypeVar("F")


class Job:
    def __init__(self, arguments: argparse.Namespace, terminal: Terminal | None = None) -> None:
        self.terminal = terminal or Terminal(vars(arguments))
        self.progress: Callable[[int, int | None], None] | None = self.terminal.bar.count
        # What is closed when the command ends.
        self.resources = ExitStack()
        self.failed = False
        self.errors: list[QuillprintError] = []
        self.json: bool = getattr(arguments, "json", False)
        # What `--report` will show. `results` fills it; a command may put a whole in its place.
        self.reported: list[Any] = []
        self.is_reported = bool(getattr(arguments, "report", None))
        # Every result as a JSON line, where they are wanted afterwards.
        self.lines: list[str] | None = None
        self.corrections: Sequence[Correction] = ()
        # Once the run is kept: its number in the case, and the case's digest.
        self.number: int | None = None
        self.digest: str | None = None
        self._arguments, self._options = arguments, vars(arguments)
        # Each warning and failure, in order, for the report to repeat.
        self._said: dict[str, None] = {}

    def run(self, command: Sequence[str]) -> bool:
        """Run the command, whose words are given for the record. Return whether it ran through."""
        try:
            with self.terminal, self.resources:
                keeper = self._start()
                command_module(self._arguments.command).run(self._arguments, self)
                self._finish(command, keeper)
        except QuillprintError as error:
            self.fail(error)
            return False
        return True

    def read(
        self, paths: Iterable[str] | str | None, faults: list[InputError] | None = None
    ) -> "list[Document]":
        """Read the paths, reporting each file that cannot be used. Stop if no document is left.

        Each such file's error is also added to `faults`.
        """

        def fail(error: InputError) -> None:
            self.fail(error)
            if faults is not None:
                faults.append(error)

        paths = [paths] if isinstance(paths, str) else list(paths or ())
        documents = self.documents(paths, fail)
        if paths and not documents:
            raise _SaidAlreadyError
        return documents

    def documents(
        self, paths: list[str], on_error: Callable[[InputError], None]
    ) -> "list[Document]":
        """Do the reading for `read`. A job without a terminal extends it."""
        from quillprint.reading.files import read

        encoding = self._options.get("encoding")
        return read(*paths, encoding=encoding, on_error=on_error, workers=self.workers)

    def fitted(
        self, recipes: list[Any], corpora: "list[list[Document]]", fit: Callable[[], F]
    ) -> F:
        """Call `fit`, which depends only on these recipes and corpora. A server remembers it."""
        return fit()

    @property
    def overrides(self) -> dict[str, Any]:
        return overrides_in(self._options)

    def recipe(self, task: str) -> Any:
        """Load the recipe that the options name, or else the task's default recipe."""
        from quillprint.recipes.loading import resolve

        named = self._options.get("recipe")
        return resolve(task if named is None else named, task, self.overrides)

    @cached_property
    def workers(self) -> "Workers":
        from quillprint.workers import Workers

        options = self._options
        workers = Workers(options.get("jobs"), options.get("scheduler"), self.progress, self.warn)
        return self.resources.enter_context(workers.kept())

    @property
    def writers(self) -> "Workers":
        """Workers that send finished JSON lines, where the results are needed for nothing else."""
        is_bare = self.json and not self.is_reported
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
        if not isinstance(error, _SaidAlreadyError) and str(error) not in self._said:
            self.errors.append(error)
            self._once(str(error))

    @contextmanager
    def going_on(self) -> Iterator[None]:
        """Report a failure within, so that it does not cost the run its report and its case."""
        try:
            yield
        except InputError as error:
            self.fail(error)

    @property
    def is_answered(self) -> bool:
        """Whether failures have left a result. It is known where a report or a case is wanted."""
        return not self.failed or bool(self.reported or self.lines)

    def report(self, command: Sequence[str]) -> "Report":
        from quillprint.reports.page import Report

        notes, spell = list(self._said), self.terminal.with_flags
        return Report(self.reported, notes=notes, command=command, case=self.digest, spell=spell)

    def _start(self) -> "Keeper | None":
        """Refuse what could not be written, before any work is spent on it."""
        from quillprint.cli.outputs import check_outputs

        check_outputs(self._options)
        if (folder := self._options.get("case")) is None:
            return None
        from quillprint.cases.writing import new_run
        from quillprint.cli.keeping import Keeper

        self.lines = []
        new = self.resources.enter_context(new_run(Path(folder)))
        return Keeper(new, self._arguments, self.overrides)

    def _finish(self, command: Sequence[str], keeper: "Keeper | None") -> None:
        if keeper:
            lines, said = self.lines or (), list(self._said)
            case = keeper.commit(command, lines, said, self.corrections, self.is_answered)
            self.number, self.digest = case.numbers[-1], case.digest()
            self.terminal.warn(f"Kept as run {self.number} of {case.folder}. Digest: {self.digest}")
        if (path := self._options.get("report")) and self.is_answered:
            self.report(command).save(path)
        elif path:
            self.terminal.warn(f"{path}: was not written, as there is no result.")

    def _unwritten(self, answers: Iterable[R | JsonLine | InputError]) -> Iterator[R]:
        for answer in answers:
            if isinstance(answer, InputError):
                self.fail(answer)
                continue
            self.warn(*answer.warnings)
            if self.is_reported:
                self.reported.append(answer)
            if self.json or self.lines is not None:
                line = answer.text if isinstance(answer, JsonLine) else as_json(answer.to_dict())
                if self.lines is not None:
                    self.lines.append(line)
            if self.json:
                self.terminal.write(line)
            elif not isinstance(answer, JsonLine):
                yield answer

    def _once(self, message: str, prefix: str = "") -> None:
        if message not in self._said:
            self._said[message] = None
            self.terminal.warn(prefix + message)


def overrides_in(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the changes to a recipe that `--language`, `--seed` and `--set` ask for."""
    from quillprint.recipes.edits import in_order
    from quillprint.recipes.loading import parse_setting

    given = {key: options[key] for key in ("language", "seed") if options.get(key) is not None}
    settings = in_order(map(parse_setting, options.get("set", ())))
    check_settings(settings.items())
    return given | settings


class _SaidAlreadyError(InputError):
    """The job cannot go on, and each cause has been named."""
