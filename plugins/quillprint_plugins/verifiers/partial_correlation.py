"""The default verifier: how alike two texts are in what the reference cannot explain.

1. Cut the case and the reference into slices of one length.
2. Fuse several views of them into one kernel.
3. Take the mean partial correlation of the two sides' slices, given the reference's.
4. State it in deviations from what the reference's authors get as strangers.

After step 2 all is algebra on the kernel, so thousands of trials cost no further counting.
"""

import math
from collections.abc import Sequence

import attrs
import numpy as np

from quillprint import InputError, option
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint.verification.calibrator import ScorePrior, Trials
from quillprint.verification.guard import by_left_out
from quillprint.verification.verifier import (
    SLICE_LENGTHS,
    Case,
    Lengths,
    Reference,
    Score,
    Verifier,
)
from quillprint_plugins.kernel.fusion import Kernel
from quillprint_plugins.sampling import reference_slices
from quillprint_plugins.verifiers.correlation_model import (
    TOO_SMALL,
    CorrelationModel,
    true_author_score,
)


@attrs.frozen
class PartialCorrelation(Verifier):
    """How alike two texts are in what the reference cannot explain, over several views.

    The score is in standard deviations above what a stranger would get.
    """

    kernel: Kernel = option(Kernel(), "The views of a slice, and their fusion.")
    ridge: float = option(0.05, "Restrains the regression on the reference.", at_least=0.001)
    author_ridge: float = option(
        1.0, "Restrains it further where reference authors differ, as style does.", at_least=0
    )
    kinship: float = option(
        1.5, "The discount for resembling the same reference texts.", at_least=0
    )
    reference_slices: int = option(500, "The most used of it.", at_least=20, at_most=5000)
    case_slices: int = option(100, "The most used of each side.", at_least=1, at_most=2000)
    reasons: int = option(10, "How many features to list for, and against.", at_least=0)

    def fit(self, reference: Sequence[Tokens]) -> "CorrelationScorer":
        return CorrelationScorer(self, Reference.of(reference))


@stored("correlation scorer")
@attrs.frozen(eq=False)
class CorrelationScorer:
    method: PartialCorrelation
    reference: Reference
    # By the words in a slice; each is made when a case first needs it.
    models: dict[int, CorrelationModel | None] = attrs.Factory(dict)

    def score(self, cases: Sequence[Case]) -> list[Score | InputError]:
        scores: dict[Case, Score | InputError] = dict.fromkeys(cases, InputError(TOO_SMALL))
        for case in cases:
            if case.lengths.shorter < SLICE_LENGTHS[0]:
                scores[case] = InputError(f"a side has under {SLICE_LENGTHS[0]} words to score.")
        able = [case for case in cases if case.lengths.shorter >= SLICE_LENGTHS[0]]
        for removed, places in by_left_out(able, self.reference.changes_little_without).items():
            group = [able[place] for place in places]
            if removed:
                refitted = self.method.fit(self.reference.without(removed))
                found = refitted.score([Case(case.questioned, case.known) for case in group])
                scores.update(zip(group, found, strict=True))
                continue
            models: dict[CorrelationModel | None, list[Case]] = {}
            for case in group:
                models.setdefault(self._model(case.lengths), []).append(case)
            for model, alike in models.items():
                scores.update(zip(alike, model.score(alike), strict=True) if model else ())
        return [scores[case] for case in cases]

    def run_trials(self, lengths: Lengths, count: int, seed: int) -> Trials:
        model = self._model(lengths)
        return model.run_trials(lengths, count, seed) if model else Trials.of([], np.zeros(0))

    def prior(self, lengths: Lengths) -> ScorePrior | None:
        """Return the mean scores on novels, news and other prose, from 100 to 10,000 words.

        Strangers score 0 by design, and longer slices set true authors further apart. That was
        measured with the cosine, so another measure is calibrated on the reference alone.
        """
        if not self.method.kernel.is_linear:
            return None
        words = self.reference.slice_words(lengths.shorter)
        return ScorePrior(different=0.0, same=true_author_score(words))

    def _model(self, lengths: Lengths) -> CorrelationModel | None:
        words = self.reference.slice_words(lengths.shorter)
        if words not in self.models:
            self.models.setdefault(words, self._fit(words))
        return self.models[words]

    def _fit(self, words: int) -> CorrelationModel | None:
        method = self.method
        slices, origins = reference_slices(self.reference, words, method.reference_slices)
        if len(set(origins.authors.tolist())) < 2:
            return None
        # The regression weights of short slices are noisier, so their likeness counts for less.
        discount = method.kinship * math.sqrt(words / SLICE_LENGTHS[-1])
        options = (method.ridge, method.author_ridge), discount, method.case_slices, method.reasons
        ids = (piece.document.id for piece in slices)
        text_ids = dict(zip(origins.authors.tolist(), ids, strict=True))
        kernel, gram = method.kernel.fit(slices)
        return CorrelationModel(words, kernel, gram, origins, text_ids, *options)
