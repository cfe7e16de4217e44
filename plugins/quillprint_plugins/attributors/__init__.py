"""Attributors."""

from quillprint import hookimpl


@hookimpl
def quillprint_attributors() -> dict[str, str]:
    return {}
