"""One verifier fitted on one reference: it scores cases, and has the scores calibrated.

The trials for a pair of lengths are run when a case first needs them, and kept. They depend on the
reference and the seed alone, so threads may race to them. A case that leaves texts out of the
reference is calibrated on the same trials, less those of the texts' authors.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

import attrs

from quillprint.errors import InputError
from quillprint.recipes.tables import name_of
from quillprint.storage import stored
from quillprint.text.slicing import windows
from quillprint.text.tokens import Tokens
from quillprint.verification.calibration import Calibration
from quillprint.verification.calibrator import Calibrator
from quillprint.verification.findings import Finding, with_ratio, withheld
from quillprint.verification.guard import by_left_out
from quillprint.verification.lengths import USUAL, WIDEST_STEP, Lengths
from quillprint.verification.reference import Reference
from quillprint.verification.result import Opinion
from quillprint.verification.trials import SelfTesting, Trials, run_trials
from quillprint.verification.verifier import Case, Score, Scorer, Verifier

NO_REFERENCE = (
    "There is no reference, so nothing shows how common this style is. Supply texts of the same "
    "kind by other authors (`reference=`)."
)
# With fewer different-author trials, their errors cannot be told from none.
_FEWEST_TRIALS = 20
# A trial holds two authors out, and needs others as its reference.
_FEWEST_AUTHORS = 3
# Each method on a reduced reference takes as much memory as the first.
_MOST_REDUCED = 2
# A calibration holds its trials' scores, some 20 kB, and is quickly made again.
_MOST_CALIBRATIONS = 500


@stored("uncalibrated method")
@attrs.frozen(eq=False)
class UncalibratedMethod:
    """Gives scores alone. With no ratio to withhold, a guard's reason is a warning."""

    verifier: Verifier
    scorer: Scorer

    def judge(self, cases: Sequence[Case]) -> list[Finding | InputError]:
        findings: list[Finding | InputError] = []
        for case, score in zip(cases, _scores(self.scorer, cases), strict=True):
            if isinstance(score, InputError):
                findings.append(score if case.lengths.shorter else InputError(case.reason or score))
                continue
            doubts = (f"{case.questioned.document.id}: {case.reason}",) if case.reason else ()
            name = name_of(self.verifier)
            opinion = Opinion(verifier=name, score=score.value, details=score.details)
            findings.append((opinion, (*doubts, *score.warnings)))
        return findings


@stored("calibrated method", revision=2)
@attrs.frozen(eq=False)
class CalibratedMethod:
    """Gives likelihood ratios, calibrated on trials that are drawn from the reference."""

    # The recipe's key for the verifier, to name its options by.
    key: str
    verifier: Verifier
    calibrator: Calibrator
    trials: int
    seed: int
    # Gives the score where there is no reference.
    fallback: Verifier | None
    reference: Reference
    # Or the reason why the verifier could not be fitted.
    scorer: Scorer | str = attrs.field()
    scored_trials: dict[Lengths, Trials] = attrs.Factory(dict)
    # By the lengths and the authors left out. None where too few trials could be scored.
    _calibrations: dict[tuple[Lengths, bytes], Calibration | None] = attrs.field(
        factory=dict, init=False
    )
    _reduced: dict[frozenset[int], "CalibratedMethod"] = attrs.field(factory=dict, init=False)

    @scorer.default
    def _fit(self) -> Scorer | str:
        if self.verifier.needs_reference and not self.reference:
            return NO_REFERENCE
        try:
            return self.verifier.fit(self.reference)
        except InputError as error:
            return str(error)

    def judge(self, cases: Sequence[Case]) -> list[Finding | InputError]:
        """Score and calibrate the cases, each without the reference texts that it leaves out."""
        findings: dict[int, Finding | InputError] = {}
        for removed, places in by_left_out(cases, self.reference.changes_little_without).items():
            method, group = self, [cases[place] for place in places]
            if removed:
                method = self._without(removed)
                group = [attrs.evolve(case, left_out=frozenset()) for case in group]
            findings.update(zip(places, method._judge(group), strict=True))
        return [findings[place] for place in range(len(cases))]

    def prepare(self) -> None:
        """Run the trials for the usual lengths now, rather than at the first case."""
        for lengths in USUAL:
            self._calibration(self.reference.trial_lengths(lengths), ())

    def _judge(self, cases: Sequence[Case]) -> list[Finding]:
        cases = [case.withhold(None if self.reference else NO_REFERENCE) for case in cases]
        used = list(map(self._as_long_as_trials, cases))
        return list(map(self._calibrate, cases, used, _scores(self.scorer, used)))

    def _without(self, places: Collection[int]) -> "CalibratedMethod":
        """Fit again, where so much of the reference is left out that an update would not do."""
        if not (method := self._reduced.get(key := frozenset(places))):
            settings = self.key, self.verifier, self.calibrator, self.trials, self.seed
            method = CalibratedMethod(*settings, self.fallback, self.reference.without(places))
            if len(self._reduced) >= _MOST_REDUCED:
                self._reduced.clear()
            self._reduced[key] = method
        return method

    def _as_long_as_trials(self, case: Case) -> Case:
        """Cut a side that is longer than its trials' down to them, where length would matter."""
        if case.reason or isinstance(self.scorer, SelfTesting):
            return case
        trials = self.reference.trial_lengths(case.lengths)
        slack = 1 if self.verifier.drifts_with_length else WIDEST_STEP

        def shortened(texts: Sequence[Tokens], words: int) -> tuple[Tokens, ...]:
            total = sum(text.word_count for text in texts)
            if total <= slack * words:
                return tuple(texts)
            return tuple(windows(t, -(-t.word_count * words // total), 1)[0] for t in texts)

        (questioned,) = shortened([case.questioned], trials.questioned)
        return Case(questioned, shortened(case.known, trials.known), case.left_out)

    def _calibrate(self, case: Case, used: Case, score: Score | InputError) -> Finding:
        name = name_of(self.verifier)
        if isinstance(score, InputError):
            return self._unscored(case, score)
        lengths = self.reference.trial_lengths(case.lengths)
        if case.reason or not (calibration := self._calibration(lengths, case.left_out)):
            no_trials = (
                f'The reference\'s texts are too short or too few to try "{name}" on. Supply texts '
                "as long as the case's, two or more by each author."
            )
            return withheld(name, score, case.reason or no_trials)
        warnings = list(score.warnings)
        sides = zip(attrs.astuple(case.lengths), attrs.astuple(used.lengths), strict=True)
        if any(words > WIDEST_STEP * kept for words, kept in sides):
            warnings.append(
                f"The reference gives trials of {lengths.questioned:,} words against "
                f"{lengths.known:,} at most, so longer texts were shortened to match."
            )
        ratio, notes = self.calibrator.rate(calibration, score, case)
        opinion = Opinion(
            verifier=name, score=score.value, calibration=calibration, details=score.details
        )
        return with_ratio(opinion, ratio), (*warnings, *notes)

    def _calibration(self, lengths: Lengths, left_out: Collection[int]) -> Calibration | None:
        """Calibrate on the trials of the authors who have no text among those left out."""
        scorer, reference = self.scorer, self.reference
        if isinstance(scorer, str) or len(reference.by_author) < _FEWEST_AUTHORS:
            return None
        dropped = reference.authors_of(left_out)
        with suppress(KeyError):
            return self._calibrations[lengths, dropped.tobytes()]
        if lengths not in self.scored_trials:
            scored = run_trials(scorer, reference, lengths, self.trials, self.seed)
            self.scored_trials.setdefault(lengths, scored)
        trials = self.scored_trials[lengths].scores_without(dropped)
        if reference.is_piecemeal(lengths.shorter):
            trials = trials.of_strangers()
        prior = scorer.prior(lengths) if isinstance(scorer, SelfTesting) else None
        enough = len(trials.different) >= _FEWEST_TRIALS
        found = self.calibrator.calibrate(trials, lengths, prior) if enough else None
        if len(self._calibrations) >= _MOST_CALIBRATIONS:
            self._calibrations.clear()
        self._calibrations[lengths, dropped.tobytes()] = found
        return found

    def _unscored(self, case: Case, error: InputError) -> Finding:
        """Give the reason, and whatever score can be had without a reference."""
        # A verifier names its options as if it were the recipe's first.
        said = re.sub(r"\bverifier\.(?=\w)", f"{self.key}.", str(error))
        reason = case.reason or f"{said[:1].upper()}{said[1:]}"
        if self.fallback and len(self.reference.by_author) < 2:
            (score,) = _scores(self.fallback.fit(()), [case])
            if isinstance(score, Score):
                return withheld(name_of(self.fallback), score, reason)
        return withheld(name_of(self.verifier), Score(0.0), reason)


def _scores(scorer: Scorer | str, cases: Sequence[Case]) -> list[Score | InputError]:
    if isinstance(scorer, str):
        return [InputError(scorer)] * len(cases)
    able = [case for case in cases if case.lengths.shorter]
    scores = dict(zip(able, scorer.score(able) if able else (), strict=True))
    return [scores.get(case, InputError("nothing is left to score.")) for case in cases]
