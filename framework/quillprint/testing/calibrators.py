"""The conformance checks for calibrators."""

import numpy as np

from quillprint.arrays import Floats
from quillprint.testing.contract import close, require
from quillprint.testing.samples import reloaded
from quillprint.verification.calibrator import Calibrator

# The tolerance in log10. Sampling error alone is about 0.1 with these numbers of trials.
_SLACK = 0.3
_SCORES = np.linspace(-1, 1, 21)


def check_finds_a_known_ratio_whatever_the_prior(calibrator: Calibrator) -> None:
    # For normal scores with means ±1/2 and variance 1, the likelihood ratio is exp(score).
    for same, different in ((4000, 4000), (1000, 9000)):
        ratios = calibrator.fit(*_trials(same, different, 1)).log10_lr(_SCORES)
        error = np.abs(ratios - _SCORES / np.log(10)).max()
        require(error < _SLACK, "the ratio must not depend on the share of same-author trials")


def check_noise_is_no_evidence(calibrator: Calibrator) -> None:
    ratios = calibrator.fit(*_trials(1000, 9000, 0)).log10_lr(_SCORES)
    require(np.abs(ratios).max() < _SLACK, "scores that tell nothing must give ratios near 1")


def check_never_falls(calibrator: Calibrator) -> None:
    scores = np.concatenate([[-1e6], 5 * _SCORES, [1e6]])
    separated, reversed_, constant = _trials(20, 20, 50), _trials(50, 50, -2), ([1.0], [1.0])
    for same, different in (_trials(50, 50, 1), separated, reversed_, constant):
        ratios = calibrator.fit(same, different).log10_lr(scores)
        require(np.isfinite(ratios).all(), "every score must get a finite ratio")
        require((np.diff(ratios) >= -1e-9).all(), "a higher score must never get a lower ratio")


def check_can_be_saved(calibrator: Calibrator) -> None:
    curve = calibrator.fit(*_trials(50, 50, 1))
    same = close(reloaded(curve).log10_lr(_SCORES), curve.log10_lr(_SCORES))
    require(same, "a saved fit must give the same ratios")


def _trials(same: int, different: int, distance: float) -> tuple[Floats, Floats]:
    random = np.random.default_rng(0)
    return random.normal(distance / 2, 1, same), random.normal(-distance / 2, 1, different)
