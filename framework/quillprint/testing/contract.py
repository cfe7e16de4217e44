"""The error that a failed conformance check raises, and helpers for writing checks."""

import numpy as np
from numpy.typing import ArrayLike

# Adding in another order changes the last digits, especially in single precision.
_TOLERANCE = 1e-5


class ContractError(AssertionError):
    """A component breaks the contract of its kind."""


def require(condition: object, duty: str) -> None:
    """Raise `ContractError(duty)` unless the condition holds, also under `python -O`."""
    if not condition:
        raise ContractError(duty)


def close(a: ArrayLike, b: ArrayLike) -> bool:
    """Return whether two arrays have the same shape and, up to rounding, the same numbers."""
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=_TOLERANCE, atol=_TOLERANCE / 10)
