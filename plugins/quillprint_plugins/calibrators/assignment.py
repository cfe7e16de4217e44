"""Calibration for a class, by a model of what honest students score in one assignment.

An outsider's score is noise about zero. An honest essay's score is the same noise about

    level x size x gain,

where the level belongs to the assignment, the size to the lengths of the texts, and the gain to the
student and the day. The gain is log-normal. Its spread is learnt from the earlier work. The level
is learnt from the new essays, since a new subject or genre lowers everybody's score.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

import attrs
import numpy as np

from quillprint import option
from quillprint.arrays import Floats
from quillprint.verification.calibrator import ClassRatings, OwnScore, Rating
from quillprint_plugins.calibrators.logistic import Logistic

# An outsider is not in the reference, so their scores vary a little more than classmates' do.
_NOISE = 1.05
# A score grows with this power of the words on each side.
_LENGTH_POWER = 0.3
# The deviation of the log gain in most classes, and how much that differs between classes.
_USUAL_SPREAD, _SPREAD_DEVIATION = 0.42, 0.1
_SPREADS = _USUAL_SPREAD + _SPREAD_DEVIATION * np.linspace(-3, 5, 9)
_LEVELS = np.geomspace(0.1, 60, 110)
# Equally likely values of a standard normal variable, which stand in for the log gain.
_NODES = np.array([NormalDist().inv_cdf((n + 0.5) / 48) for n in range(48)])
# Further gains, for the few honest essays that keep little of their student's style.
_LOW_GAINS = np.array([0.05, 0.2])
# The shares of the new essays that may be by outsiders. The likeliest is fitted with the level.
_OUTSIDERS = (0.0, 0.1, 0.2, 0.3)
# The density of scores that fit no model, such as that of a draft against its final version.
_STRAY_DENSITY = 1e-3
# So often an honest essay is like an outsider's, and an outsider's like the student's own. This
# bounds the likelihood ratio at what a class can show.
_OFF_DAYS, _LOOK_ALIKES = 0.02, 0.01
# The level and the spread are fitted to so many scores at most.
_MOST_FITTED = 200
_OUTSIDER_SCORES = _NOISE * _NODES

_erf = np.vectorize(math.erf, otypes=[float])


@attrs.frozen
class Assignment(Logistic):
    """Rates a class's essays against what honest students score in the same assignment.

    Outside `screen` it is `plain-logistic`.
    """

    false_alarms: float = option(
        0.045, "The share of honest essays to flag, at most.", above=0, below=0.5
    )

    def rate_class(self, new: Sequence[OwnScore], trials: Sequence[OwnScore]) -> ClassRatings:
        spread, past = _USUAL_SPREAD, []
        if trials:
            prior = -(((_SPREADS - _USUAL_SPREAD) / _SPREAD_DEVIATION) ** 2) / 2
            fits = [_fit_level(trials, spread, outsiders=(0,)) for spread in _SPREADS]
            best = int(np.argmax(prior + [likelihood for _, likelihood in fits]))
            spread = float(_SPREADS[best])
            past = self._rate(_values(trials), _centres(trials, fits[best][0], spread))
        centres = _centres(new, _fit_level(new, spread, _OUTSIDERS)[0], spread)
        typical = np.tile(np.median(centres, axis=0), (len(_OUTSIDER_SCORES), 1))
        caught = [rating.is_unusual for rating in self._rate(_OUTSIDER_SCORES, typical)]
        power = sum(caught) / (len(caught) + 1)
        return ClassRatings(self._rate(_values(new), centres), past, self.false_alarms, power)

    def _rate(self, values: Floats, centres: Floats) -> list[Rating]:
        """Rate scores, given the (scores, gains) centres of the honest ones."""
        distances = (values[:, None] - centres) / _NOISE
        shares = (1 + _erf(distances / math.sqrt(2)).mean(axis=1)) / 2
        exponents = ((values[:, None] / _NOISE) ** 2 - distances**2) / 2
        ratios = np.exp(exponents.clip(max=50)).mean(axis=1)
        ratios = (_OFF_DAYS + (1 - _OFF_DAYS) * ratios) / (1 - _LOOK_ALIKES + _LOOK_ALIKES * ratios)
        # Where everybody scores high, the lowest score may still be too high for an outsider.
        is_unusual = (shares <= self.false_alarms) & (ratios < 1)
        columns = np.log10(ratios), shares, is_unusual
        return list(map(Rating, *(column.tolist() for column in columns)))


def _values(scores: Sequence[OwnScore]) -> Floats:
    return np.array([score.value for score in scores])


def _centres(scores: Sequence[OwnScore], level: float, spread: float) -> Floats:
    """Return the (scores, gains) values about which honest essays of these lengths scatter."""
    products = np.array([score.lengths.questioned * score.lengths.known for score in scores], float)
    sizes = (products / 1000**2) ** _LENGTH_POWER
    return np.asarray(level * np.outer(sizes, np.append(np.exp(spread * _NODES), _LOW_GAINS)))


def _fit_level(
    scores: Sequence[OwnScore], spread: float, outsiders: Sequence[float]
) -> tuple[float, float]:
    """Return the likeliest level, and its log likelihood."""
    scores = sorted(scores, key=lambda score: score.value)
    step = math.ceil(len(scores) / _MOST_FITTED)
    scores = scores[step // 2 :: step]
    values = _values(scores)
    centres = _LEVELS[:, None, None] * _centres(scores, 1, spread)  # (levels, scores, gains)
    honest = _density(values[:, None] - centres).mean(axis=2)
    shares = np.array(outsiders)[:, None, None]
    mixed = (1 - shares) * honest + shares * _density(values) + _STRAY_DENSITY
    likelihoods = np.log(mixed).sum(axis=2).max(axis=0)
    return float(_LEVELS[likelihoods.argmax()]), float(likelihoods.max())


def _density(distances: Floats) -> Floats:
    squares = np.minimum((distances / _NOISE) ** 2, 100)
    return np.asarray(np.exp(-squares / 2) / (_NOISE * math.sqrt(2 * math.pi)))
