"""`quillprint fit`."""

import argparse
import shlex
from pathlib import Path

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError

EXAMPLE = "quillprint fit others/ --recipe verify -o fitted/"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="a folder of authors, PAN problems, or documents with changes"
    )
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="a new folder, or an earlier fit"
    )
    add_options(parser, without=("report", "scheduler"))


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.evaluation.datasets import Dataset
    from quillprint.evaluation.planning import default_recipes
    from quillprint.evaluation.study import Study
    from quillprint.evaluation.task import fit_on
    from quillprint.recipes.fitted.folder import check_target
    from quillprint.recipes.loading import is_named

    if is_named(arguments.output):
        raise InputError(
            f"{arguments.output}: `--recipe {arguments.output}` would mean the named recipe, not "
            f"this fit. Name another folder, or write ./{arguments.output} in both places."
        )
    check_target(Path(arguments.output))
    data = Dataset.of(arguments.data, arguments.encoding, job.fail, job.workers)
    names = default_recipes(data) if arguments.recipe is None else [arguments.recipe]
    if len(names) > 1:
        raise InputError(f"fit: say what for, with --recipe {' or --recipe '.join(names)}.")
    fitted = fit_on(Study(data, workers=job.workers), names[0], job.overrides)
    fitted.save(arguments.output)
    warnings = list(getattr(fitted, "warnings", ()))
    job.warn(*warnings)
    task = fitted.recipe.task
    if job.json:
        job.line({"recipe": names[0], "task": task, "path": arguments.output, "warnings": warnings})
    else:
        folder = shlex.quote(arguments.output)
        job.terminal.show(f"Fitted. Use it with: quillprint {task} ... --recipe {folder}")
