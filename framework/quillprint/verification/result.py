"""The answer to one verification problem."""

from typing import Any, Literal

import attrs

from quillprint.results import Result


@attrs.frozen(kw_only=True)
class Verification(Result):
    id: str
    # Higher is more alike.
    score: float
    # Both are None where the recipe has no calibrator.
    log10_lr: float | None = None
    verdict: Literal["same", "different", "inconclusive"] | None = None
    details: Any = None
