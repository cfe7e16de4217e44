"""Polish for quillprint. This module only names things, so that it loads at once."""

from pathlib import Path

from quillprint import hookimpl


@hookimpl
def quillprint_tokenizers() -> dict[str, str]:
    return {"polish": "quillprint_polish.polish:Polish"}


@hookimpl
def quillprint_feature_extractors() -> dict[str, str]:
    return {"diminutives": "quillprint_polish.diminutives:Diminutives"}


@hookimpl
def quillprint_recipes() -> dict[str, Path]:
    return {"polish-delta": Path(__file__).with_name("polish-delta.toml")}
