"""Parsing the values of a sweep as people type them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from quillprint.cli.options import check_settings
from quillprint.errors import RecipeError

_NUMBER = r"(-?\d+(?:\.\d+)?)"
_RANGE = re.compile(rf"{_NUMBER}\s*(?:\.\.|:)\s*{_NUMBER}(?:\s*(?:\.\.|:)\s*{_NUMBER})?")


def parse_sweep(settings: Sequence[str]) -> dict[str, list[Any]]:
    """Parse each KEY=A,B,C, where an item may be a range FIRST..LAST:STEP.

    The values are a TOML array whose brackets and quotes are optional.
    """
    from quillprint.recipes.loading import parse_setting

    grid: dict[str, list[Any]] = {}
    for setting in settings:
        key, _, text = setting.partition("=")
        if not key.strip() or not text.strip():
            raise RecipeError(f'"{setting}": write KEY=A,B,C, such as verifier.iterations=50,500.')
        parts = text.strip().removeprefix("[").removesuffix("]").split(",")
        key, values = parse_setting(f"{key}=[{text}]")
        # To TOML, 10:20:05 is a time of day.
        if not isinstance(values, list) or any(_RANGE.fullmatch(part.strip()) for part in parts):
            values = [
                value
                for part in parts
                for value in _range(key, part.strip()) or [parse_setting(f"{key}={part}")[1]]
            ]
        elif len(values) == 1 and isinstance(values[0], list):
            values = values[0]
        check_settings((key, value) for value in values)
        grid.setdefault(key, []).extend(values)
    return grid


def _range(key: str, text: str) -> list[float]:
    """Return the values of a range, its last included, or none if the text is no range."""
    from quillprint.evaluation.planning import MOST_RUNS

    if not (found := _RANGE.fullmatch(text)):
        return []
    first, last, step = map(Decimal, found.groups("1"))
    if not 0 < step <= last - first or last - first >= step * MOST_RUNS:
        raise RecipeError(
            f'{key}: "{text}" must be FIRST..LAST:STEP, such as 100..2000:100, and give from 2 to '
            f"{MOST_RUNS:,} values."
        )
    number = float if "." in text.replace("..", "") else int
    return [number(first + step * n) for n in range(int((last - first) / step) + 1)]
