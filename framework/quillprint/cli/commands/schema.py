"""`quillprint schema`."""

import argparse
import json

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.tasks import LINES

EXAMPLE = "quillprint schema recipe > recipe.schema.json"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        metavar="TASK|recipe",
        help=f"recipe, or the command whose JSON lines to describe: {', '.join(LINES)}",
    )
    add_options(parser, "json")


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.schemas import schema

    job.terminal.write(json.dumps(schema(arguments.name), indent=None if job.json else 2))
