"""Results as JSON lines.

A worker sends a line in a fraction of the time that its result takes, and the calling process,
which all results pass through, has only to print it.
"""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from quillprint.errors import InputError

if TYPE_CHECKING:
    from quillprint.results import Result


class JsonLine(NamedTuple):
    text: str
    warnings: tuple[str, ...]


def as_line(answer: "Result | InputError") -> JsonLine | InputError:
    if isinstance(answer, InputError):
        return answer
    return JsonLine(as_json(answer.to_dict()), answer.warnings)


def as_json(record: Mapping[str, Any]) -> str:
    """Encode a record as JSON in ASCII, so that no text in it can act on a terminal."""
    return json.dumps(record, allow_nan=False)
