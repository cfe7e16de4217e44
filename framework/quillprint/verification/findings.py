"""A verifier's opinion with its warnings: withheld, rated, or set beside another's."""

import attrs

from quillprint.verification.result import Opinion, Opinions
from quillprint.verification.verdicts import DIGITS, verdict_of, wording_of
from quillprint.verification.verifier import Score

Finding = tuple[Opinion, tuple[str, ...]]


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
    ratio = round(ratio, DIGITS)
    return attrs.evolve(
        opinion, log10_lr=ratio, verdict=verdict_of(ratio), wording=wording_of(ratio)
    )


def together(*findings: Finding) -> Finding:
    """Take the more cautious finding. Methods on the same texts are not independent."""
    if len(findings) == 1:
        return findings[0]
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
