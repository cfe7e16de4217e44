"""A verifier's opinion with its warnings: withheld, rated, faded, or set beside another's."""

import attrs

from quillprint.verification.result import Opinion, Opinions
from quillprint.verification.verdicts import verdict_of, wording_of
from quillprint.verification.verifier import Score

Finding = tuple[Opinion, tuple[str, ...]]

# In log10; further digits would be rounding, which differs between machines.
_DIGITS = 3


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
