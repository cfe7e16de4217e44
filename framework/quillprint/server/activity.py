"""The app's runs and checks, which go on in the background and so outlast a reload."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from quillprint.errors import QuillprintError
from quillprint.server.drafts import Draft
from quillprint.server.home import Home, now
from quillprint.server.jobs import check_case, run_and_report
from quillprint.server.refusals import RefusalError
from quillprint.server.runner import Runner
from quillprint.server.worker import progress_in

_INTERRUPTED = "The last job was cut short when the server stopped. Nothing else was lost."
_WHICH_AUTHOR = (
    "In the lists below you can type an author's name, or untick what is to be left out."
)
_MOST_ERRORS = 10


class _Running(NamedTuple):
    task: asyncio.Task[None]
    scratch: Path
    started: float


class Activity:
    """At most one job for each case. How it ended is noted in the case's `notice` and `answer`."""

    def __init__(self, home: Home, runner: Runner) -> None:
        self._home, self._runner = home, runner
        self._running: dict[str, _Running] = {}

    def check_idle(self, draft: Draft) -> None:
        if draft.id in self._running:
            raise RefusalError(409, "busy", "This case is being worked on. Wait, or cancel that.")

    def run(self, draft: Draft) -> None:
        def noted(outcome: Any) -> dict[str, Any]:
            if outcome.finished and draft.finding(outcome.number):
                return {"answer": outcome.number}
            lines = ["The last run gave no answer.", *map(str, outcome.errors[-_MOST_ERRORS:])]
            if any(error.code == "which-author" for error in outcome.errors):
                lines.append(_WHICH_AUTHOR)
            return {"notice": "\n".join(lines)}

        self._start(draft, partial(run_and_report, draft.order(), draft.folder / "reports"), noted)
        draft.name_after_files()

    def check(self, draft: Draft) -> None:
        job = partial(
            check_case, draft.about["task"], draft.folder / "case", draft.folder / "reports"
        )
        self._start(draft, job, lambda found: {"check": found | {"time": now()}})

    def progress(self, id: str) -> dict[str, Any] | None:
        if not (running := self._running.get(id)):
            return None
        steps = progress_in(running.scratch)
        seconds = round(time.monotonic() - running.started)
        done, total = steps or (0, None)
        return {"waiting": steps is None, "done": done, "total": total, "seconds": seconds}

    async def cancel(self, id: str) -> None:
        if (running := self._running.get(id)) and not running.task.cancelling():
            running.task.cancel()
        if running:
            await asyncio.wait([running.task])

    async def stop(self) -> None:
        for id in list(self._running):
            await self.cancel(id)

    def _start(
        self, draft: Draft, job: Callable[[], Any], noted: Callable[[Any], dict[str, Any]]
    ) -> None:
        self.check_idle(draft)
        # This stays if the server is killed.
        draft.update(notice=_INTERRUPTED, answer=None)
        cleanup = ExitStack()
        scratch = cleanup.enter_context(self._home.scratch_folder())

        async def work() -> None:
            try:
                draft.update(**{"notice": None} | noted(await self._runner.run(job, scratch)))
            except (QuillprintError, RefusalError) as error:
                draft.update(notice=str(error))

        def finish(task: asyncio.Task[None]) -> None:
            with cleanup:
                del self._running[draft.id]
                if task.cancelled():
                    draft.update(notice="The job was cancelled.")

        task = asyncio.create_task(work())
        task.add_done_callback(finish)
        self._running[draft.id] = _Running(task, scratch, time.monotonic())
