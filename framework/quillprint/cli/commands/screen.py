"""`quillprint screen`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from quillprint.cli.job import Job
from quillprint.cli.options import add_options

if TYPE_CHECKING:
    from quillprint.screening.result import Screening

EXAMPLE = (
    "quillprint screen essay-4.zip --earlier essay-1.zip essay-2.zip essay-3.zip \\\n"
    "      --sources readings --report class.html --sheets sheets"
)

# A longer table would scroll the flagged essays off the screen.
_MOST_ROWS = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("new", nargs="+", metavar="NEW", help="the new essays: a folder or a ZIP")
    for name, metavar, text in (
        ("--earlier", "AUTHORS", "the students' earlier work, which is taken on trust"),
        ("--sources", "PATH", "readings and other texts that may have been copied"),
        ("--ignore", "PATH", "prompts and templates, which are neither borrowing nor style"),
    ):
        parser.add_argument(
            name, nargs="+", action="extend", default=[], metavar=metavar, help=text
        )
    parser.add_argument("--index", metavar="DIR", help="an index of further sources")
    parser.add_argument("--sheets", metavar="DIR", help="write a page to print for each student")
    add_options(parser)


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.screening.passages import Sources
    from quillprint.screening.roster import Roster, read_class
    from quillprint.screening.task import screen_class

    recipe = job.recipe("screen")
    new, earlier, unreadable, _ = read_class(
        arguments.new, arguments.earlier, lambda paths, errors: job.read(map(str, paths), errors)
    )
    sources = Sources(
        job.read(arguments.sources),
        None if arguments.index is None else Path(arguments.index),
        job.read(arguments.ignore),
        job.terminal.warn,
    )
    result = screen_class(recipe, Roster.of(new, earlier, unreadable), sources, job.workers)
    job.warn(*result.warnings)
    job.results(result)
    job.reported = [result]
    if not job.json:
        _show(result, job)
    if arguments.sheets is not None:
        with job.going_on():
            result.save_sheets(arguments.sheets)


def _show(result: "Screening", job: Job) -> None:
    from quillprint.reports.formatting import percent
    from quillprint.reports.tasks import class_wording as wording

    shown = result.essays[: max(_MOST_ROWS, sum(bool(essay.flags) for essay in result))]
    job.terminal.table(
        ("student", "style", "borrowed", "group", "worth a look"),
        (
            (
                name,
                wording.style_in_brief(essay),
                percent(essay.borrowed) if essay.document else None,
                essay.group,
                wording.flags_of(essay),
            )
            for name, essay in zip(wording.row_names(result.essays), shown, strict=False)
        ),
    )
    job.terminal.say("")
    if len(shown) < len(result):
        job.terminal.say(f"The other {len(result) - len(shown):,} essays have no flag.")
    for reason, names in wording.reasons(result.essays).items():
        job.terminal.say(f"Style not compared for {names}. {reason}")
    job.terminal.say(" ".join([wording.finding(result.essays), *wording.by_chance(result.chance)]))
    job.terminal.say(f"{wording.NO_VERDICT} --report shows the evidence.")
