"""Likelihood ratios for the ridge attributor, from the candidates' own texts.

Two questions are answered apart. Whether the author is a candidate at all is a logistic model of
the best score. Which candidate it is follows from the gaps between the scores. Both have heavy
tails, as some authors are much alike and some texts are unlike their author's others.

The coefficients are maximum-likelihood estimates on fan fiction, novels, news and messages in nine
languages; docs/methods/kernel-ridge.md gives the problems and the formulas.
"""

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.storage import stored

# Few held-out works understate how high strangers score: the variance grows by this over their
# number. They also understate how typical a new text is, by this over the number of works.
_UNSEEN_VARIANCE, _UNSEEN_TYPICALITY = 7.7, 0.17
# Typicality is never taken to vary less than this among the candidates' own slices.
_LEAST_TYPICALITY_DEVIATION = 0.005
# A text of another kind may score anyhow: its deviation grows by this for each unit it is off.
_NOISE_OF_ATYPICAL = 0.35
# A score counts for less in a text under this many words, and where the candidates' own works score
# high, since they do so partly by their subjects. Both act by this power.
_AMPLE_WORDS, _POWER = 1000, 0.25
# The log ratio for "a candidate" against "none": a constant, and the weights of the best score, the
# held-out works' own score, log candidates, asinh typicality and the log of a slice's words.
_CONSTANT, _BEST, _OWN, _CANDIDATES, _TYPICALITY, _WORDS = -1.9, 2.4, -0.39, -0.2, 0.21, -0.6
# With more candidates, the ratio is shared out among them as their prior is.
_MOST_CANDIDATES_FITTED = 25
# Beyond about this, that log ratio grows only logarithmically.
_TAIL = 2.1
# The log ratio between two candidates is the first times the asinh of the second times their gap.
_GAP_WEIGHT, _GAP_SCALE = 3.0, 2.1
# So often, the scores say nothing of which candidate it is. This bounds the ratio between two.
_MISLED = 0.005


@stored("attribution background")
@attrs.frozen
class Background:
    """What the candidates' own works show when each is left out in turn."""

    # A slice's mean score for its own author; 0 where nobody has a second work.
    own_score: float
    authors_tested: int
    works_tested: int
    works: int
    typicality_deviation: float

    def standardized(self, typicality: Floats) -> Floats:
        """Express texts' typicality in deviations from that of the candidates' own slices."""
        deviation = float(np.hypot(self.typicality_deviation, _LEAST_TYPICALITY_DEVIATION))
        return (typicality - 1 - _UNSEEN_TYPICALITY / self.works) / deviation

    def log_ratios(
        self, scores: Floats, typicality: Floats, words: Ints, slice_words: int
    ) -> Floats:
        """Return the (texts, candidates) log likelihood ratios against an unknown outsider.

        `typicality` is standardized, and `words` is each text's length.
        """
        count, deviation = scores.shape[1], np.sqrt(1 + _UNSEEN_VARIANCE / (self.works_tested + 1))
        trust = self.authors_tested / (self.authors_tested + 1)
        own = max(trust * self.own_score / deviation, 0)
        noise = deviation * np.hypot(1, _NOISE_OF_ATYPICAL * typicality.clip(max=0))
        noise *= ((1 + own) * np.maximum(_AMPLE_WORDS / words, 1)) ** _POWER
        scores = scores / noise[:, None]
        best, fitted = scores.max(axis=1), min(count, _MOST_CANDIDATES_FITTED)
        inside = _CONSTANT + _BEST * best + _OWN * own + _CANDIDATES * np.log(fitted)
        inside += _TYPICALITY * np.arcsinh(typicality) - np.log(count / fitted)
        inside += _WORDS * np.log(np.minimum(words, slice_words) / _AMPLE_WORDS)
        # Scores sum to about zero, so with few candidates a gap counts the same evidence twice.
        gaps = (best[:, None] - scores) * (1 - 1 / count)
        odds = np.exp(-_GAP_WEIGHT * np.arcsinh(_GAP_SCALE * gaps))
        which = np.log(_MISLED + (1 - _MISLED) * odds / odds.mean(axis=1, keepdims=True))
        return np.asarray(_TAIL * np.arcsinh(inside / _TAIL)[:, None] + which)
