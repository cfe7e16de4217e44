"""The app's pages, and what is done to a case as a whole."""

import asyncio
import re
from contextlib import ExitStack, suppress
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from starlette.background import BackgroundTask
from starlette.responses import FileResponse, RedirectResponse

from quillprint.cases.archive import pack
from quillprint.cases.folder import Case
from quillprint.errors import InputError
from quillprint.reports.templating import asset
from quillprint.server import collections, uploads, views
from quillprint.server.activity import Activity
from quillprint.server.drafts import Draft
from quillprint.server.home import Home, checked_name
from quillprint.server.importing import imported
from quillprint.server.questions import QUESTIONS, in_the_apps_words
from quillprint.server.runner import Runner

Number = Annotated[int, Path(lt=10**9)]

# A report has a policy of its own. This one keeps its scripts from acting as the app.
_REPORT_POLICY = "sandbox allow-scripts allow-downloads allow-modals; frame-ancestors 'self'"


def router(home: Home, runner: Runner, activity: Activity) -> APIRouter:
    app = APIRouter(include_in_schema=False)

    def to_case(id: str) -> Response:
        return RedirectResponse(f"/cases/{id}", 303)

    @app.get("/app.css")
    async def style() -> Response:
        return Response(views.style(), media_type="text/css")

    @app.get("/app.js")
    async def script() -> Response:
        return Response(asset(__package__, "app.js"), media_type="text/javascript")

    @app.get("/")
    def start() -> Response:
        cases = []
        for draft in (Draft(home, id) for id in home.cases.ids()):
            with suppress(InputError):  # It was deleted a moment ago.
                if not draft.is_empty:
                    cases.append(_summary(draft) | {"is_busy": bool(activity.progress(draft.id))})
        cases.sort(key=lambda case: case["created"], reverse=True)
        saved = collections.listed(home)
        return views.page("start.html", questions=QUESTIONS, cases=cases, saved=saved, home=home)

    @app.post("/cases")
    async def begin(task: str, example: bool = False) -> Response:
        draft = Draft.of_question(home, task, example)
        if example:
            activity.run(draft)
        return to_case(draft.id)

    @app.post("/import")
    async def import_case(request: Request) -> dict[str, str]:
        async with uploads.form_of(request) as form:
            if len(files := uploads.files_in(form, "files")) != 1:
                raise InputError("Choose one ZIP archive of a case.")
            return {"go": f"/cases/{await asyncio.to_thread(imported, home, files[0])}"}

    @app.get("/cases/{id}")
    async def show_case(id: str, asked: bool = False) -> Response:
        draft = Draft(home, id)
        # A short run may end before the page that would wait for it is loaded.
        if asked and (answer := draft.about.get("answer")):
            return RedirectResponse(f"/cases/{id}/runs/{answer}", 303)
        return await asyncio.to_thread(_case_page, draft, activity.progress(id))

    @app.post("/cases/{id}/name")
    async def rename(id: str, request: Request) -> dict[str, str]:
        async with uploads.form_of(request) as form:
            Draft(home, id).update(name=checked_name(form.get("name")))
        return {}

    @app.post("/cases/{id}/run")
    async def run(id: str) -> dict[str, str]:
        activity.run(Draft(home, id))
        return {"go": f"/cases/{id}?asked=true"}

    @app.post("/cases/{id}/check")
    async def check(id: str) -> dict[str, str]:
        activity.check(Draft(home, id))
        return {}

    @app.post("/cases/{id}/cancel")
    async def cancel(id: str) -> dict[str, str]:
        await activity.cancel(id)
        return {}

    @app.get("/cases/{id}/progress")
    async def progress(id: str) -> dict[str, Any]:
        if running := activity.progress(id):
            return running
        answer = Draft(home, id).about.get("answer")
        return {"go": f"/cases/{id}/runs/{answer}" if answer else f"/cases/{id}"}

    @app.delete("/cases/{id}")
    async def delete(id: str) -> dict[str, str]:
        await activity.cancel(id)
        await asyncio.to_thread(home.cases.delete, id)
        runner.forget()
        return {"go": "/"}

    @app.get("/cases/{id}/export")
    def export(id: str) -> Response:
        draft = Draft(home, id)
        case, name = Case(draft.folder / "case"), _file_name(draft)
        reports = {f"reports/run-{path.name}": path for path in draft.folder.glob("reports/*.html")}
        with ExitStack() as cleanup:
            target = cleanup.enter_context(home.scratch_folder()) / "case.zip"
            pack(case, target, name, reports)
            after = BackgroundTask(cleanup.pop_all().close)
        return FileResponse(target, filename=f"{name}.zip", background=after)

    @app.get("/cases/{id}/runs/{number}")
    def show_run(id: str, number: Number) -> Response:
        draft = Draft(home, id)
        if not (finding := draft.finding(number)):
            return to_case(id)
        shown: dict[str, Any] = {"about": draft.about, "has_sheets": draft.sheets(number).exists()}
        return views.page("run.html", id=id, number=number, finding=finding, **shown)

    @app.get("/cases/{id}/runs/{number}/sheets")
    def sheets(id: str, number: Number) -> Response:
        draft = Draft(home, id)
        if not draft.sheets(number).exists():
            raise InputError("This run has no sheets for students.", code="not-found")
        return FileResponse(draft.sheets(number), filename=f"{_file_name(draft)}, sheets.zip")

    @app.get("/cases/{id}/runs/{number}/report")
    def report(id: str, number: Number, save: bool = False) -> Response:
        draft = Draft(home, id)
        if not draft.finding(number):
            raise InputError("This run has no report.", code="not-found")
        name = f"{_file_name(draft)}, run {number}.html" if save else None
        policy = {"Content-Security-Policy": _REPORT_POLICY}
        return FileResponse(draft.report(number), headers=policy, filename=name)

    return app


def _file_name(draft: Draft) -> str:
    return re.sub(r'[\x00-\x1f\\/:*?"<>|]+', "-", draft.about["name"])[:60].strip(". ") or "case"


def _summary(draft: Draft) -> dict[str, Any]:
    numbers = [int(path.name) for path in draft.folder.glob("case/runs/*") if path.name.isdecimal()]
    finding = draft.finding(max(numbers)) if numbers else None
    more = {"id": draft.id, "question": draft.question, "runs": len(numbers), "finding": finding}
    return draft.about | more


def _case_page(draft: Draft, progress: dict[str, Any] | None) -> Response:
    about, question = draft.about, draft.question
    notice = None if progress else about.get("notice")
    try:
        runs, digest = views.runs_view(draft), draft.case.digest()
    except InputError as error:
        runs, digest, notice = [], "", str(error)
    return views.page(
        "case.html",
        id=draft.id,
        about=about,
        question=question,
        fields=[views.field_view(draft, field) for field in question.fields] if question else [],
        choices=views.choices_view(draft),
        recipes=views.recipes_for(about["task"]),
        runs=runs,
        digest=digest,
        progress=progress,
        notice=notice and in_the_apps_words(about["task"], notice),
    )
