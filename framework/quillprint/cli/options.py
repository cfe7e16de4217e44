"""The options that several commands share."""

import argparse
import codecs
from collections.abc import Iterable
from typing import Any

from quillprint.errors import RecipeError

_PATHS = "AUTHORS", "DATA", "DIR", "FILE", "PATH"
# Codes of countries that people type for their language, and that are no language's code.
_LANGUAGE_OF_COUNTRY = {
    **{"at": "de", "by": "be", "cn": "zh", "cz": "cs", "dk": "da", "gb": "en", "gr": "el"},
    **{"il": "he", "ir": "fa", "jp": "ja", "kz": "kk", "ua": "uk", "us": "en", "vn": "vi"},
}


class StorePathOnce(argparse.Action):
    """The default action. Unlike argparse's own, it never drops a path for a later one.

    An option whose paths can add up has the action "append" or "extend" instead.
    """

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        is_path = any(kind in str(self.metavar) for kind in _PATHS)
        earlier = getattr(namespace, self.dest)
        if option_string and is_path and earlier not in (self.default, values):
            parser.error(f"{option_string} takes one value, but got both {earlier} and {values}.")
        setattr(namespace, self.dest, values)


def _encoding(name: str) -> str:
    try:
        b"".decode(codecs.lookup(name).name)
    except LookupError:
        raise argparse.ArgumentTypeError(f'no encoding is named "{name}"') from None
    return name


def _language(code: str) -> str:
    if meant := _LANGUAGE_OF_COUNTRY.get(code):
        raise argparse.ArgumentTypeError(f'"{code}" is a country. Did you mean "{meant}"?')
    return code


def check_settings(settings: Iterable[tuple[str, object]]) -> None:
    """Check typed keys as their options are checked. A stored recipe is not held to this."""
    for key, value in settings:
        try:
            if key == "language":
                _language(str(value))
        except argparse.ArgumentTypeError as error:
            raise RecipeError(f"{key}: {error}", key=key) from None


_OPTIONS: dict[str, dict[str, Any]] = {
    "recipe": {"metavar": "NAME|FILE|DIR", "help": "the recipe; `quillprint recipes` lists them"},
    "set": {
        "metavar": "KEY=VALUE",
        "action": "append",
        "default": [],
        "help": "change one key of the recipe; may be repeated",
    },
    "language": {
        "metavar": "CODE",
        "type": _language,
        "help": "an ISO 639-1 code, such as en or cs (default: detected)",
    },
    "encoding": {
        "metavar": "NAME",
        "type": _encoding,
        "help": "the encoding of plain text files (default: detected)",
    },
    "seed": {"metavar": "N", "type": int, "help": "the seed of every random choice"},
    "json": {"action": "store_true", "help": "write JSON Lines"},
    "report": {"metavar": "FILE.html", "help": "also write a report to open in a browser"},
    "jobs": {
        "metavar": "N",
        "type": int,
        "help": "processes to use (default: all cores, if that is faster)",
    },
    "scheduler": {"metavar": "ADDRESS", "help": "run on the Dask cluster at this address"},
}
# Every task takes this one, and `main` adds it.
_OF_TASKS: dict[str, dict[str, Any]] = {
    "case": {"metavar": "DIR", "help": "keep the run with its files, for `quillprint replay`"}
}


def add_options(
    parser: argparse.ArgumentParser, *names: str, without: tuple[str, ...] = ()
) -> None:
    """Add the named options; with no names, all but those in `without`."""
    for name in names or _OPTIONS:
        if name not in without:
            parser.add_argument(f"--{name}", **(_OPTIONS | _OF_TASKS)[name])
