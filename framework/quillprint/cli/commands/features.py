"""`quillprint features`."""

import argparse
import os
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
    from quillprint.feature_tables.result import FEATURE_TABLE
    from quillprint.output.files import check_file, write_file
    from quillprint.output.spreadsheet import for_spreadsheets

    if output := arguments.output and Path(arguments.output):
        check_file(output, FEATURE_TABLE)
        inputs = map(os.path.realpath, arguments.paths)
        if output.is_file() and any(map(output.resolve().is_relative_to, inputs)):
            raise InputError(f"{output}: this is one of the inputs. Name another file to write.")
    table = job.recipe("features").extract(job.read(arguments.paths), on_error=job.fail)
    job.warn(*table.warnings)
    if job.json or job.lines is not None:
        job.results(table)
    if output:
        write_file(output, FEATURE_TABLE, for_spreadsheets(table.write_csv))
    elif not job.json:
        with job.terminal.output() as stream:
            table.write_csv(stream)
