"""Segmenters."""

from quillprint import hookimpl


@hookimpl
def quillprint_segmenters() -> dict[str, str]:
    return {
        "cohesion": f"{__name__}.cohesion:Cohesion",
        "kmeans": f"{__name__}.kmeans:KMeans",
        "trained": f"{__name__}.trained:Trained",
    }
