"""Reading verification problems from folders in PAN's layout."""

import os
from pathlib import Path

import attrs

from quillprint.errors import InputError
from quillprint.reading.files import (
    WEIGHT_OF_A_FILE,
    OnError,
    read_each,
    read_file,
    report,
    visible,
)
from quillprint.reading.senders import with_warning
from quillprint.reading.source import Source
from quillprint.verification.problems import Problem
from quillprint.workers import Workers

TRUTH = "truth.txt"
# A problem has about four small files.
_WEIGHT = 4 * WEIGHT_OF_A_FILE


def read_problems(
    folder: str | Path,
    *,
    encoding: str | None = None,
    on_error: OnError = None,
    with_truth: bool = True,
    workers: Workers | None = None,
) -> list[Problem]:
    """Read each subfolder's `known*.txt` and `unknown.txt`, and `truth.txt` if there is one."""
    root = Path(folder)
    truth = _read_truth(root / TRUTH) if with_truth and (root / TRUTH).exists() else {}
    # Unlike `is_dir`, this does not raise on a cycle of links.
    folders = [root / entry.name for entry in visible(root) if os.path.isdir(entry)]  # noqa: PTH112
    if not folders:
        raise InputError(
            f"{root}: holds no problem folders, each with known*.txt and unknown.txt.", file=root
        )
    if absent := sorted(truth.keys() - {path.name for path in folders}):
        fault = (
            f"{root / TRUTH}: {len(absent)} of its problems have no folder, such as {absent[0]}."
        )
        report(InputError(fault), on_error)
    problems = []
    for found in read_each(_problem_or_error, folders, lambda _: _WEIGHT, encoding, workers):
        if isinstance(found, InputError):
            report(found, on_error)
        else:
            problems.append(
                attrs.evolve(found, same=truth[found.id]) if found.id in truth else found
            )
    return problems


def _problem_or_error(folder: Path, encoding: str | None) -> list[Problem | InputError]:
    try:
        return [_read_problem(folder, encoding)]
    except InputError as error:
        return [error]


def _read_problem(folder: Path, encoding: str | None) -> Problem:
    names = [entry.name for entry in visible(folder)]
    questioned, known = (
        [
            d
            for name in names
            if name.lower().startswith(start)
            for d in read_file(folder / name, encoding)
        ]
        for start in ("unknown", "known")
    )
    if len(questioned) != 1 or not known:
        raise InputError(
            f"{folder}: a problem needs one unknown.txt and at least one known*.txt.", file=folder
        )
    if unread := [name for name in names if not name.lower().startswith(("unknown", "known"))]:
        note = f"{folder}: only known* and unknown* are read, and not {', '.join(unread)}."
        questioned = [with_warning(document, note) for document in questioned]
    return Problem(folder.name, questioned[0], tuple(known))


def _read_truth(path: Path) -> dict[str, bool]:
    truth = {}
    for number, line in enumerate(Source.of(path).text().splitlines(), 1):
        if parts := line.rsplit(maxsplit=1):
            if len(parts) != 2 or parts[1].upper() not in ("Y", "N"):
                raise InputError(
                    f"{path}: line {number} must be a problem's name, then Y or N.", file=path
                )
            truth[parts[0].strip()] = parts[1].upper() == "Y"
    return truth
