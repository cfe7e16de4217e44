"""Showing the results of `quillprint evaluate` in the terminal."""

import shutil
from collections.abc import Sequence

from quillprint.cli.terminal import Terminal
from quillprint.evaluation.conclusions import conclusion, families
from quillprint.evaluation.result import Evaluation, defined_metrics, short_keys

# The room that a metric's name takes, and that one recipe's value and interval take.
_NAME_WIDTH, _CELL_WIDTH = 16, 21
_COMPARED = ("less highest", "p")


def show(results: Sequence[Evaluation], terminal: Terminal) -> None:
    """Show the results of one task: a table, and then what it means."""
    (_by_row if results[0].settings else _by_column)(results, terminal)
    sentences = list(dict.fromkeys(result.method for result in results))
    if any(result.intervals for result in results):
        sentences.append("The brackets hold 95% confidence intervals.")
    if any(result.against_best and result.against_best.p_value is not None for result in results):
        sentences.append(
            f"p is from a paired test against the highest {results[0].main_metric}, corrected for "
            "the number of runs; a star marks a run that is behind beyond chance."
        )
    sentences += [conclusion(family) for family in families(results) if len(family) > 1]
    for sentence in sentences:
        terminal.say(sentence)
    if len(results) == 1 and hasattr(results[0].details, "table"):
        columns, findings = results[0].details.table()
        if findings:
            terminal.say("")
            terminal.table(columns, findings)


def _by_column(results: Sequence[Evaluation], terminal: Terminal) -> None:
    """Show a column for each recipe, split over as many tables as the terminal's width needs."""
    across = max((shutil.get_terminal_size().columns - _NAME_WIDTH) // _CELL_WIDTH, 1)
    names = defined_metrics(results)
    for first in range(0, len(results), across):
        part = results[first : first + across]
        rows = [[name, *(result.figure(name) for result in part)] for name in names]
        if any(result.against_best for result in part):
            rows += map(list, zip(_COMPARED, *map(_compared, part), strict=True))
        terminal.table(["", *(result.recipe for result in part)], rows)
        terminal.say("")


def _by_row(results: Sequence[Evaluation], terminal: Terminal) -> None:
    """Show a sweep as one table, with a row for each run and as many metrics as fit."""
    results = [result for family in families(results) for result in family]
    main, columns = results[0].main_metric, {}
    if len({result.recipe for result in results}) > 1:
        columns["recipe"] = [result.recipe for result in results]
    for key, name in short_keys(results[0].settings).items():
        columns[name] = [str(result.settings[key]) for result in results]
    columns[main] = [result.figure(main) for result in results]
    if any(result.against_best for result in results):
        columns |= zip(
            _COMPARED, map(list, zip(*map(_compared, results), strict=True)), strict=True
        )
    room = shutil.get_terminal_size().columns - sum(map(_width, columns.items()))
    for name in defined_metrics(results):
        cells = [result.figure(name).partition(" ")[0] for result in results]
        if name not in columns and (room := room - _width((name, cells))) >= 0:
            columns[name] = cells
    terminal.table(list(columns), zip(*columns.values(), strict=True))
    terminal.say("")


def _width(column: tuple[str, Sequence[str]]) -> int:
    return 2 + max(map(len, (column[0], *column[1])))


def _compared(result: Evaluation) -> tuple[str, str]:
    if (best := result.against_best) is None or best.is_best:
        return "", ""
    return f"{best.difference:+.3f}", best.p_figure + "*" * bool(best.beyond_chance)
