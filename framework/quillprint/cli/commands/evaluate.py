"""`quillprint evaluate`."""

import argparse
import codecs
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quillprint.cli.commands.sweeps import parse_sweep
from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError, QuillprintError
from quillprint.output.files import FileKind, check_file, write_file

if TYPE_CHECKING:
    from quillprint.evaluation.datasets import Dataset

EXAMPLE = "quillprint evaluate authors/ --recipe impostors --sweep verifier.features.top=200,1000"

_DESIGN = {
    "folds": "folds of the cross-validation",
    "words": "words in each text or unit that is cut from a folder of authors",
    "known": "in verification, how many times as much known text as questioned",
    "trials": "verification trials of each kind for an author",
    "tolerance": "units by which a change of style may be misplaced",
}
_TABLES = {"csv": "a row for each run", "answers": "a row for each single answer"}
_STANDARD_OUTPUT = "-"
_HEADER = codecs.BOM_UTF8 + b'"recipe","task",'
_TABLE = FileKind(
    "table of results", lambda file: file.read(len(_HEADER)) == _HEADER, suffix=".csv"
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        help="a folder of authors, PAN problems, documents with changes, or a reuse corpus",
    )
    parser.add_argument(
        "--test", action="append", metavar="DATA", help="learn from DATA, and measure on this"
    )
    parser.add_argument(
        "--recipe",
        metavar="NAME|FILE|DIR",
        action="append",
        default=[],
        help="a recipe to measure; may be repeated",
    )
    parser.add_argument(
        "--sweep",
        metavar="KEY=A,B,C",
        action="append",
        default=[],
        help="run once for each value, or each of a range FIRST..LAST:STEP; the key may also be "
        "`words` or another option below; may be repeated, for every combination",
    )
    for name, text in _DESIGN.items():
        parser.add_argument(f"--{name}", metavar="N", type=int, help=text)
    for name, text in _TABLES.items():
        parser.add_argument(
            f"--{name}",
            metavar="FILE.csv",
            nargs="?",
            const=_STANDARD_OUTPUT,
            help=f"write CSV with {text}; without a file, to standard output",
        )
    add_options(parser, without=("recipe",))


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.cli.commands.evaluation_tables import show
    from quillprint.evaluation.datasets import Dataset
    from quillprint.evaluation.planning import plan
    from quillprint.evaluation.running import carry_out
    from quillprint.evaluation.study import Study
    from quillprint.output.frames import rows_of

    tables = _tables(arguments)
    reading = arguments.encoding, job.fail, job.workers
    data = Dataset.of(arguments.data, *reading)
    test = _joined([Dataset.of(path, *reading) for path in dict.fromkeys(arguments.test or ())])
    given = {name: getattr(arguments, name) for name in (*_DESIGN, "seed")}
    study = Study(data, test, job.workers, **{k: v for k, v in given.items() if v is not None})
    runs = plan(arguments.recipe, study, job.overrides, parse_sweep(arguments.sweep))
    results = []
    for answer in carry_out(runs, study):
        # A recipe that does not suit the data is named like a bad file; the others are measured.
        if isinstance(answer, QuillprintError):
            job.fail(answer)
        else:
            results.append(answer)
    if not results:
        return
    shown = job.results(results)
    for name, path in tables.items():
        _write(job, path, rows_of(results, answers=name == "answers"))
    if _STANDARD_OUTPUT in tables.values():
        return
    for number, task in enumerate(dict.fromkeys(result.task for result in shown)):
        if number:
            job.terminal.say("")
        show([result for result in shown if result.task == task], job.terminal)


def _tables(arguments: argparse.Namespace) -> dict[str, str]:
    """Return where each table goes. A file that cannot be written is refused before any work."""
    tables = {name: path for name in _TABLES if (path := getattr(arguments, name)) is not None}
    places = [*tables.values(), *[_STANDARD_OUTPUT] * arguments.json]
    if len(set(map(os.path.realpath, places))) < len(places):
        raise InputError("--csv, --answers and --json cannot write to one place. Name a file each.")
    for path in set(places) - {_STANDARD_OUTPUT}:
        check_file(Path(path), _TABLE)
    return tables


def _joined(parts: "Sequence[Dataset]") -> "Dataset | None":
    """Make one set of test data from that of each `--test`."""
    import attrs

    from quillprint.evaluation.datasets import Shape

    if len(parts) < 2:
        return parts[0] if parts else None
    shapes = {part.shape for part in parts}
    if shapes == {Shape.AUTHORS}:
        return attrs.evolve(parts[0], source=[text for part in parts for text in part.documents])
    if shapes == {Shape.PROBLEMS}:
        problems = [
            attrs.evolve(p, id=str(part.path / p.id)) for part in parts for p in part.problems
        ]
        return attrs.evolve(parts[0], source=problems)
    raise InputError(
        "--test: several paths add up only if all hold authors, or all hold PAN problems. "
        "Put the data into one folder."
    )


def _write(job: Job, path: str, rows: Iterable[Mapping[str, Any]]) -> None:
    """Write rows as CSV, to a file or to standard output."""
    from quillprint.output.spreadsheet import for_spreadsheets, write_csv

    table = list(rows)
    header = list(dict.fromkeys(key for row in table for key in row))
    cells = [[_csv_cell(row.get(key)) for key in header] for row in table]
    if path == _STANDARD_OUTPUT:
        with job.terminal.output() as stream:
            write_csv(stream, header, cells)
    elif table:
        write_file(Path(path), _TABLE, for_spreadsheets(lambda to: write_csv(to, header, cells)))


def _csv_cell(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return None
    return value if isinstance(value, int | float | None) else str(value)
