"""Similarity measures."""

from quillprint import hookimpl


@hookimpl
def quillprint_similarity_measures() -> dict[str, str]:
    return {
        "cosine": f"{__name__}.cosine:Cosine",
        "minmax": f"{__name__}.minmax:MinMax",
        "euclidean": f"{__name__}.minkowski:Euclidean",
        "manhattan": f"{__name__}.minkowski:Manhattan",
        "burrows": f"{__name__}.deltas:Burrows",
        "eder": f"{__name__}.deltas:Eder",
        "quadratic": f"{__name__}.deltas:Quadratic",
    }
