"""Documents whose changes are known: JSON Lines with `text` and `changes`."""

import json
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from quillprint.arrays import Bools
from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.reading.files import OnError, report, visible
from quillprint.reading.source import Source
from quillprint.segmentation.segmenter import Labelled
from quillprint.segmentation.units import Unit, UnitLayout, lay_out
from quillprint.text.tokens import Tokens

_SUFFIXES = (".jsonl", ".ndjson")
# A record does not say what its units are; they are the first of these that fits its labels.
_UNITS: tuple[Unit, ...] = ("line", "paragraph", "sentence")


@attrs.frozen(eq=False)
class Truth:
    """A document with its true changes of style, one flag for each gap."""

    document: Document
    changes: Bools
    # A label by which results are broken down, where the record has one.
    kind: str | None = None

    def lay_out(self, tokens: Tokens) -> UnitLayout:
        """Cut the document into the kind of unit that matches its number of labels."""
        counts = []
        for unit in _UNITS:
            if len(layout := lay_out(tokens, unit)) == len(self.changes) + 1:
                return layout
            counts.append(f"{len(layout)} {unit}s")
        raise InputError(
            f"{self.document.id}: `changes` has {len(self.changes)} values, so the text must have "
            f"{len(self.changes) + 1} units, but it has {', '.join(counts)}.",
            file=self.document.id,
        )

    def labelled(self, layout: UnitLayout) -> Labelled:
        """Return the document with its true changes between the units that have words."""
        before = np.append(0, np.cumsum(self.changes))
        return Labelled(layout.units, np.diff(before[layout.worded]) > 0)


def has_changes(path: Path, encoding: str | None = None) -> bool:
    """Tell whether a file is JSON Lines whose first record has `changes`."""
    if path.suffix.lower() not in _SUFFIXES:
        return False
    first = Source.of(path, encoding).text().lstrip().partition("\n")[0]
    try:
        record = json.loads(first)
    except (ValueError, RecursionError):
        return False  # The reader names the line and the cause.
    return isinstance(record, dict) and "changes" in {key.lower() for key in record}


def read_truth(path: Path, encoding: str | None = None, on_error: OnError = None) -> list[Truth]:
    """Read a file, or the files in a folder. Errors go to `on_error` as for `read`."""
    truths = []
    for file in [path / entry.name for entry in visible(path)] if path.is_dir() else [path]:
        if file.suffix.lower() not in _SUFFIXES:
            report(InputError(f"{file}: not JSON Lines with `changes`.", file=file), on_error)
            continue
        for number, line in Source.of(file, encoding).lines():
            try:
                truths.append(_parse(f"{file}:{number}", line))
            except InputError as error:
                report(error, on_error)
    if not truths:
        raise InputError(f"{path}: there is no usable record in it.", file=path)
    return truths


def _parse(place: str, line: str) -> Truth:
    try:
        given: Any = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: not valid JSON: {error}") from None
    if not isinstance(given, dict):
        raise InputError(f"{place}: must be an object with `text` and `changes`.")
    record = {key.strip().lower(): value for key, value in given.items()}
    text, changes, kind = record.get("text"), record.get("changes"), record.get("kind")
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"{place}: `text` must be a string with words in it.")
    if not isinstance(changes, list) or any(change not in (0, 1) for change in changes):
        raise InputError(f"{place}: `changes` must be a list of 0 and 1, not {changes!r:.40}.")
    return Truth(Document(place, text), np.array(changes, bool), str(kind) if kind else None)
