"""`quillprint segment`."""

import argparse
from typing import TYPE_CHECKING

from quillprint.cli.job import Job
from quillprint.cli.options import add_options

if TYPE_CHECKING:
    from quillprint.segmentation.result import Cut, Segmentation

EXAMPLE = "quillprint segment thesis.docx"

# The differences that fit on a line of the table; the JSON has more.
_SHOWN = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders")
    parser.add_argument(
        "--unit",
        choices=("paragraph", "sentence", "line", "file"),
        help="what a change may lie between (default: paragraph); with `file`, the files in "
        "natural order are one document",
    )
    add_options(parser)


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.reading.names import natural_order

    recipe = job.recipe("segment")
    unit = arguments.unit or getattr(recipe, "recipe", recipe).unit
    paths = sorted(arguments.paths, key=natural_order) if unit == "file" else arguments.paths
    results = job.results(recipe.segment_each(job.read(paths), unit, job.writers))
    for result in results:
        job.terminal.say(f"{result.id}: {result.finding}")
        if result.cuts:
            _show(result, job)
    if any(result.cuts for result in results):
        job.terminal.say("A change of style may come from a new subject, genre, source or hand.")


def _show(result: "Segmentation", job: Job) -> None:
    from quillprint.output.labels import short_ids

    names = short_ids(result.files) or [str(unit + 1) for unit in range(len(result.spans))]
    rows = []
    for segment, cut in zip(result.segments, (None, *result.cuts), strict=True):
        first, last = names[segment.start], names[segment.end - 1]
        place = first if segment.end - segment.start == 1 else f"{first} to {last}"
        strength = cut.strength if cut else None
        rows.append((place, segment.words, segment.group, strength, _describe(cut)))
    job.terminal.say("")
    job.terminal.table((f"{result.unit}s", "words", "group", "strength", "what changes"), rows)
    job.terminal.say("")


def _describe(cut: "Cut | None") -> str | None:
    shown = cut.differences[:_SHOWN] if cut else ()
    more = " ".join(f"‹{d.feature}›" for d in shown if d.after > d.before)
    less = " ".join(f"‹{d.feature}›" for d in shown if d.after < d.before)
    return "; ".join(filter(None, (more and f"more {more}", less and f"less {less}"))) or None
