"""Putting the server together, and running it on this machine's loopback address."""

import json
import os
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from quillprint.errors import InputError, QuillprintError
from quillprint.server import api, editing, pages, views
from quillprint.server.access import Gate, Keys
from quillprint.server.activity import Activity
from quillprint.server.drafts import Draft
from quillprint.server.home import Home, opened
from quillprint.server.openapi import description
from quillprint.server.refusals import RefusalError, body_of, status_of
from quillprint.server.runner import Runner

HOST = "127.0.0.1"
# A bookmark works if the port stays the same. Any free one serves where this one is taken.
USUAL_PORT = 8765
_SECONDS_TO_FINISH = 2
_OPEN_FILES = 4096
_LOCKED_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def serve(
    port: int | None, folder: Path, memory: int, *, browser: bool, say: Callable[[str, Path], None]
) -> None:
    """Serve until the process is interrupted. `say` gets the address and the server's folder."""
    os.umask(0o077)
    with opened(folder) as home, _listening(port) as listener:
        # Large uploads pass through temporary files.
        tempfile.tempdir = str(home.scratch)
        # Workers inherit the path, and run among the uploads, where "" would find modules.
        sys.path[:] = map(os.path.abspath, sys.path)
        os.chdir(home.folder)
        _allow_open_files()
        keys, port = Keys(), listener.getsockname()[1]
        app = application(home, Runner(memory), keys, port)
        say(f"http://{HOST}:{port}/?token={keys.token}", home.folder)
        if browser:
            address = f"http://{HOST}:{port}/?token={keys.opening}"
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def application(home: Home, runner: Runner, keys: Keys, port: int) -> FastAPI:
    activity = Activity(home, runner)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        for id in home.cases.ids():
            if Draft(home, id).is_empty:
                home.cases.delete(id)
        yield
        await activity.stop()
        runner.forget()

    app = FastAPI(
        title="quillprint",
        version=version("quillprint"),
        lifespan=lifespan,
        openapi_url=None,
        # Nothing about users' requests leaves the machine, whatever the environment says.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.include_router(api.router(home, runner))
    app.include_router(pages.router(home, runner, activity))
    app.include_router(editing.router(home, runner, activity))
    app.add_api_route("/openapi.json", lambda: description(app), include_in_schema=False)
    faults = QuillprintError, RefusalError, HTTPException, RequestValidationError, ClientDisconnect
    for fault in (*faults, OSError):
        app.add_exception_handler(fault, _refuse)
    app.add_middleware(Gate, keys=keys, port=port, refuse=_refuse)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    """Answer with a page where a person opened the address, and with JSON otherwise."""
    if isinstance(error, HTTPException):
        code = "not-found" if error.status_code == 404 else "bad-input"
        error = RefusalError(error.status_code, code, f"{error.detail}.")
    elif isinstance(error, OSError):
        error = RefusalError(
            500, "failed", f"The server's folder cannot be used: {error.strerror}."
        )
    elif not isinstance(error, QuillprintError | RefusalError):
        error = RefusalError(400, "bad-input", "A part of the request is missing or wrong.")
    status = status_of(error)
    if request.headers.get("accept", "").startswith("text/html"):
        # Without the token, the style sheet cannot be fetched.
        style = views.style() if status in (401, 403) else None
        page = views.page("refused.html", status, message=str(error), style=style)
        if style:
            page.headers["Content-Security-Policy"] = _LOCKED_POLICY
        return page
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(json.dumps(body_of(error)), status, headers, "application/json")


def _allow_open_files() -> None:
    """Each large file of an upload is open until the last has arrived, and macOS allows 256."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            wanted = _OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _listening(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port), backlog=256)
    except (OSError, OverflowError) as error:
        if port is None:
            return _listening(0)
        raise InputError(
            f"--port {port}: cannot be used: {error}. With 0, any is taken."
        ) from error
    # Connections inherit it. Otherwise each short answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
