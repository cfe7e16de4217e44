"""A verifier's answers beside the truth, and the measures of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from quillprint.arrays import Bools, Floats, Ints
from quillprint.evaluation import measures
from quillprint.evaluation.study import Outcome
from quillprint.results import Provenance
from quillprint.verification.verdicts import DECISIVE


@attrs.frozen(eq=False)
class Answers:
    """One entry for each trial. A score or a ratio that was not given is NaN."""

    ids: Sequence[str] = attrs.field(repr=False)
    same: Bools
    scores: Floats
    # None for a recipe without a calibrator.
    log10_lrs: Floats | None

    def outcome(
        self, groups: Sequence[str], method: str, provenance: Provenance, warnings: Sequence[str]
    ) -> Outcome:
        shares = {"unanswered": len(self.same)}
        if self.log10_lrs is not None:
            shares |= dict.fromkeys(("false_same", "true_different"), int((~self.same).sum()))
            shares |= dict.fromkeys(("false_different", "true_same"), int(self.same.sum()))
        answers: dict[str, Sequence[Any]] = {"id": self.ids, "same": self.same.tolist()}
        answers["score"] = self.scores.tolist()
        if self.log10_lrs is not None:
            answers["log10_lr"] = self.log10_lrs.tolist()
        return Outcome(
            self._measure, groups, method, provenance, self, tuple(warnings), shares, answers
        )

    @cached_property
    def ranks(self) -> Ints:
        """The order of the trials: by ratio, and where bounds make ratios equal, by score.

        A trial without an answer lies in the middle, where it helps neither side.
        """
        scores = np.where(np.isnan(self.scores), np.nanmedian(self.scores), self.scores)
        ratios = np.zeros(len(scores)) if self.log10_lrs is None else np.nan_to_num(self.log10_lrs)
        return np.unique(ratios + 1j * scores, return_inverse=True)[1]

    def _measure(self, rows: Ints) -> dict[str, float]:
        same, ranks = self.same[rows], self.ranks[rows]
        given = (self.scores if self.log10_lrs is None else self.log10_lrs)[rows]
        metrics = {"auc": measures.auc(same, ranks), "eer": measures.equal_error_rate(same, ranks)}
        if self.log10_lrs is None:
            metrics["cllr_min"] = measures.cllr_min(same, ranks)
        else:
            ratios = np.nan_to_num(given)
            chances = measures.chances_of(ratios)
            metrics |= {
                "cllr": measures.cllr(same, ratios),
                "cllr_min": measures.cllr_min(same, ranks),
                "c_at_1": measures.c_at_1(same, chances),
                "f1": measures.f1(same, chances),
                "f05u": measures.f05u(same, chances),
                "brier": measures.brier(same, chances),
                "false_same": measures.share(ratios[~same] >= DECISIVE),
                "false_different": measures.share(ratios[same] <= -DECISIVE),
                "true_same": measures.share(ratios[same] >= DECISIVE),
                "true_different": measures.share(ratios[~same] <= -DECISIVE),
            }
        return metrics | {"unanswered": measures.share(np.isnan(given))}
