"""The HTTP API: a form with a command's arguments goes in, and its JSON lines come out."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import attrs
from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData

from quillprint.cases.corrections import Correction
from quillprint.cli.parameters import parameter
from quillprint.errors import InputError
from quillprint.server import collections, uploads
from quillprint.server.batches import Batches, following, moved, numbered
from quillprint.server.home import Home, checked_name
from quillprint.server.jobs import Order, run_task
from quillprint.server.openapi import NEW_COLLECTION, is_offered
from quillprint.server.questions import field_of
from quillprint.server.refusals import body_of, status_of
from quillprint.server.runner import Runner
from quillprint.tasks import TASKS


def router(home: Home, runner: Runner) -> APIRouter:
    api = APIRouter(prefix="/api")

    def asking(task: str) -> Callable[..., Awaitable[Response]]:
        async def ask(request: Request) -> Response:
            with home.scratch_folder() as scratch:
                async with uploads.form_of(request) as form:
                    order = await asyncio.to_thread(_order, home, task, form, scratch)
                order = attrs.evolve(order, with_page=request.query_params.get("report") == "true")
                running = asyncio.ensure_future(runner.run(partial(run_task, order), scratch))
                leaving = asyncio.ensure_future(_until_it_leaves(request))
                leaving.add_done_callback(lambda _: running.cancel())
                try:
                    outcome = await running
                except asyncio.CancelledError:
                    return Response(status_code=503)
                finally:
                    leaving.cancel()
            results = f"[{','.join(outcome.lines)}]"
            if outcome.errors:
                first = outcome.errors[0 if outcome.finished else -1]
                more = {
                    "errors": list(map(body_of, outcome.errors)),
                    "results": json.loads(results),
                }
                body = json.dumps(body_of(first) | more)
                return Response(body, status_of(first), media_type="application/json")
            if outcome.page:
                return Response(outcome.page, media_type="text/html")
            return Response(results, media_type="application/json")

        return ask

    for name, task in TASKS.items():
        api.add_api_route(
            f"/{name}", asking(name), methods=["POST"], summary=task.summary, operation_id=name
        )

    @api.get("/collections", operation_id="list_collections")
    def list_collections() -> list[dict[str, Any]]:
        return collections.listed(home)

    @api.post("/collections", status_code=201, operation_id="save", openapi_extra=NEW_COLLECTION)
    async def save_a_collection(request: Request) -> dict[str, Any]:
        """Upload a reference or an archive once. Its `id` can then stand for its files."""
        with home.scratch_folder() as scratch:
            async with uploads.form_of(request) as form:
                name, files = checked_name(form.get("name")), uploads.files_in(form, "files")
                await asyncio.to_thread(uploads.save, files, collections.files_in(scratch))
            id = await asyncio.to_thread(collections.add, home, scratch, name)
        return collections.described(home, id)

    @api.delete("/collections/{id}", status_code=204, operation_id="delete_collection")
    def delete_a_collection(id: str) -> None:
        home.collections.delete(id)
        runner.forget()

    return api


async def _until_it_leaves(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _order(home: Home, task: str, form: FormData, scratch: Path) -> Order:
    """Check a form's fields, and lay its files out in a folder to run in."""
    (folder := scratch / "all-fields").mkdir()
    values: dict[str, Any] = {}
    corrections: list[Correction] = []
    saved = {}
    for name in form:
        one, files = parameter(task, name), uploads.files_in(form, name)
        texts = [part for part in form.getlist(name) if isinstance(part, str) and part]
        # A browser's form sends this for a file input that was left empty.
        files = [file for file in files if file.filename or file.size]
        if not is_offered(one):
            raise InputError(f"{name}: a folder cannot be named here.", code="local-path")
        if one.kind != "input":
            if files:
                raise InputError(f"{name}: takes a value, not a file.")
            values |= {name: one.parse(texts)} if texts else {}
            continue
        uploads.add(files, staged := Batches(scratch, name, field_of(task, name)), scratch)
        own = [fix for id in texts for fix in _put(home, id, staged)]
        places = _move(staged, paths := staged.paths(), folder)
        values[name] = [moved(path, places) for path in paths]
        corrections += following(own, places)
        if texts and not files:
            saved[tuple(values[name])] = tuple(texts)
    return Order(task, {k: v for k, v in values.items() if v != []}, folder, corrections, saved)


def _put(home: Home, id: str, staged: Batches) -> list[Correction]:
    try:
        return collections.put_into(home, id, staged, briefly=True)
    except InputError as error:
        message = "takes uploaded files or the id of a saved collection, and no path."
        raise InputError(f"{staged.name}: {message} {error}", code=error.code) from error


def _move(staged: Batches, paths: list[str], folder: Path) -> dict[str, str]:
    """Move a field's files into the folder, and return the new place of each batch.

    A file's id is the name that it was sent under, unless that name is taken, or its batch is what
    is read.
    """
    places = {}
    for batch in staged.folders():
        names = [entry.name for entry in batch.iterdir()]
        if batch.name in paths or any(os.path.lexists(folder / name) for name in names):
            free = next(one for one in numbered(folder / batch.name) if not os.path.lexists(one))
            places[batch.name] = batch.rename(free).name
        else:
            places[batch.name] = ""
            for name in names:
                (batch / name).rename(folder / name)
    return places
