"""Reading attribution problems in the layout of PAN 2018 and 2019."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.files import visible

INFO, TRUTH = "problem-info.json", "ground-truth.json"
# The truth's name for an author who is no candidate.
_OUTSIDER = "<UNK>"


@attrs.frozen(eq=False)
class AttributionProblem:
    id: str
    candidates: list[Document]
    # Each with its true author, or with none where that is no candidate.
    questioned: list[Document]


def problem_folders(path: Path) -> list[Path]:
    """List the problems in a folder, or the folder itself if it is one."""
    folders = [path, *sorted(path / entry.name for entry in visible(path))]
    return [folder for folder in folders if os.path.isfile(folder / INFO)]  # noqa: PTH113


def read_problem(folder: Path, read: Callable[[Path], list[Document]]) -> AttributionProblem:
    """Read one problem: a folder for each candidate, one of questioned texts, and the truth."""
    names = _parsed(folder / INFO, lambda i: [c["author-name"] for c in i["candidate-authors"]])
    unknown = _parsed(folder / INFO, lambda info: [info["unknown-folder"]])[0]
    truth = _parsed(
        folder / TRUTH, lambda t: {e["unknown-text"]: e["true-author"] for e in t["ground_truth"]}
    )
    present = {entry.name for entry in visible(folder)}
    for name in (*names, unknown):
        if not isinstance(name, str) or name not in present:
            raise InputError(f'{folder / INFO}: there is no folder "{name}" beside it.')
    candidates = [attrs.evolve(d, author=name) for name in names for d in read(folder / name)]
    questioned = []
    for document in read(folder / unknown):
        author = truth.get(Path(document.id).name)
        if author != _OUTSIDER and author not in names:
            raise InputError(
                f"{document.id}: {TRUTH} gives it to no candidate, nor to {_OUTSIDER}."
            )
        questioned.append(attrs.evolve(document, author=None if author == _OUTSIDER else author))
    return AttributionProblem(folder.name, candidates, questioned)


def _parsed(file: Path, take: Callable[[Any], Any]) -> Any:
    try:
        return take(json.loads(file.read_bytes()))
    except OSError as error:
        raise InputError(f"{file}: cannot be read ({error.strerror}).") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file}: is not in PAN's format ({error!r}).") from None
