"""Formatting numbers and names for a report."""

import math
import re
from collections.abc import Sequence
from numbers import Real

from quillprint.errors import counted as counted

# These would reorder the rest of a sentence, or make an SVG file invalid.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# A longer label would leave a figure no room.
_LONGEST_LABEL = 34
# Past these there is only rounding error.
_MOST_DECIMALS = 8


def visible(text: str) -> str:
    """Replace control characters with their escapes."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def shortened(label: str, most: int = _LONGEST_LABEL) -> str:
    """Put a label on one line, and cut out its middle if it is too long."""
    label = " ".join(label.split())
    return label if len(label) <= most else f"{label[: most // 2]}…{label[1 - most // 2 :]}"


def percent(share: float) -> str:
    """Format a share as a percentage that is never rounded to 0% or to 100%."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def decimals_for(values: Sequence[float]) -> int:
    """Choose a column's decimals: three digits for its median, or fewer if that is exact."""
    sizes = sorted(abs(value) for value in values if value)
    if not sizes:
        return 0
    most = min(max(2 - math.floor(math.log10(sizes[len(sizes) // 2])), 1), _MOST_DECIMALS)
    return next((n for n in range(most) if all(round(size, n) == size for size in sizes)), most)


def written(value: object, decimals: int | None = None) -> str:
    """Format any value for a table's cell."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Real):
        number = float(value)
        if not math.isfinite(number):
            return "–"
        if decimals is None:
            decimals = decimals_for([number])
        return f"{number:z,.{decimals}f}".replace("-", "−")
    return "–" if value is None else str(value)


def titled(key: str) -> str:
    """Turn a field's name into a heading."""
    return (key[:1].upper() + key[1:]).replace("_", " ")
