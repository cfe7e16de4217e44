"""Whether the results of a replay agree with those that were kept."""

import math
from collections.abc import Callable, Iterator
from typing import Any

# Another processor or BLAS rounds otherwise, and some methods count in single precision.
TOLERANCE = 1e-5
# These say how a result was made, in words and versions that a later release may change.
_NOT_COMPARED = ("warnings", "provenance")


def differences(kept: list[Any], found: list[Any], as_given: Callable[[str], str]) -> Iterator[str]:
    """Describe each value that differs. A key that only the replay has is no difference.

    `as_given` turns the paths in a string into those that the kept run was given.
    """

    def compare(old: Any, new: Any, where: str) -> Iterator[str]:
        if isinstance(old, dict) and isinstance(new, dict):
            new = {as_given(key): value for key, value in new.items()}
            for key, value in old.items():
                if as_given(key) not in new:
                    yield f"{where}.{key} is no longer given"
                elif key not in _NOT_COMPARED:
                    yield from compare(value, new[as_given(key)], f"{where}.{key}")
        elif isinstance(old, list) and isinstance(new, list):
            if len(old) != len(new):
                yield f"{where} had {len(old):,} items and now has {len(new):,}"
            else:
                for place, pair in enumerate(zip(old, new, strict=True)):
                    yield from compare(*pair, f"{where}[{place}]")
        elif isinstance(old, str) and isinstance(new, str):
            if as_given(old) != as_given(new):
                yield f"{where} was {old!r:.80} and is now {as_given(new)!r:.80}"
        elif old != new and not _are_close(old, new):
            yield f"{where} was {old!r:.80} and is now {new!r:.80}"

    return compare(kept, found, "results")


def _are_close(old: object, new: object) -> bool:
    return (
        isinstance(old, float)
        and isinstance(new, float)
        and math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    )
