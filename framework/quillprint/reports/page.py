"""A report on the results of one task: as a page, as figures, or in a notebook."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePath
from typing import Literal

import attrs

from quillprint.errors import InputError, listed
from quillprint.output.files import write_file, write_files
from quillprint.reports.destination import REPORT
from quillprint.reports.details import generic
from quillprint.reports.exhibits import Figure
from quillprint.reports.layout import to_html
from quillprint.reports.provenance import record_of
from quillprint.reports.sheet import Sheet
from quillprint.results import Result
from quillprint.tasks import TASKS, load

# For each kind of result, the module with its `QUESTION`, `LIMITS` and `sheet`.
_PAGES = {result: name for name, task in TASKS.items() for result in task.results}
_PAGES["Evaluation"] = "evaluate"
# The characters of users' text that a page has room for: about 16 MB in Cyrillic. A notebook
# keeps every output in its own file, so it gets less.
_PAGE_CHARACTERS, _NOTEBOOK_CHARACTERS = 8_000_000, 500_000


def _as_results(given: Result | Iterable[Result]) -> tuple[Result, ...]:
    results = (
        tuple(given) if isinstance(given, Iterable) and not isinstance(given, Result) else (given,)
    )
    for result in results:
        if not isinstance(result, Result):
            raise InputError(f"a report is made of results, not of {type(result).__name__}.")
    if len(tasks := {_task_of(result) for result in results}) > 1:
        raise InputError(f"a report is on one task, not on {' and '.join(sorted(tasks))}.")
    return results


def _task_of(result: Result) -> str:
    names = [cls.__name__ for cls in type(result).__mro__]
    return next((_PAGES[name] for name in names if name in _PAGES), names[0])


@attrs.frozen(repr=False)
class Report:
    """A report on results of one task, with further `notes` and the `command` that was run."""

    results: tuple[Result, ...] = attrs.field(converter=_as_results)
    notes: Sequence[str] = attrs.field(default=(), kw_only=True)
    command: Sequence[str] = attrs.field(default=(), kw_only=True)
    # The digest of the case that keeps the run.
    case: str | None = attrs.field(default=None, kw_only=True)
    # Rewrites the keywords in reasons and warnings, such as `reference=`, as the user knows them.
    spell: Callable[[str], str] = attrs.field(default=str, kw_only=True, eq=False)

    def __repr__(self) -> str:
        return f"<Report on {len(self.results)} results>"

    def html(self) -> str:
        """Return the whole page as HTML. It contains the texts that it is about."""
        return self._html(_PAGE_CHARACTERS)

    def save(self, path: str | Path) -> None:
        """Write the page. A file that is no report is never written over."""
        write_file(Path(path), REPORT, self.html().encode())

    def save_figures(self, folder: str | Path, format: Literal["svg", "png"] = "svg") -> list[Path]:
        """Write each figure to a file named after its title, and return the files.

        They take the place of the figures that were last saved there for this task and format.
        """
        from quillprint.reports.plotting import render

        if format not in ("svg", "png"):
            raise InputError(f'format: must be "svg" or "png", not "{format}".')
        sheet, question, _ = self._content(0)
        files, seen = [], Counter[str]()
        for number, own in enumerate([sheet, *(part for _, part in sheet.parts)]):
            for figure in (block for block in own.evidence if isinstance(block, Figure)):
                words = re.findall(r"\w+", f"{number or ''} {figure.title}".replace("'", ""))
                name = "-".join(words).lower()[:60] or "figure"
                seen[name] += 1
                name += f".{seen[name]}" * (seen[name] > 1)
                files.append((f"{name}.{format}", render(figure, format)))
        return write_files(Path(folder), f"{format} figures: {question}", files) if files else []

    def _repr_html_(self) -> str:
        """Show the page in a notebook, in a frame that keeps their styles apart."""
        page = html.escape(self._html(_NOTEBOOK_CHARACTERS))
        return (
            f'<iframe title="Report" sandbox="allow-scripts allow-downloads" srcdoc="{page}" '
            'style="width:100%;height:640px;border:1px solid #d9dee4;resize:vertical"></iframe>'
        )

    def _content(self, characters: int) -> tuple[Sheet, str, Sequence[str]]:
        """Return the sheet, the question that it answers, and the limits of the answer."""
        if not self.results:
            return Sheet(finding="There is no result to show."), "Report", ()
        if (task := _task_of(self.results[0])) not in _PAGES.values():
            return _plain_sheet(self.results), task, ()
        module = load(f"reports.tasks.{task}")
        room = {"characters": characters} if task == "reuse" else {}
        return module.sheet(self.results, **room), module.QUESTION, module.LIMITS

    def _html(self, characters: int) -> str:
        sheet, question, limits = self._content(characters)
        ids = [str(getattr(result, "id", "")) for result in self.results]
        return to_html(
            characters,
            self.spell,
            sheet=sheet,
            subject=PurePath(ids[0]).name if len(ids) == 1 else "",
            question=question,
            limits=limits,
            warnings=_warnings(sheet, self.notes),
            language=self.results[0].provenance.language or "" if self.results else "",
            record=record_of(self.results, self.command, self.case),
        )


def _warnings(sheet: Sheet, notes: Sequence[str]) -> list[str]:
    """List each warning once. One that concerns only some of a batch says which."""
    about: dict[str, list[str]] = {warning: [] for warning in (*notes, *sheet.warnings)}
    for name, part in sheet.parts:
        for warning in part.warnings:
            about.setdefault(warning, []).append(name)
    return [
        f"{listed(names)}: {warning}"
        if 0 < len(names) < len(sheet.parts) and not warning.partition(": ")[0].endswith(names[0])
        else warning
        for warning, names in about.items()
    ]


def _plain_sheet(results: Sequence[Result]) -> Sheet:
    """Show results that have no page of their own as tables of their JSON lines."""
    parts = []
    for number, result in enumerate(results, 1):
        line = {k: v for k, v in result.to_dict().items() if k not in ("warnings", "provenance")}
        name = str(line.get("id", f"Result {number}"))
        parts.append(
            (name, Sheet(finding=name, warnings=result.warnings, evidence=[*generic(line)]))
        )
    return parts[0][1] if len(parts) == 1 else Sheet(finding=f"{len(parts)} results", parts=parts)
