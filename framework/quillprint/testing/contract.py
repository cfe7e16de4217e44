"""How a check says that a component breaks its contract."""

import numpy as np
from numpy.typing import ArrayLike

# Sums in another order differ in their last digits, and in more of them in single precision.
_TOLERANCE = 1e-5


class ContractError(AssertionError):
    """A component does not do what its kind must."""


def require(condition: object, duty: str) -> None:
    """Raise `ContractError(duty)` unless the condition holds, also under `python -O`."""
    if not condition:
        raise ContractError(duty)


def close(a: ArrayLike, b: ArrayLike) -> bool:
    """Whether two arrays have one shape and, but for rounding, the same numbers."""
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=_TOLERANCE, atol=_TOLERANCE / 10)
