"""Logistic calibration (Platt 1999), with both kinds of trial weighted equally."""

import math

import attrs
import numpy as np

from quillprint.arrays import Floats
from quillprint.verification.calibrator import Calibrator, Line

# Newton's method takes about ten steps, and more where the trials are separated.
_MOST_STEPS, _SETTLED = 100, 1e-9


@attrs.frozen
class Logistic(Calibrator):
    """A straight line from the score to the log ratio, fitted by logistic regression."""

    def learn(self, same: Floats, different: Floats) -> Line:
        scores, counts = np.append(same, different), [len(same), len(different)]
        if same.mean() <= different.mean() or not np.ptp(scores):
            return Line(0.0, 0.0)
        centre, spread = (same.mean() + different.mean()) / 2, scores.std()
        design = np.stack([(scores - centre) / spread, np.ones(len(scores))], axis=1)
        weights = np.repeat(1 / np.array(counts), counts)
        # Platt's targets, short of 0 and 1, keep the slope finite on separated trials.
        doubt = 1 / (len(scores) + 2)
        targets = np.repeat([1 - doubt, doubt], counts)
        line = np.zeros(2)
        for _ in range(_MOST_STEPS):
            chances = (1 + np.tanh(design @ line / 2)) / 2
            curvature = (design.T * weights * chances * (1 - chances)) @ design
            step = np.linalg.lstsq(curvature, design.T @ (weights * (targets - chances)))[0]
            # A full step can overshoot where a few scores lie far out.
            line += step / max(np.abs(step).max() / (1 + np.abs(line).max()), 1)
            if np.abs(step).max() < _SETTLED:
                break
        slope = line[0] / spread / math.log(10)
        return Line(float(slope), float(line[1] / math.log(10) - slope * centre))
