"""`quillprint evaluate`."""

import argparse
import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError, QuillprintError, RecipeError

if TYPE_CHECKING:
    from quillprint.evaluation.datasets import Dataset
    from quillprint.evaluation.result import Evaluation

EXAMPLE = "quillprint evaluate authors/ --recipe impostors --sweep verifier.features.top=200,1000"

_DESIGN = {
    "folds": "for cross-validation",
    "words": "in each text or unit that is cut from a folder of authors",
    "known": "known texts in a verification trial",
    "trials": "verification trials of each kind for an author",
    "tolerance": "units by which a change of style may be misplaced",
}
# The room that a metric's name takes, and that one recipe's value and interval take.
_NAME_WIDTH, _CELL_WIDTH = 14, 21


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
        "--recipe", metavar="NAME|FILE|DIR", action="append", default=[], help="may be repeated"
    )
    parser.add_argument(
        "--sweep",
        metavar="KEY=A,B,C",
        action="append",
        default=[],
        help="run once for each value; may be repeated, for every combination",
    )
    for name, text in _DESIGN.items():
        parser.add_argument(f"--{name}", metavar="N", type=int, help=text)
    add_options(parser, without=("recipe",))


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.evaluation.datasets import Dataset
    from quillprint.evaluation.study import Study
    from quillprint.evaluation.task import carry_out, plan

    reading = arguments.encoding, job.fail, job.workers
    data = Dataset.of(arguments.data, *reading)
    test = _joined([Dataset.of(path, *reading) for path in dict.fromkeys(arguments.test or ())])
    given = {name: getattr(arguments, name) for name in (*_DESIGN, "seed")}
    study = Study(data, test, job.workers, **{k: v for k, v in given.items() if v is not None})
    runs = plan(arguments.recipe, study, job.overrides, _sweep(arguments.sweep))
    answers = carry_out(runs, study)
    # A recipe that does not suit the data is named like a bad file, and the others are measured.
    results = job.results(
        InputError(str(answer)) if isinstance(answer, QuillprintError) else answer
        for answer in answers
    )
    for number, task in enumerate(dict.fromkeys(result.task for result in results)):
        if number:
            job.terminal.say("")
        _show([result for result in results if result.task == task], job)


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


def _sweep(settings: Sequence[str]) -> dict[str, list[Any]]:
    """Parse each KEY=A,B,C. The values are a TOML array whose brackets and quotes are optional."""
    from quillprint.recipes.loading import parse_setting

    grid: dict[str, list[Any]] = {}
    for setting in settings:
        key, _, text = setting.partition("=")
        if not key.strip() or not text.strip():
            raise RecipeError(f'"{setting}": write KEY=A,B,C, such as verifier.iterations=50,500.')
        key, values = parse_setting(f"{key}=[{text}]")
        if not isinstance(values, list):
            parts = text.strip().removeprefix("[").removesuffix("]").split(",")
            values = [parse_setting(f"{key}={part}")[1] for part in parts]
        elif len(values) == 1 and isinstance(values[0], list):
            values = values[0]
        grid.setdefault(key, []).extend(values)
    return grid


def _show(results: Sequence["Evaluation"], job: Job) -> None:
    """Show a column for each recipe, split over as many tables as the terminal's width needs."""
    from quillprint.evaluation.result import defined_metrics

    across = max((shutil.get_terminal_size().columns - _NAME_WIDTH) // _CELL_WIDTH, 1)
    names = defined_metrics(results)
    for first in range(0, len(results), across):
        part = results[first : first + across]
        keys = [
            [key.rpartition(".")[2], *(str(r.settings[key]) for r in part)]
            for key in part[0].settings
        ]
        rows = [[name, *(result.figure(name) for result in part)] for name in names]
        rows += _differences(part, next(iter(results[0].metrics)))
        job.terminal.table(["", *(result.recipe for result in part)], keys + rows)
        job.terminal.say("")
    sentences = list(dict.fromkeys(result.method for result in results))
    if any(result.intervals for result in results):
        sentences.append("The brackets hold 95% confidence intervals.")
    for sentence in sentences:
        job.terminal.say(sentence)
    if len(results) == 1 and hasattr(results[0].details, "table"):
        columns, findings = results[0].details.table()
        if findings:
            job.terminal.say("")
            job.terminal.table(columns, findings)


def _differences(results: Sequence["Evaluation"], name: str) -> list[list[str]]:
    """Return table rows that compare each recipe's main metric with the first recipe's."""
    gaps, clear = [f"{name} less first"], ["beyond chance"]
    for difference in (result.difference for result in results):
        beyond = difference.beyond_chance(name) if difference else None
        gaps.append(f"{difference.metrics[name]:+.3f}" if difference and beyond is not None else "")
        clear.append({None: "", True: "yes", False: "no"}[beyond])
    return [gaps, clear] if any(gaps[1:]) else []
