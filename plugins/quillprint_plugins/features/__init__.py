"""Feature extractors."""

from quillprint import hookimpl


@hookimpl
def quillprint_feature_extractors() -> dict[str, str]:
    return {
        "words": f"{__name__}.words:Words",
        "characters": f"{__name__}.characters:Characters",
    }
