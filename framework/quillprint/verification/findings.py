"""A verifier's opinion with its warnings: withheld, rated, discounted, or set beside another's."""

from typing import Protocol, runtime_checkable

import attrs

from quillprint.verification.result import Opinion, Opinions
from quillprint.verification.verdicts import DECISIVE, verdict_of, wording_of
from quillprint.verification.verifier import Score

Finding = tuple[Opinion, tuple[str, ...]]

# In log10; further digits would be rounding, which differs between machines.
_DIGITS = 3
# A ratio of about 3. Parts of one work are very alike too, so no ratio is discounted below it.
_WEAK = DECISIVE / 2


@runtime_checkable
class ComparesKnownWorks(Protocol):
    """The details of a verifier that also scores each known work against the other known works."""

    @property
    def known_score(self) -> float | None:
        """The mean of those scores, at the questioned text's length; None for a single work."""


def withheld(name: str, score: Score, reason: str) -> Finding:
    opinion = Opinion(
        verifier=name,
        score=score.value,
        verdict="inconclusive",
        reason=reason,
        details=score.details,
    )
    return opinion, score.warnings


def with_ratio(opinion: Opinion, ratio: float) -> Opinion:
    ratio = round(ratio, _DIGITS)
    return attrs.evolve(
        opinion, log10_lr=ratio, verdict=verdict_of(ratio), wording=wording_of(ratio)
    )


def together(*findings: Finding) -> Finding:
    """Two methods on the same texts are not independent, so their ratios are not multiplied."""
    opinions = tuple(opinion for opinion, _ in findings)
    warnings = tuple(dict.fromkeys(warning for _, own in findings for warning in own))
    ratios = [opinion.log10_lr for opinion in opinions if opinion.log10_lr is not None]
    if len(ratios) < len(opinions):
        chosen, agree = next(o for o in opinions if o.log10_lr is None), None
    else:
        chosen = min(opinions, key=lambda opinion: abs(opinion.log10_lr or 0))
        if not (agree := min(ratios) >= 0 or max(ratios) <= 0):
            chosen = with_ratio(chosen, 0.0)
    return attrs.evolve(
        chosen, score=opinions[0].score, details=Opinions(opinions, agree)
    ), warnings


def discounted(finding: Finding, strangeness: float) -> Finding:
    """Rate a high score less the part of it that may be no one author's.

    Whatever the case's texts share and the reference lacks, such as a country or a subject, lifts
    a stranger's score, and no trial within the reference can show that. It has two signs:

    - The texts are strange to the reference. Strangers gain about one deviation of the
      different-author trials for each unit of strangeness.
    - The score falls short of the known works' with one another. Theirs is lifted too, and a
      further work by their author would reach it.
    """
    opinion, warnings = finding
    calibration, details = opinion.calibration, opinion.details
    if not calibration or opinion.log10_lr is None or opinion.log10_lr <= _WEAK:
        return finding
    lift = max(strangeness, 0) * float(calibration.trials.different.std())
    own = details.known_score if isinstance(details, ComparesKnownWorks) else None
    shortfall = 0 if own is None else max(own - opinion.score, 0)
    ratio = float(calibration.curve.log10_lr(opinion.score - lift - shortfall))
    lowered = with_ratio(opinion, max(ratio, _WEAK))
    if lowered.verdict == opinion.verdict:
        return lowered, warnings
    warning = (
        "The texts may be alike in a subject or a kind of writing that the reference lacks, so the "
        "ratio was lowered. A closer reference would say more."
    )
    if shortfall > lift:
        warning += (
            f" The known texts score {own:.1f} with one another, and the questioned text only "
            f"{opinion.score:.1f}; if they are parts of one work, put them in one file."
        )
    return lowered, (*warnings, warning)


def faded(finding: Finding, trust: float) -> Finding:
    """Keep only that share of a log ratio for one author."""
    opinion, warnings = finding
    if trust == 1 or opinion.log10_lr is None or opinion.log10_lr <= 0:
        return finding
    warning = (
        "The case's texts are rather unlike the reference, which makes any two authors look more "
        f"alike, so the log ratio was cut to {trust:.0%}. A closer reference would say more."
    )
    return with_ratio(opinion, trust * opinion.log10_lr), (*warnings, warning)
