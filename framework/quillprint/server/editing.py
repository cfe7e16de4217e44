"""Preparing a case's next run: its files, the corrections to them, and its method.

Each change is answered with the part of the page that shows it.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated, Any

import attrs
from fastapi import APIRouter, Form, Request, Response

from quillprint.cases.corrections import Correction
from quillprint.cli.parameters import parameter
from quillprint.errors import InputError
from quillprint.server import collections, students, uploads, views
from quillprint.server.activity import Activity
from quillprint.server.batches import copy, following
from quillprint.server.drafts import Draft, settings_of
from quillprint.server.home import Home, checked_name
from quillprint.server.jobs import options_of, survey
from quillprint.server.questions import Field
from quillprint.server.refusals import RefusalError
from quillprint.server.runner import Runner

Text = Annotated[str, Form()]

# The page waits for this, and has no button to cancel it.
_MINUTES_TO_READ = 5


def router(home: Home, runner: Runner, activity: Activity) -> APIRouter:
    app = APIRouter(prefix="/cases/{id}", include_in_schema=False)
    # The changes to one case are made one after another.
    turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @asynccontextmanager
    async def changing(id: str, name: str) -> AsyncIterator[tuple[Draft, Field]]:
        draft = Draft(home, id)
        field = draft.field(name)
        async with turns[id]:
            activity.check_idle(draft)
            yield draft, field

    @app.get("/files/{name}")
    async def show(id: str, name: str) -> Response:
        """Show a field, after reading its files if they are new."""
        draft, failure = Draft(home, id), None
        field = draft.field(name)
        async with turns[id]:
            if draft.rows(field) is None:
                paths = [path for one in draft.read_with(field) for path in draft.paths(one)]
                job = partial(survey, draft.folder / "files", paths)
                try:
                    with home.scratch_folder() as scratch:
                        async with asyncio.timeout(60 * _MINUTES_TO_READ):
                            draft.keep_rows(field, await runner.run(job, scratch, quick=True))
                except RefusalError as error:
                    failure = str(error)
                except TimeoutError:
                    failure = f"It took over {_MINUTES_TO_READ} minutes. A file may be damaged."
            view = await asyncio.to_thread(views.field_view, draft, field, failure)
        return await asyncio.to_thread(partial(views.page, "field.html", id=id, view=view))

    @app.post("/files/{name}")
    async def add(id: str, name: str, request: Request) -> Response:
        async with changing(id, name) as (draft, field), uploads.form_of(request) as form:
            draft.forget_rows(field)
            files = draft.files(field)
            with home.scratch_folder() as scratch:
                new = uploads.files_in(form, "files")
                await asyncio.to_thread(uploads.add, new, files, scratch)
            if isinstance(saved := form.get("collection"), str) and saved:
                draft.correct(await asyncio.to_thread(collections.put_into, home, saved, files))
        return await show(id, name)

    @app.post("/files/{name}/remove")
    async def remove(id: str, name: str, key: Text = "") -> Response:
        """Remove the file, the folder or the archive that has this key, or else all."""
        async with changing(id, name) as (draft, field):
            names = [batch.name for batch in draft.files(field).folders()]
            if key:
                view = views.field_view(draft, field)
                files = [row for row in view["rows"] if row["is_file"]]
                names = [_keyed([*files, *view["packages"]], key)["file"]]
            await asyncio.to_thread(draft.remove, field, names)
        return await show(id, name)

    @app.post("/files/{name}/correct")
    async def correct(id: str, name: str, key: Text, author: Text = "", use: Text = "") -> Response:
        """Change a row's author or whether it is used. The key "unnamed" is each without one."""
        async with changing(id, name) as (draft, field):
            rows = views.field_view(draft, field)["rows"]
            if key == "unnamed":
                groups = [row["group"] for row in rows if not (row["author"] or "error" in row)]
            else:
                groups = [_keyed(rows, key)["group"]]
            earlier = {one.group: one for one in draft.corrections(field)}
            change: dict[str, Any] = {"left_out": use == "false"}
            if not use:
                change = {"new_author": checked_name(author) if author.strip() else None}
            changes = [attrs.evolve(earlier.get(g, Correction(*g)), **change) for g in groups]
            await asyncio.to_thread(students.correct, draft, field, changes)
        return await show(id, name)

    @app.post("/files/{name}/save")
    async def save(id: str, name: str, title: Text = "") -> Response:
        async with changing(id, name) as (draft, field):
            if not draft.paths(field):
                raise InputError("There are no files to save.")
            with home.scratch_folder() as filled:
                saved = collections.files_in(filled)
                places = await asyncio.to_thread(saved.take, draft.files(field), copy)
                fixes = following(draft.corrections(field), places)
                collections.add(home, filled, checked_name(title), fixes)
        return await show(id, name)

    @app.post("/choices")
    async def choose(id: str, key: Text, value: Text = "") -> dict[str, str]:
        draft = Draft(home, id)
        if not draft.question or key not in draft.question.choices:
            raise InputError("There is no such choice.", code="not-found")
        choices = {name: one for name, one in draft.about["choices"].items() if name != key}
        if value := value.strip():
            parameter(draft.about["task"], key).parse(value)
        draft.update(choices=choices | ({key: value} if value else {}))
        return {}

    @app.post("/options")
    async def set_option(id: str, recipe: Text = "", key: Text = "", value: Text = "") -> Response:
        """Pick a recipe or set one of its options, and show them. What is refused is not kept."""
        draft = Draft(home, id)
        async with turns[id]:
            about = draft.about
            options: dict[str, str] = {} if recipe else about["options"]
            if key:  # Another component has other options.
                options = {k: v for k, v in options.items() if not f"{k}.".startswith(f"{key}.")}
                options |= {key: value.strip()} if value.strip() else {}
            recipe = recipe or about["recipe"]
            with home.scratch_folder() as scratch:
                job = partial(options_of, about["task"], recipe, settings_of(options))
                schema = await runner.run(job, scratch, quick=True)
            draft.update(recipe=recipe, options=options)
        tree = views.options_view(schema, options)
        return views.page("options.html", id=id, tree=tree, recipe=recipe, changed=len(options))

    return app


def _keyed(items: list[dict[str, Any]], key: str) -> dict[str, Any]:
    for item in items:
        if item["key"] == key:
            return item
    raise InputError("This list has changed. Reload the page.", code="not-found")
