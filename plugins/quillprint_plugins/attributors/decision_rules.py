"""The arithmetic of Marusenko's (1990) method: three tables, and four rules of decision."""

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored

# A standard deviation this small relative to the values is rounding error in a constant column.
_ROUNDING = 1e-9


@stored("samples")
@attrs.frozen(eq=False)
class Samples:
    """The size, mean and variance of several objects, in Marusenko's terms.

    An object is a candidate (a class) or a text. It is a sample of units, such as sentences.
    """

    sizes: Ints  # (objects,)
    means: Floats  # (objects, parameters)
    variances: Floats  # (objects, parameters), divided by n - 1

    @classmethod
    def of(cls, objects: list[Floats]) -> "Samples":
        """Summarise objects, each given as an array (units, parameters)."""
        return cls(
            np.array([len(units) for units in objects]),
            np.array([units.mean(axis=0) for units in objects]),
            np.array([units.var(axis=0, ddof=int(len(units) > 1)) for units in objects]),
        )


def normalise(raw: Floats) -> tuple[Floats, Floats]:
    """Return a matrix (objects, parameters) centred, and also standardised to z-scores."""
    centred, deviations = raw - raw.mean(axis=0), raw.std(axis=0)
    varies = deviations > _ROUNDING * np.abs(raw).max(axis=0)
    return centred, centred * varies / np.where(varies, deviations, 1)


def t_values(text: Samples, classes: Samples) -> tuple[Floats, Floats]:
    """Return Welch's t between a text and each class, and its degrees of freedom.

    Both have the shape (classes, parameters).
    """
    ours, theirs = (s.variances / s.sizes[:, None] for s in (text, classes))
    # Without any spread, equal means give 0 and different ones a very large t.
    floor = _ROUNDING * np.maximum(np.abs(text.means) + np.abs(classes.means), _ROUNDING)
    squares = np.maximum(ours + theirs, floor**2)
    parts = (
        (errors / squares) ** 2 / np.maximum(samples.sizes[:, None] - 1, 1)
        for errors, samples in ((ours, text), (theirs, classes))
    )
    freedom = 1 / np.maximum(sum(parts), _ROUNDING)
    return np.abs(text.means - classes.means) / np.sqrt(squares), freedom


def critical_values(freedom: Floats, significance: float) -> Floats:
    """Return the two-sided critical values of Student's t distribution."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(freedom, 1 - significance / 2))


def probabilities(distances: Floats) -> Floats:
    """Normalise the inverse distances to sum to 1. Classes at distance 0 share all of that."""
    nearness = (distances == 0).astype(float) if distances.min() == 0 else 1 / distances
    shares: Floats = nearness / nearness.sum()
    return shares


def discriminants(objects: list[Floats]) -> tuple[Floats, Floats]:
    """Return Fisher's linear discriminants: weights (parameters, classes) and offsets.

    The class with the highest `x @ weights + offsets` wins. With D the sum of the classes'
    population covariance matrices, the difference of two classes' weights is D⁻¹(μ₁ - μ₂), and
    their border lies halfway between the means.
    """
    means = np.array([units.mean(axis=0) for units in objects])
    scatter = np.zeros((means.shape[1],) * 2)
    for units, mean in zip(objects, means, strict=True):
        scatter += (units - mean).T @ (units - mean) / len(units)
    centre = means.mean(axis=0)
    # Parameters are scaled by their total spread, so that singularity does not depend on their
    # units. The small ridge hardly changes an invertible D, and lets a parameter decide that varies
    # between the classes but within none.
    spreads = np.sqrt(scatter.diagonal() + means.var(axis=0))
    spreads[spreads <= _ROUNDING * np.abs(centre)] = np.inf
    regular = scatter / np.outer(spreads, spreads) + _ROUNDING * np.eye(len(spreads))
    weights = np.linalg.solve(regular, ((means - centre) / spreads).T) / spreads[:, None]
    return weights, -np.einsum("cp,pc->c", (means + centre) / 2, weights)
