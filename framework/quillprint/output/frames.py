"""Results as a tidy table, with a row for each result and a column for each figure."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from quillprint.errors import InputError, PluginError

if TYPE_CHECKING:
    import pandas as pd  # type: ignore[import-untyped]

# These are records of their own, and would fill a table with columns.
_LEFT_OUT = ("provenance", "details", "calibration")


def to_frame(results: Any, *, answers: bool = False) -> "pd.DataFrame":
    """Return a result of any task, or several, as a pandas table.

    There is a row for each line that `--json` would write. Each metric, swept option and feature
    is a column. With `answers`, evaluations give a row for each single answer instead.
    """
    try:
        import pandas as pd
    except ImportError:
        raise PluginError("to_frame: needs pandas. Install quillprint[pandas].") from None
    return pd.DataFrame(list(rows_of(results, answers=answers)))


def rows_of(results: Any, *, answers: bool = False) -> Iterator[dict[str, Any]]:
    """Yield the rows of `to_frame` as dictionaries."""
    results = getattr(results, "placements", results)
    if isinstance(results, Iterable) and not isinstance(results, str):
        for result in results:
            yield from rows_of(result, answers=answers)
    elif not hasattr(results, "provenance"):
        raise InputError(f"results: must be what a task returned, not {results!r:.60}.")
    elif answers:
        if not hasattr(results, "answer_rows"):
            raise InputError("answers: only the results of `evaluate` have single answers.")
        yield from results.answer_rows()
    else:
        yield results.to_row() if hasattr(results, "to_row") else _row(results.to_dict())


def _row(line: dict[str, Any]) -> dict[str, Any]:
    features = line.pop("features", {})
    row = dict(_flattened(line | {"warnings": " ".join(line["warnings"])}))
    # "id" and "author" are words too.
    return row | {f"{k} (feature)" if k in row else k: value for k, value in features.items()}


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if key in _LEFT_OUT:
            continue
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
