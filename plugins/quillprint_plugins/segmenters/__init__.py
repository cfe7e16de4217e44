"""Segmenters."""

from quillprint import hookimpl


@hookimpl
def quillprint_segmenters() -> dict[str, str]:
    return {
        "kmeans": f"{__name__}.kmeans:KMeans",
    }
