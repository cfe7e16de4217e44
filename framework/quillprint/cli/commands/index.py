"""`quillprint index`."""

import argparse

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import counted

EXAMPLE = "quillprint index archive.index essays-2025/ essays-2026/"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the index's own folder; made if need be")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="texts to add or update")
    parser.add_argument(
        "--remove",
        nargs="+",
        action="extend",
        default=[],
        metavar="ID",
        help="documents to take out, by the ids that results give them",
    )
    parser.add_argument(
        "--replace", action="store_true", help="let a text replace another file's with its id"
    )
    parser.add_argument("--list", action="store_true", help="also give the id of every document")
    add_options(parser, without=("report", "seed"))


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.text_reuse.index import Index, IndexUpdate

    recipe = job.recipe("reuse")
    index = Index(arguments.folder, recipe, on_wait=job.terminal.warn)
    if arguments.paths or arguments.remove or recipe.detector.embedding:
        update = index.update(
            job.read(arguments.paths) if arguments.paths else (),
            arguments.remove,
            replace=arguments.replace,
            workers=job.workers,
        )
    else:
        update = IndexUpdate(len(index))
    job.warn(*update.warnings)
    line = update.to_dict()
    ids = index.ids() if arguments.list else []
    if job.json:
        job.line(line | ({"ids": ids} if arguments.list else {}))
        return
    for id in ids:
        job.terminal.show(id)
    kinds = "added", "replaced", "unchanged", "removed", "embedded"
    changes = ", ".join(f"{line[kind]:,} {kind}" for kind in kinds if line[kind])
    held = counted(update.documents, "document")
    job.terminal.say(f"{arguments.folder} holds {held}{changes and f' ({changes})'}.")
