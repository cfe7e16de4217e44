"""A recipe's verifiers on one reference: their scores, the guards, and the ratios.

What depends on a case's lengths is worked out when a case first needs it, and kept. It depends
on the reference and the seed alone, so threads may race to it.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from quillprint.errors import InputError
from quillprint.recipes.tables import name_of
from quillprint.storage import stored
from quillprint.text.slicing import windows
from quillprint.text.tokens import Tokens
from quillprint.verification.calibration import FEWEST_TRIALS, Calibration, calibrate
from quillprint.verification.conventions import Conventions
from quillprint.verification.findings import (
    Finding,
    discounted,
    faded,
    together,
    with_ratio,
    withheld,
)
from quillprint.verification.guards import NO_REFERENCE
from quillprint.verification.lengths import USUAL, WIDEST_STEP, Lengths
from quillprint.verification.reference import Reference
from quillprint.verification.result import Opinion
from quillprint.verification.suitability import Norms, Standing
from quillprint.verification.trials import SelfTesting, run_trials
from quillprint.verification.verifier import Case, Score, Scorer
from quillprint.workers import batched

if TYPE_CHECKING:
    from quillprint.verification.recipe import VerifyRecipe

_SIDES_TOGETHER = 100
_KEYS = "verifier", "second_opinion"


@stored("examiner")
@attrs.frozen(eq=False)
class Examiner:
    recipe: "VerifyRecipe"
    reference: Reference
    # One for each of the recipe's verifiers, or the reason why it could not be fitted.
    scorers: tuple[Scorer | str, ...]
    # None without a reference, and where its guard is off.
    conventions: Conventions | None = None
    # By verifier and lengths; None where too few trials could be scored.
    calibrations: dict[tuple[int, Lengths], Calibration | None] = attrs.Factory(dict)
    norms: dict[int, Norms] = attrs.Factory(dict)

    @classmethod
    def of(cls, recipe: "VerifyRecipe", reference: Reference) -> "Examiner":
        scorers: list[Scorer | str] = []
        for verifier in recipe.verifiers:
            try:
                able = reference or not verifier.needs_reference
                scorers.append(verifier.fit(reference) if able else NO_REFERENCE)
            except InputError as error:
                scorers.append(str(error))
        conventions = Conventions.of(reference) if reference and recipe.guards.same_typing else None
        return cls(recipe, reference, tuple(scorers), conventions)

    @property
    def warnings(self) -> list[str]:
        """Of a reference that can give no ratio, whatever the case."""
        if not (self.reference and self._reference_fault(Lengths(0, 0))):
            return []
        names = sorted(set(filter(None, self.reference.authors)))[: self.recipe.guards.min_authors]
        whose = f" By its folders, file names or records, they include {', '.join(names)}."
        return [f"The reference has too few authors for any ratio.{whose * bool(names)}"]

    def prepare(self) -> None:
        """Calibrate for the usual lengths now, rather than at the first case."""
        for lengths in USUAL:
            if not self._reference_fault(lengths):
                self._norms(lengths.questioned)
                for number in range(len(self.scorers)):
                    self._calibration(number, self.reference.trial_lengths(lengths))

    def examine(self, cases: Sequence[Case], given: Sequence[str | None]) -> list[Finding]:
        """`given` says for each case why its ratio is withheld already, if it is."""
        reasons = [r or self._reference_fault(c.lengths) for c, r in zip(cases, given, strict=True)]
        standings = self._standings([c for c, r in zip(cases, reasons, strict=True) if not r])
        guards, strangeness = self.recipe.guards, [0.0] * len(cases)
        for n, case in enumerate(cases):
            if not reasons[n]:
                sides = standings[case.questioned,], standings[case.known]
                reasons[n], strangeness[n] = guards.unsuitable(*sides), guards.strangeness(*sides)
            if self.conventions and not reasons[n]:
                reasons[n] = self.conventions.breach(case.questioned, case.known)
        found = [
            [
                faded(discounted(finding, far), guards.trust(far))
                for finding, far in zip(
                    self._opinions(number, cases, reasons), strangeness, strict=True
                )
            ]
            for number in range(len(self.scorers))
        ]
        return found[0] if len(found) == 1 else list(map(together, *found))

    def _standings(self, cases: Sequence[Case]) -> dict[tuple[Tokens, ...], Standing]:
        """Each side is judged in the longest slices that it fills."""
        groups: dict[Norms, list[tuple[Tokens, ...]]] = {}
        for side in dict.fromkeys(s for case in cases for s in ((case.questioned,), case.known)):
            groups.setdefault(self._norms(sum(text.word_count for text in side)), []).append(side)
        return {
            side: standing
            for norms, sides in groups.items()
            for batch in batched(sides, lambda _: 1, _SIDES_TOGETHER)
            for side, standing in zip(batch, norms.standings(batch), strict=True)
        }

    def _reference_fault(self, lengths: Lengths) -> str | None:
        if not self.reference:
            return NO_REFERENCE
        words = max(self.reference.slice_words(lengths.shorter), self.recipe.guards.min_words)
        authors = sum(total >= words for total in self.reference.author_words)
        return self.recipe.guards.too_few_authors(authors)

    def _norms(self, words: int) -> Norms:
        words = self.reference.slice_words(words)
        if words not in self.norms:
            self.norms.setdefault(words, Norms.of(self.reference, words))
        return self.norms[words]

    def _calibration(self, number: int, lengths: Lengths) -> Calibration | None:
        recipe, scorer = self.recipe, self.scorers[number]
        if (number, lengths) not in self.calibrations:
            calibration = None
            if recipe.calibrator and not isinstance(scorer, str):
                trials = run_trials(scorer, self.reference, lengths, recipe.trials, recipe.seed)
                if self.reference.is_piecemeal(lengths.shorter):
                    trials = trials.of_strangers()
                if len(trials.different) >= FEWEST_TRIALS:
                    calibration = calibrate(scorer, recipe.calibrator, trials, lengths)
            self.calibrations.setdefault((number, lengths), calibration)
        return self.calibrations[number, lengths]

    def _opinions(
        self, number: int, cases: Sequence[Case], reasons: Sequence[str | None]
    ) -> list[Finding]:
        verifier, scorer = self.recipe.verifiers[number], self.scorers[number]
        name, rungs = name_of(verifier), [self.reference.trial_lengths(c.lengths) for c in cases]
        matched = list(cases)
        if not isinstance(scorer, SelfTesting):
            slack = 1 if verifier.drifts_with_length else WIDEST_STEP
            matched = [
                case if reason else _no_longer(case, lengths, slack)
                for case, lengths, reason in zip(cases, rungs, reasons, strict=True)
            ]
        findings = []
        for case, used, lengths, reason, score in zip(
            cases, matched, rungs, reasons, _scores(scorer, matched), strict=True
        ):
            if isinstance(score, InputError):
                # A verifier names its options as the recipe's first.
                said = re.sub(r"\bverifier\.(?=\w)", f"{_KEYS[number]}.", str(score))
                reason = reason or f"{said[:1].upper()}{said[1:]}"
                findings.append(self._unscored(name, case, reason))
                continue
            if reason or not (calibration := self._calibration(number, lengths)):
                findings.append(withheld(name, score, reason or _no_trials(name)))
                continue
            ratio = float(calibration.curve.log10_lr(score.value))
            opinion = Opinion(
                verifier=name, score=score.value, calibration=calibration, details=score.details
            )
            warnings = (*score.warnings, *_caveats(case, used, calibration))
            findings.append((with_ratio(opinion, ratio), warnings))
        return findings

    def _unscored(self, name: str, case: Case, reason: str) -> Finding:
        """Say what can be said without a reference."""
        if (other := self.recipe.without_reference) and len(self.reference.oeuvres) < 2:
            (score,) = _scores(other.fit(()), [case])
            if isinstance(score, Score):
                return withheld(name_of(other), score, reason)
        return withheld(name, Score(0.0), reason)


def _scores(scorer: Scorer | str, cases: Sequence[Case]) -> list[Score | InputError]:
    if isinstance(scorer, str):
        return [InputError(scorer)] * len(cases)
    able = [case for case in cases if case.lengths.shorter]
    scores = dict(zip(able, scorer.score(able) if able else (), strict=True))
    return [scores.get(case, InputError("nothing is left to score.")) for case in cases]


def _no_longer(case: Case, trials: Lengths, slack: float) -> Case:
    """Cut a side that is more than `slack` times as long as its trials' down to them."""

    def shortened(texts: Sequence[Tokens], words: int) -> tuple[Tokens, ...]:
        total = sum(text.word_count for text in texts)
        if total <= slack * words:
            return tuple(texts)
        return tuple(windows(t, -(-t.word_count * words // total), 1)[0] for t in texts)

    (questioned,) = shortened([case.questioned], trials.questioned)
    return Case(questioned, shortened(case.known, trials.known))


def _caveats(case: Case, used: Case, calibration: Calibration) -> list[str]:
    caveats = []
    sides = zip(attrs.astuple(case.lengths), attrs.astuple(used.lengths), strict=True)
    if any(words > WIDEST_STEP * kept for words, kept in sides):
        caveats.append(
            f"The reference gives trials of {calibration.questioned_words:,} words against "
            f"{calibration.known_words:,} at most, so longer texts were shortened to match."
        )
    if not calibration.same_trials:
        caveats.append(
            "No author of the reference has two works long enough for a trial, so the ratio comes "
            "from a built-in line, is bounded more tightly, and only the different-author error "
            "was measured."
        )
    return caveats


def _no_trials(name: str) -> str:
    return (
        f'The reference\'s texts are too short or too few to try "{name}" on. Supply texts as '
        "long as the case's, two or more by each author."
    )
