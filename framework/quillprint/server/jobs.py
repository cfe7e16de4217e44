"""The jobs that the server gives its worker processes. Each calls the commands' own code."""

import io
import tempfile
import zipfile
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import chdir
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import attrs

from quillprint.cases.corrections import Correction, group_of
from quillprint.cases.folder import Case
from quillprint.cli.headless import HeadlessJob, Outcome
from quillprint.cli.job import overrides_in
from quillprint.cli.parameters import parameters_of
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.output.files import write_file
from quillprint.reading.files import read
from quillprint.recipes.loading import resolve
from quillprint.recipes.recipe import Recipe
from quillprint.recipes.untrusted import load_untrusted_recipe
from quillprint.server.home import OWN_FILE
from quillprint.server.questions import in_the_apps_words
from quillprint.server.worker import report_progress

T = TypeVar("T")

# What this process has read from collections and has fitted, the latest last.
_remembered: dict[Hashable, Any] = {}
_MOST_REMEMBERED = 6


@attrs.frozen
class Order:
    """A task to run. Its values are parsed, and its paths lie within `folder`."""

    task: str
    values: Mapping[str, Any]
    folder: Path
    corrections: Sequence[Correction] = ()
    # For paths that are read together and hold only saved collections: the ids of those.
    collections: Mapping[tuple[str, ...], tuple[str, ...]] = attrs.Factory(dict)
    with_page: bool = False
    case: Path | None = None


def run_task(order: Order, **outputs: str) -> Outcome:
    """`outputs` are the command's options that say where to write."""
    parameters = parameters_of(order.task)
    given = {name: order.values[name] for name in parameters if name in order.values}
    command = [order.task, *(w for n, value in given.items() for w in parameters[n].words(value))]
    changes = {name: given.pop(name) for name in list(given) if parameters[name].kind == "override"}
    for name in given:
        if name != "recipe" and parameters[name].kind == "recipe":
            given[name] = load_untrusted_recipe(given[name])
    given["recipe"] = recipe_for(given.get("recipe", order.task), changes)
    with chdir(order.folder):
        job = _RememberingJob(
            order.task,
            given | outputs,
            corrections=order.corrections,
            case=order.case,
            with_page=order.with_page,
            progress=report_progress,
            spell=partial(in_the_apps_words, order.task) if order.case else None,
        )
        job.collections = order.collections
        return job.outcome(command)


def run_and_report(order: Order, reports: Path) -> Outcome:
    """Run a task, and keep its report and any sheets for students under the run's number."""
    sheets = Path(tempfile.gettempdir(), "sheets")
    outputs = {"sheets": str(sheets)} if "sheets" in parameters_of(order.task) else {}
    outcome = run_task(order, **outputs)
    if outcome.page:
        if outputs:
            with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                for sheet in sorted(sheets.glob("*.html")):
                    archive.write(sheet, sheet.name)
            write_file(reports / f"{outcome.number}.zip", OWN_FILE, packed.getvalue())
        write_file(reports / f"{outcome.number}.html", OWN_FILE, outcome.page.encode())
    return attrs.evolve(outcome, lines=[], page=None)


def check_case(task: str, folder: Path, reports: Path) -> dict[str, Any]:
    """Replay a case, and make the reports that it lacks."""
    from quillprint.cli.rerunning import replay_run

    case, runs = Case(folder), {}
    faults, spell = case.faults(), partial(in_the_apps_words, task)
    for done, number in enumerate(case.numbers):
        report_progress(done, len(case.numbers))
        report = reports / f"{number}.html"
        replay = replay_run(case, number, faults, with_page=not report.exists(), spell=spell)
        if replay.page:
            write_file(report, OWN_FILE, replay.page.encode())
        runs[str(number)] = [*filter(None, [replay.reason]), *replay.differences]
    altered = [str(fault).removeprefix(f"{folder}/") for fault in faults.values()]
    return {"altered": altered, "runs": runs}


def survey(folder: Path, paths: Sequence[str]) -> list[dict[str, Any]]:
    """Describe what is read from these paths: a row for each failure, and each file and author."""
    from quillprint.tokenization.recipe import TokensRecipe

    errors: list[InputError] = []
    groups: dict[tuple[str, str | None], list[Document]] = {}
    with chdir(folder):
        for document in read(*paths, on_error=errors.append):
            groups.setdefault(group_of(document), []).append(document)
    # A sender's messages are cut as one text, which is quicker and shows their language better.
    texts = [
        own[0] if len(own) == 1 else Document(own[0].id, "\n\n".join(one.text for one in own))
        for own in groups.values()
    ]
    rows: list[dict[str, Any]] = [
        {"file": error.file or "", "author": None, "error": str(error)} for error in errors
    ]
    cuts = TokensRecipe().cut(texts)
    for ((file, author), own), text, cut in zip(groups.items(), texts, cuts, strict=True):
        counts = {"texts": len(own), "words": len(cut.words), "language": cut.language}
        warnings = list(dict.fromkeys(note for one in own for note in one.warnings))
        names = {"file": file, "author": author, "id": own[0].id, "sha256": text.sha256}
        rows.append(names | counts | {"warnings": warnings[:3]})
    return rows


def options_of(task: str, name: str, settings: Sequence[str]) -> dict[str, Any]:
    from quillprint.schemas import options_schema

    return dict(options_schema(resolve(recipe_for(name, {"set": settings}), task))["properties"])


def recipe_for(name: str, changes: Mapping[str, Any]) -> Recipe:
    """Load an installed recipe with `set`, `language` and `seed`, none of which may name a file."""
    frozen = ((key, tuple(value) if key == "set" else value) for key, value in changes.items())
    return _loaded(name, tuple(frozen))


@lru_cache(maxsize=16)
def _loaded(name: str, changes: tuple[tuple[str, Any], ...]) -> Recipe:
    return load_untrusted_recipe(name, overrides_in(dict(changes)))


class _RememberingJob(HeadlessJob):
    """Reads a saved collection once, and fits a recipe on the same texts once."""

    collections: Mapping[tuple[str, ...], tuple[str, ...]] = {}

    def uncorrected(
        self, paths: list[str], on_error: Callable[[InputError], None]
    ) -> list[Document]:
        plainly = super().uncorrected
        if not (ids := self.collections.get(tuple(paths))):
            return plainly(paths, on_error)

        def with_errors() -> tuple[list[Document], list[InputError]]:
            errors: list[InputError] = []
            return plainly(paths, errors.append), errors

        documents, errors = _once((ids, tuple(paths), self._options.get("encoding")), with_errors)
        for error in errors:
            on_error(error)
        return list(documents)

    def fitted(self, recipes: list[Any], corpora: list[list[Document]], fit: Callable[[], T]) -> T:
        if not all(corpora):
            return fit()
        named = tuple((one, one and one.name) for one in recipes)
        return _once((named, *(tuple((d, d.file) for d in texts) for texts in corpora)), fit)


def _once(key: Hashable, make: Callable[[], T]) -> T:
    value: T = _remembered.pop(key) if key in _remembered else make()
    _remembered[key] = value
    if len(_remembered) > _MOST_REMEMBERED:
        del _remembered[next(iter(_remembered))]
    return value
