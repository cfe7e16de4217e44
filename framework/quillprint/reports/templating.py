"""Templates that show every string as text, for the reports and the app."""

from functools import cache, partial
from importlib.resources import files

import jinja2
from markupsafe import Markup

from quillprint.reports.formatting import visible


@cache
def asset(package: str, name: str) -> str:
    """Return a file of a package's folder `templates`."""
    return (files(package) / "templates" / name).read_text("utf-8")


def environment_of(package: str) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FunctionLoader(partial(asset, package)),
        autoescape=True,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _finalize(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
