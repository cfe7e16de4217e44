"""`quillprint features`."""

import argparse
import sys
from pathlib import Path

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError

EXAMPLE = "quillprint features novels/ --set features.top=500 -o words.csv"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or archives")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE.csv",
        help="write the table here, marked as UTF-8 for spreadsheets; standard output otherwise",
    )
    add_options(parser, without=("report", "scheduler"))


def run(arguments: argparse.Namespace, job: Job) -> None:
    output = Path(arguments.output) if arguments.output else None
    inputs = [Path(path).resolve() for path in arguments.paths]
    if output and output.is_file() and any(map(output.resolve().is_relative_to, inputs)):
        raise InputError(f"{output}: this is one of the inputs. Name another file for the table.")
    table = job.recipe("features").extract(job.read(arguments.paths), on_error=job.fail)
    job.warn(*table.warnings)
    if job.json:
        job.results(table)
    if output:
        try:
            with output.open("w", encoding="utf-8-sig", errors="backslashreplace") as stream:
                table.write_csv(stream)
        except OSError as error:
            raise InputError(f"{output}: cannot be written: {error.strerror}.") from error
    elif not job.json:
        with job.terminal.bar.hidden():
            table.write_csv(sys.stdout)
