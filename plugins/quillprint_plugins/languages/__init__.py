"""Languages."""

from quillprint import hookimpl


@hookimpl
def quillprint_tokenizers() -> dict[str, str]:
    return {
        "generic": f"{__name__}.generic:Generic",
    }
