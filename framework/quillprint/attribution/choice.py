"""From a method's scores and likelihood ratios to probabilities, and to a name or none."""

import math
from collections.abc import Sequence

import attrs
import numpy as np

from quillprint.attribution.attributor import Decision, best_first
from quillprint.attribution.result import Ranked, percent
from quillprint.errors import listed

# Scores nearer than this differ by rounding alone.
_TIE = 1e-9
_DECIMALS = 9


@attrs.frozen
class Choice:
    ranking: tuple[Ranked, ...]
    # The probability of none of the candidates, and the log10 ratio of the first to the second.
    nobody: float | None
    log10_lr: float | None
    # Why nobody is named.
    reason: str | None

    @classmethod
    def of(
        cls, authors: Sequence[str], decision: Decision, prior: float, withheld: str | None = None
    ) -> "Choice":
        """Apply Bayes' rule, with `prior` for an outsider and the rest shared equally.

        A candidate is named who is more likely the author than not, or any who ranks first if
        there can be no outsider. Where the answer is `withheld`, or the method declines, the
        scores are no evidence and the probabilities stay at the prior.
        """
        scores, ratios = decision.scores, decision.log_ratios
        if not (np.isfinite(scores).all() and (ratios is None or np.isfinite(ratios).all())):
            raise ValueError("the attributor gave a score that is not finite")
        order, reason = best_first(scores), withheld or decision.declined
        columns = [[authors[i] for i in order.tolist()], scores[order].tolist()]
        nobody = log10_lr = None
        if ratios is not None:
            ratios = np.zeros(len(order)) if reason else ratios[order]
            log10_lr = None if reason else round(float(ratios[0] - ratios[1]) / math.log(10), 3)
            outsider = math.log(prior / (1 - prior) * len(order)) if prior else -math.inf
            logits = np.append(ratios, outsider)
            *shares, nobody = np.exp(logits - np.logaddexp.reduce(logits)).round(_DECIMALS).tolist()
            columns.append(shares)
        ranking = tuple(map(Ranked, *columns))
        return cls(ranking, nobody, log10_lr, reason or _doubt(ranking, nobody if prior else None))

    @property
    def author(self) -> str | None:
        return None if self.reason else self.ranking[0].author

    @property
    def margin(self) -> float:
        return self.ranking[0].score - self.ranking[1].score


def _doubt(ranking: Sequence[Ranked], nobody: float | None) -> str | None:
    """Say why the first candidate has not earned a name, if so."""
    first = ranking[0]
    if ranking[1].score >= first.score - _TIE:
        tied = (entry.author for entry in ranking if entry.score >= first.score - _TIE)
        return f"{listed(tied)} have the same score."
    if nobody is None or first.probability is None or first.probability > 0.5:
        return None
    nearest = f"The nearest is {first.author} ({percent(first.probability)})"
    if nobody > 0.5:
        return f"It is probably by none of the candidates ({percent(nobody)}). {nearest}."
    return (
        f"No candidate is more likely than not. {nearest}, and none of them has {percent(nobody)}."
    )
