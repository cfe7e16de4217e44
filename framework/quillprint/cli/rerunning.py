"""Repeating the runs of a case. A run may be a stranger's, so it is given only what it kept."""

import json
import tempfile
import tomllib
from collections.abc import Callable, Iterable, Mapping
from contextlib import chdir
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import attrs

from quillprint.cases.agreement import differences
from quillprint.cases.folder import RESULTS, Case, run_folder
from quillprint.cases.restoring import Restored
from quillprint.cases.run import KeptRecipe, Run
from quillprint.cli.headless import HeadlessJob
from quillprint.cli.parameters import as_list, parameter
from quillprint.components import components_in
from quillprint.documents import Document
from quillprint.errors import InputError, QuillprintError, RecipeError
from quillprint.recipes.assembly import build_recipe
from quillprint.recipes.loading import is_named, load_recipe, with_files
from quillprint.recipes.recipe import Fitted, Recipe
from quillprint.recipes.untrusted import load_untrusted_recipe, paths_in
from quillprint.tasks import TASKS
from quillprint.text_reuse.identity import Origin, StoredDocument

_MOST_DIFFERENCES = 10


@attrs.frozen
class Replay:
    """Whether one kept run gave its results again."""

    number: int
    # None if its record cannot be read.
    run: Run | None
    # The first few values that differ.
    differences: tuple[str, ...] = ()
    # Why it could not be repeated.
    reason: str | None = None
    page: str | None = None

    @property
    def agrees(self) -> bool:
        return not (self.differences or self.reason)


def replay_run(case: Case, number: int, altered: Iterable[str], **options: Any) -> Replay:
    """Repeat a run, unless its files are among `altered`. `options` are `HeadlessJob`'s.

    It changes the working folder of the process while the run lasts.
    """
    run = None
    try:
        run = case.run(number)
        own = [run_folder(number), *(one.kept for one in run.inputs if one.kept)]
        starts = tuple(f"{name}/" for name in own)
        if changed := [name for name in altered if f"{name}/".startswith(starts)]:
            raise InputError(f"{changed[0]} is not as it was kept.")
        with tempfile.TemporaryDirectory() as scratch:
            return _repeat(case, number, run, Restored(case, run, Path(scratch)), options)
    except QuillprintError as error:
        return Replay(number, run, reason=str(error))


def _repeat(
    case: Case, number: int, run: Run, restored: Restored, options: dict[str, Any]
) -> Replay:
    if run.task not in TASKS:
        raise InputError(f'there is no task "{run.task}" in this version of quillprint.')
    try:
        kept = [json.loads(line) for line in case.read(number, RESULTS).splitlines()]
        tables = {k: tomllib.loads(case.read(number, f"{k}.toml").decode()) for k in run.recipes}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{run_folder(number)}: is damaged: {error}") from error
    values = {}
    for name, given in run.arguments.items():
        if (one := parameter(run.task, name)).kind == "input":
            values[name] = one.parse([restored.place(path) for path in as_list(given)])
        elif one.kind == "value":
            values[name] = one.parse(given)
    with chdir(restored.folder):
        for name, recipe in run.recipes.items():
            if parameter(run.task, name).kind == "recipe":
                values[name] = _load(recipe, tables[name], restored)
        job = _ReplayJob(run.task, values, corrections=run.corrections, **options)
        job.origins = {restored.places[one.path]: one.origin for one in run.inputs if one.origin}
        outcome = job.outcome(run.command, case.digest(number))
    if not outcome.finished:
        return Replay(number, run, reason=restored.as_given(str(outcome.errors[-1])))
    found = differences(kept, list(map(json.loads, outcome.lines)), restored.as_given)
    page = outcome.page
    for root in restored.roots.values():
        page = page and page.replace(str(root), "")
    return Replay(number, run, tuple(islice(found, _MOST_DIFFERENCES)), page=page)


def _load(kept: KeptRecipe, table: dict[str, Any], restored: Restored) -> Recipe | Fitted:
    """Load a kept recipe, unless it would read a file that the case does not hold."""
    if kept.fitted:
        if not (folder := Path(restored.place(kept.name))).is_dir():
            raise RecipeError(f"{kept.name}: this fitted folder is not kept.")
        fitted: Fitted = load_recipe(folder)
        # What was learnt holds its word lists. Its recipe only says where they once were.
        unused = {id(one) for one in components_in(fitted.recipe)}
        _refuse_paths(tuple(one for one in components_in(fitted) if id(one) not in unused), set())
        return fitted
    recipe = build_recipe(_with_places(table, restored.places), kept.name)
    allowed = set(restored.places.values())
    if is_named(kept.name):
        allowed |= {path for _, _, path in paths_in(load_untrusted_recipe(kept.name))}
    _refuse_paths(recipe, allowed)
    return with_files(recipe)


def _refuse_paths(owner: object, allowed: set[str]) -> None:
    for key, _, path in paths_in(owner):
        if path not in allowed and PurePath(path).as_posix() not in allowed:
            message = f'{key}: the recipe names "{path}", which the case does not hold.'
            raise RecipeError(message, code="local-path", key=key)


def _with_places(value: Any, places: Mapping[str, str]) -> Any:
    """Point each absolute path in a recipe's table to its copy."""
    if isinstance(value, dict):
        return {key: _with_places(item, places) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_places(item, places) for item in value]
    if isinstance(value, str) and PurePath(value).anchor:
        return places.get(PurePath(value).as_posix(), value)
    return value


class _ReplayJob(HeadlessJob):
    """Tells each document where it first lay, so that it is known again in an index."""

    origins: Mapping[str, str] = {}

    def uncorrected(
        self, paths: list[str], on_error: Callable[[InputError], None]
    ) -> list[Document]:
        documents = super().uncorrected(paths, on_error)
        return list(map(self._with_origin, documents)) if self.origins else documents

    def _with_origin(self, document: Document) -> Document:
        file = PurePath(name := document.file.name if document.file else document.id)
        for place in (file, *file.parents):
            if origin := self.origins.get(place.as_posix()):
                path = str(origin / file.relative_to(place))
                fields = {
                    f.name: getattr(document, f.name) for f in attrs.fields(Document) if f.init
                }
                return StoredDocument(**fields, origin=Origin(path, document.id.removeprefix(name)))
        return document
