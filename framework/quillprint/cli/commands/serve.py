"""`quillprint serve`."""

import argparse
import math
from importlib.util import find_spec
from pathlib import Path

from quillprint.cli.job import Job
from quillprint.errors import InputError, PluginError
from quillprint.tasks import load

EXAMPLE = "quillprint serve"

_NEEDED = ("fastapi", "uvicorn", "python_multipart")
# In gigabytes. A worker needs this much to start.
_LEAST_MEMORY = 0.5


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", metavar="N", type=int, help="0 picks a free one (default: 8765, if it is free)")
    add(
        "--home",
        metavar="DIR",
        default="~/.quillprint",
        help="for the cases (default: %(default)s)",
    )
    add("--no-browser", action="store_true", help="only print the address")
    add("--memory", metavar="GB", type=float, default=4.0, help="the cap on each job (default: 4)")


def run(arguments: argparse.Namespace, job: Job) -> None:
    if not all(map(find_spec, _NEEDED)):
        raise PluginError('serve: this needs the extra "app": pip install "quillprint[app]"')
    if not _LEAST_MEMORY <= arguments.memory < math.inf:
        raise InputError(f"--memory: must be at least {_LEAST_MEMORY}, not {arguments.memory}.")
    job.terminal.bar.stop()

    def say(address: str, home: Path) -> None:
        job.terminal.write(address)
        job.terminal.warn(
            f"Open this address in a browser. Cases are kept in {home}. Ctrl-C stops."
        )

    # It is loaded by name, since the server imports the commands.
    serve, memory = load("server.program:serve"), int(arguments.memory * 10**9)
    serve(arguments.port, Path(arguments.home), memory, browser=not arguments.no_browser, say=say)
