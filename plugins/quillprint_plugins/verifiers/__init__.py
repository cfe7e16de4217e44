"""Verifiers."""

from quillprint import hookimpl


@hookimpl
def quillprint_verifiers() -> dict[str, str]:
    return {
        "impostors": f"{__name__}.impostors:Impostors",
        "unmasking": f"{__name__}.unmasking:Unmasking",
    }
