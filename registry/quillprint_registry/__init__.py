"""The catalogue of named recipes: each TOML file here, under its file name."""

from pathlib import Path

from quillprint import hookimpl


@hookimpl
def quillprint_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
