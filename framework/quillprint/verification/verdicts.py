"""From a likelihood ratio to a verdict, and to the words of the ENFSI guideline (2015)."""

from bisect import bisect_right
from typing import Literal, TypeAlias

Verdict: TypeAlias = Literal["same", "different", "inconclusive"]

# In log10: a ratio of 10, or of a tenth.
DECISIVE = 1.0
# Further digits of a log ratio would be rounding, which differs between machines.
DIGITS = 3

_STEPS = (0.3, 1, 2, 3, 4, 6)
_SUPPORT = ("weak", "moderate", "moderately strong", "strong", "very strong", "extremely strong")


def verdict_of(log10_lr: float) -> Verdict:
    if abs(log10_lr) < DECISIVE:
        return "inconclusive"
    return "same" if log10_lr > 0 else "different"


def wording_of(log10_lr: float) -> str:
    if not (step := bisect_right(_STEPS, abs(log10_lr))):
        return "no support for either the same author or different authors"
    sides = "the same author", "different authors"
    favoured, other = sides if log10_lr > 0 else sides[::-1]
    return f"{_SUPPORT[step - 1]} support for {favoured} rather than {other}"
