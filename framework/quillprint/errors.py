"""The errors that a caller can act on. The command line turns each into exit code 2."""

from collections.abc import Iterable
from difflib import get_close_matches

# A longer list of names would bury the message.
_MOST_NAMES_LISTED = 12


class QuillprintError(Exception):
    """The input or the call was wrong; the message names the cause."""


class InputError(QuillprintError, ValueError):
    """A file or a text cannot be used."""


class RecipeError(QuillprintError, ValueError):
    """A recipe, an option or a fitted folder cannot be used."""


class PluginError(QuillprintError):
    """A component that the job needs cannot be loaded."""


def a_or_an(kind: str) -> str:
    """Spell out a kind of component with its article, as in "an attributor"."""
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind.replace('_', ' ')}"


def suggest(name: str, valid: Iterable[str]) -> str:
    """Return a hint to append to an error: the nearest valid name, or a list of them."""
    names = sorted(set(valid))
    if close := get_close_matches(name, names, n=1):
        return f' Did you mean "{close[0]}"?'
    if 0 < len(names) <= _MOST_NAMES_LISTED:
        return f" Choose from: {', '.join(names)}."
    return ""
