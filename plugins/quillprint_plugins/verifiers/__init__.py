"""Verifiers."""

from quillprint import hookimpl


@hookimpl
def quillprint_verifiers() -> dict[str, str]:
    return {
        "class-correlation": f"{__name__}.class_correlation:ClassCorrelation",
        "impostors": f"{__name__}.impostors:Impostors",
        "unmasking": f"{__name__}.unmasking:Unmasking",
        "lambdag": f"{__name__}.lambdag:LambdaG",
        "rank-impostors": f"{__name__}.rank_impostors:RankImpostors",
        "generalised-unmasking": f"{__name__}.generalised_unmasking:GeneralisedUnmasking",
        "partial-correlation": f"{__name__}.partial_correlation:PartialCorrelation",
        "known-spread": f"{__name__}.known_spread:KnownSpread",
    }
