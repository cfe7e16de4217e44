"""The entry point: choose the command, import it alone, and turn errors into exit codes."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from quillprint.cli import command_module
from quillprint.cli.options import StorePathOnce, add_options
from quillprint.cli.parser import CommandParser
from quillprint.cli.terminal import OutputError, standard_output
from quillprint.errors import suggest
from quillprint.tasks import TASKS

COMMANDS = {name: task.summary for name, task in TASKS.items()} | {
    "index": "Keep an archive to search for reuse.",
    "evaluate": "Measure recipes on labelled data.",
    "fit": "Fit a recipe once, and keep it in a folder.",
    "serve": "Open the app in a browser, and answer requests over HTTP.",
    "replay": "Check a case's files, and repeat its runs.",
    "plugins": "List the installed components, or describe one.",
    "recipes": "List the named recipes, or show one.",
    "schema": "Print the JSON Schema of a task's lines, or of a recipe.",
}

# As a shell reports a process that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def program() -> int:
    """Run `main` as a process of its own, which may tune the interpreter as a library must not."""
    code = main(prepare=_tune_process)
    gc.freeze()
    return code


def _tune_process() -> None:
    from quillprint.workers.blas import ONE_THREAD
    from quillprint.workers.worker import GC_THRESHOLD

    gc.set_threshold(GC_THRESHOLD)
    os.environ.update(ONE_THREAD)


def main(argv: Sequence[str] | None = None, prepare: Callable[[], None] = lambda: None) -> int:
    """Run a command and return its exit code. `prepare` is called just before the job starts."""
    words = sys.argv[1:] if argv is None else list(argv)
    if sys.stderr is None:  # It was closed. Workers inherit it, so it needs a descriptor.
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
        os.set_inheritable(sys.stderr.fileno(), True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if sys.stdout is None:
            raise OutputError("it is closed")
        try:
            arguments = _parse(words)
        finally:
            with standard_output():  # This flushes what `--help` wrote.
                pass
        prepare()
        return _run(arguments, words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except OutputError as error:
        _discard_output()
        print(f"standard output: cannot be written: {error}.", file=sys.stderr)
        return 1


def _discard_output() -> None:
    """Send standard output to the null device, or Python's last flush would fail aloud."""
    if sys.stdout is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(arguments: argparse.Namespace, words: Sequence[str]) -> int:
    from quillprint.cli.job import Job

    job = Job(arguments)
    job.run(words)
    return 2 if job.failed else 0


def _parse(words: list[str]) -> argparse.Namespace:
    if not words or words[0] not in COMMANDS:
        _exit_without_command(words)
    return _command_parser(words[0]).parse(words[1:])


def _exit_without_command(words: list[str]) -> NoReturn:
    """Show the help or the version, or say that the command is missing."""
    width = max(map(len, COMMANDS))
    listed = "\n".join(f"  {name:{width}}  {summary}" for name, summary in COMMANDS.items())
    parser = CommandParser(
        prog="quillprint",
        usage="%(prog)s COMMAND ...",
        description=f"Stylometry and text reuse.\n\ncommands:\n{listed}",
        epilog="`quillprint COMMAND --help` gives a command's options and an example.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.parse_known_args(words[:1])
    if not words or words[0].startswith("-"):
        parser.error("give a command first, such as screen or verify")
    parser.error(f'no command is named "{words[0]}".{suggest(words[0], COMMANDS)}')


def _command_parser(name: str) -> CommandParser:
    module = command_module(name)
    parser = CommandParser(
        prog=f"quillprint {name}",
        description=COMMANDS[name],
        epilog=f"example:\n  {module.EXAMPLE}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(command=name)
    parser.register("action", None, StorePathOnce)
    module.configure(parser)
    if name in TASKS:
        add_options(parser, "case")
    return parser


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        with standard_output() as stream:
            print("quillprint", version("quillprint"), file=stream)
        parser.exit()
