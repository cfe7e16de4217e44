"""`quillprint replay`."""

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError

if TYPE_CHECKING:
    from quillprint.cases.folder import Case
    from quillprint.cli.rerunning import Replay

EXAMPLE = "quillprint replay smith-v-jones/"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="CASE", help="a folder that --case made, or a ZIP archive of one")
    add("--run", metavar="N", type=int, help="repeat only this run")
    add("--report", dest="page", metavar="FILE.html", help="write the last repeated run's report")
    add_options(parser, "json", "jobs")


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.cli.rerunning import replay_run
    from quillprint.output.files import check_file, write_file
    from quillprint.reports.destination import REPORT

    if arguments.page is not None:
        check_file(Path(arguments.page), REPORT)
    case = _open(arguments.folder, job)
    if arguments.run not in (None, *case.numbers):
        raise InputError(f"--run: the case's runs are {', '.join(map(str, case.numbers))}.")
    numbers = case.numbers if arguments.run is None else [arguments.run]
    for fault in (faults := case.faults()).values():
        job.fail(InputError(str(fault).replace(str(case.folder), str(Path(arguments.folder)))))
    options = {"jobs": arguments.jobs, "progress": job.progress}
    agreed = 0
    for number in numbers:
        with_page = arguments.page is not None and number == numbers[-1]
        replay = replay_run(case, number, faults, with_page=with_page, **options)
        agreed += replay.agrees
        job.failed |= not replay.agrees
        if job.json:
            job.line(_line(replay, case, list(faults)))
        else:
            _show(replay, job)
        if replay.page:
            write_file(Path(arguments.page), REPORT, replay.page.encode())
        elif with_page:
            job.terminal.warn(f"{arguments.page}: was not written, as there is no result.")
    if not job.json:
        files = (
            "Not all files are intact" if faults else f"All {len(case.hashes):,} files are intact"
        )
        job.terminal.say(f"\n{files}, and the results of {agreed} of {len(numbers)} runs agree.")
        job.terminal.show(f"The case's digest: {case.digest()}")


def _open(name: str, job: Job) -> "Case":
    import tempfile

    from quillprint.cases.archive import unpack
    from quillprint.cases.folder import Case

    if not Path(name).is_file():
        return Case(Path(name))
    folder = Path(job.resources.enter_context(tempfile.TemporaryDirectory()))
    unpack(Path(name), folder, name)
    return Case(folder)


def _line(replay: "Replay", case: "Case", altered: list[str]) -> dict[str, Any]:
    run = replay.run
    return {
        "run": replay.number,
        "command": run and run.task,
        "agrees": replay.agrees,
        "differences": replay.differences,
        "reason": replay.reason,
        "altered": altered,
        "command_line": run and run.command,
        "time": run and run.time,
        "versions": run and run.versions,
        "digest": case.digest(replay.number),
        "warnings": [str(correction) for correction in run.corrections] if run else [],
    }


def _show(replay: "Replay", job: Job) -> None:
    verdict = "agrees" if replay.agrees else "was not repeated" if replay.reason else "DIFFERS"
    job.terminal.show(f"Run {replay.number} {verdict}.")
    details = [*filter(None, [replay.reason]), *replay.differences]
    if run := replay.run:
        made_with = ", ".join(f"{name} {version}" for name, version in run.versions.items())
        details[:0] = [f"{run.time}: quillprint {shlex.join(run.command)}"]
        details += ["It gave no answer.", *run.messages] * (not run.answered)
        details += [*map(str, run.corrections), *[f"Made with {made_with}."] * (not replay.agrees)]
    for detail in details:
        job.terminal.show("  " + detail.replace("\n", "\n  "))
