"""`quillprint explore`."""

import argparse
from itertools import zip_longest
from typing import TYPE_CHECKING

from quillprint.cli.job import Job
from quillprint.cli.options import add_options

if TYPE_CHECKING:
    from quillprint.exploration.result import Exploration
    from quillprint.exploration.zeta import Zeta

EXAMPLE = "quillprint explore novels/ --zeta Austen Dickens --export results/"

# Beyond about two screens, a tree is better seen in a report or a tree viewer.
_MOST_LEAVES_DRAWN = 80
_MARKERS_SHOWN = 15


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="the texts: files or folders")
    parser.add_argument(
        "--zeta",
        nargs="+",
        default=(),
        metavar="AUTHOR",
        help="list the words that set two authors apart, or one from all others",
    )
    parser.add_argument("--export", metavar="DIR", help="write tables as CSV and trees as Newick")
    add_options(parser, without=("scheduler",))


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.exploration.task import explore

    recipe = job.recipe("explore")
    found = explore(
        job.read(arguments.paths), zeta=arguments.zeta, recipe=recipe, on_error=job.fail
    )
    job.warn(*found.warnings)
    written = []
    if arguments.export is not None:
        with job.going_on():
            written = found.export(arguments.export)
    if job.results(found.placements):
        _show(found, job)
        if found.zeta:
            _show_zeta(found.zeta, job)
        if written:
            job.terminal.say(
                f"\nWritten to {arguments.export}: {', '.join(p.name for p in written)}"
            )
    job.reported = [found]


def _show(found: "Exploration", job: Job) -> None:
    placements = found.placements
    label = {sample.id: label for sample, label in zip(found.samples, found.labels, strict=True)}
    job.terminal.table(
        ("text", "nearest", "distance"),
        [(label[p.id], label[p.nearest], p.neighbours[0].distance) for p in placements],
    )
    if len(placements) <= _MOST_LEAVES_DRAWN:
        job.terminal.show(f"\n{found.tree}")
    job.terminal.say("")
    if agreement := found.agreement:
        job.terminal.say(agreement)
    job.terminal.say("Nearness is no proof of authorship: genre, period and topic also make it.")


def _show_zeta(zeta: "Zeta", job: Job) -> None:
    sides = [[(m.word, m.zeta) for m in side] for side in (zeta.preferred, zeta.avoided)]
    rows = [(*a, *b) for a, b in zip_longest(*sides, fillvalue=("", None))][:_MARKERS_SHOWN]
    first, second = zeta.groups
    job.terminal.say(f"\nZeta, on {sum(zeta.segments)} segments of {zeta.segment_words} words:")
    job.terminal.table((first, "zeta", second, "zeta"), rows)
