"""File formats, each under the suffix that it reads."""

from quillprint import hookimpl


@hookimpl
def quillprint_readers() -> dict[str, str]:
    return {
        "txt": f"{__name__}.plain_text:PlainText",
    }
