"""Calibrators."""

from quillprint import hookimpl


@hookimpl
def quillprint_calibrators() -> dict[str, str]:
    return {}
