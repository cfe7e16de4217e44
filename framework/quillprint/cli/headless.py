"""Running a task's command with no terminal, as `replay` and the server do.

The command's own code does the work, so its lines are those that `--json` writes.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from quillprint.cases.corrections import Correction, corrected
from quillprint.cli.job import Job
from quillprint.cli.parameters import namespace
from quillprint.cli.terminal import Terminal
from quillprint.documents import Document
from quillprint.errors import InputError, QuillprintError


@attrs.frozen
class Outcome:
    """What a run gave. It may have lines beside its errors, as a batch goes on after a bad file."""

    lines: list[str]
    errors: list[QuillprintError]
    # Whether the task ran to its end.
    finished: bool
    # The report's HTML, if it was asked for and there is a result.
    page: str | None = None
    # Its number in the case, if it was kept.
    number: int | None = None


class _Silent(Terminal):
    def write(self, line: str) -> None:
        pass

    def show(self, text: str) -> None:
        pass

    def warn(self, text: str) -> None:
        pass


class HeadlessJob(Job):
    """A job made from parsed values by their parameters' names. A recipe is given loaded."""

    def __init__(
        self,
        task: str,
        values: Mapping[str, Any],
        *,
        corrections: Sequence[Correction] = (),
        case: Path | None = None,
        with_page: bool = False,
        jobs: int | None = None,
        progress: Callable[[int, int | None], None] | None = None,
        spell: Callable[[str], str] | None = None,
    ) -> None:
        """`spell` words the keywords in the report's messages, which are flags otherwise."""
        arguments = namespace(task, values)
        vars(arguments).update(json=True, case=case, jobs=jobs)
        super().__init__(arguments, _Silent(vars(arguments)))
        self.lines, self.corrections, self.progress = [], corrections, progress
        self.is_reported, self._spell = with_page, spell
        self.warn(*map(str, corrections))

    def outcome(self, command: Sequence[str] = (), digest: str | None = None) -> Outcome:
        """Run the task. `digest` is that of the case, where the run is a kept one."""
        self.digest = digest
        finished = self.run(command)
        page = None
        if finished and self.is_reported and self.is_answered:
            report = self.report(command)
            page = attrs.evolve(report, spell=self._spell or report.spell).html()
        return Outcome(self.lines or [], self.errors, finished, page, self.number)

    def documents(self, paths: list[str], on_error: Callable[[InputError], None]) -> list[Document]:
        left_out = {one.file for one in self.corrections if one.left_out and one.author is None}

        def fail(error: InputError) -> None:
            if error.file not in left_out:
                on_error(error)

        read = self.uncorrected(paths, fail)
        documents = list(corrected(read, self.corrections))
        if read and not documents:
            on_error(InputError(f"{paths[0]}: all of its texts were left out.", code="no-text"))
        return documents

    def uncorrected(
        self, paths: list[str], on_error: Callable[[InputError], None]
    ) -> list[Document]:
        return super().documents(paths, on_error)
