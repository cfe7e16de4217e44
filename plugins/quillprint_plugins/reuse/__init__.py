"""Reuse detectors."""

from quillprint import hookimpl


@hookimpl
def quillprint_reuse_detectors() -> dict[str, str]:
    return {}
