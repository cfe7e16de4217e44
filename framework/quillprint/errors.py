"""The errors that a caller can act on. The command line turns each into exit code 2.

A message starts with the file or the key that is at fault, and a colon. It never names a flag of
the command line. To point to an argument or a recipe's key, it writes a Python keyword in
backticks, such as `reference=`, `join=True` or `chunk_words=1000`, and each front end spells that
in its own way with `respell`. The same holds for reasons and warnings.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import ClassVar, Literal, Self, TypeAlias

# docs/guides/applications.md says what each means. A code keeps its meaning in later releases.
Code: TypeAlias = Literal[
    "bad-input",
    "not-found",
    "unreadable",
    "no-text",
    "too-large",
    "which-author",
    "cannot-write",
    "bad-folder",
    "cluster",
    "bad-recipe",
    "unknown-name",
    "wrong-task",
    "not-fitted",
    "local-path",
    "bad-plugin",
]
_File: TypeAlias = str | os.PathLike[str] | None

# A longer list of names would bury the message.
_MOST_NAMES_LISTED = 12
_MOST_NAMES_IN_SENTENCE = 5
_LEADING_KEY = re.compile(r"([a-z_]+): ")
_KEYWORD = re.compile(r"`([a-z_][\w.]*)=([^`\n]*)`")


class QuillprintError(Exception):
    """The input or the call was wrong; the message names the cause.

    `code` says what kind of fault it is. `file` is the path or the text's id that is at fault, and
    `key` the argument or the recipe's dotted key; each is None where there is none.
    """

    default_code: ClassVar[Code] = "bad-input"
    # Where several faults are reported at once, as a recipe's are: an error for each.
    problems: tuple["QuillprintError", ...] = ()

    def __init__(
        self, *args: object, code: Code | None = None, file: _File = None, key: str | None = None
    ) -> None:
        super().__init__(*args)
        self._code, self._key = code, key
        self.file = None if file is None else os.fspath(file)

    @classmethod
    def of_all(cls, problems: Sequence["QuillprintError"]) -> Self:
        """Return one error with a line for each problem, and the attributes of the first."""
        first = problems[0]
        error = cls("\n".join(map(str, problems)), code=first.code, file=first.file, key=first.key)
        error.problems = tuple(problems)
        return error

    @property
    def code(self) -> Code:
        return self._code or self.default_code

    @property
    def key(self) -> str | None:
        """The key that was given, or else the word that starts a message about no file."""
        leading = self.file is None and _LEADING_KEY.match(str(self))
        return self._key or (leading[1] if leading else None)

    def about(self, file: _File = None, code: Code | None = None) -> Self:
        """Fill in the file and the code, unless the error has its own, and return the error."""
        self._code = self._code or code
        if self.file is None and file is not None:
            self.file = os.fspath(file)
        return self

    def within(self, file: str | os.PathLike[str]) -> Self:
        """Return an error like this one, about a file whose name is put before the message."""
        return type(self)(f"{file}: {self}", code=self._code, file=file, key=self._key)

    def to_dict(self) -> dict[str, str | None]:
        """Return the message, the code, the file and the key, ready to be sent as JSON."""
        return {"message": str(self), "code": self.code, "file": self.file, "key": self.key}


class InputError(QuillprintError, ValueError):
    """A file or a text cannot be used."""


class RecipeError(QuillprintError, ValueError):
    """A recipe, an option or a fitted folder cannot be used."""

    default_code = "bad-recipe"


class PluginError(QuillprintError):
    """A component that the job needs cannot be loaded."""

    default_code = "bad-plugin"


class UnavailableError(PluginError):
    """A component needs an extra that is not installed, or a model that cannot be had."""


class CancelledError(Exception):
    """The caller cancelled the job. It is no `QuillprintError`, so a batch does not go on."""


@contextmanager
def errors_about(file: _File = None, code: Code | None = None) -> Iterator[None]:
    """Give this file and this code to any error from the block that has none of its own."""
    try:
        yield
    except QuillprintError as error:
        error.about(file, code)
        raise


def respell(message: str, spell: Callable[[str, str], str]) -> str:
    """Replace each `name=value` that stands in backticks with `spell(name, value)`."""
    return _KEYWORD.sub(lambda match: spell(*match.groups()), message)


def a_or_an(kind: str) -> str:
    """Spell out a kind of component with its article, as in "an attributor"."""
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind.replace('_', ' ')}"


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as in "1 word" and "1,200 words"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def suggest(name: str, valid: Iterable[str]) -> str:
    """Return a hint to append to an error: the nearest valid name, or a list of them."""
    names = sorted(set(valid))
    if close := get_close_matches(name, names, n=1):
        return f' Did you mean "{close[0]}"?'
    if 0 < len(names) <= _MOST_NAMES_LISTED:
        return f" Choose from: {', '.join(names)}."
    return ""


def listed(names: Iterable[str]) -> str:
    """Join names for a message, as in "a, b and c". A long list ends in "and 7 more"."""
    every, most = list(names), _MOST_NAMES_IN_SENTENCE
    if len(every) > most:
        every[most - 1 :] = [f"{len(every) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(every[:-1]), *every[-1:])))
