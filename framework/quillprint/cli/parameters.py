"""A task's arguments as data, so that a case can keep them and a request can give them.

They are read from the command's own parser, so a new option needs no code here. An option of a
kind that is not known here counts as local, which no case and no request can set.
"""

import argparse
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

import attrs

from quillprint.cli import command_module
from quillprint.errors import InputError, suggest

# Files to read, a recipe, a change to that recipe, another value, or what concerns only the machine
# that it runs on: where to write and where to work.
Kind = Literal["input", "recipe", "override", "value", "local"]

_INPUT_METAVARS = ("AUTHORS", "PATH")
_INPUT_FOLDERS = ("problems", "pairs", "index")
_VALUE_METAVARS = ("AUTHOR", "NAME")
OVERRIDES = ("set", "language", "seed")
_TRUTHS = {"true": True, "1": True, "on": True, "false": False, "0": False, "": False}


@attrs.frozen
class Parameter:
    action: argparse.Action

    @property
    def name(self) -> str:
        """Its name in a case and in a request: the option's own, with underscores."""
        is_named = self.action.option_strings or self.action.dest == "questioned"
        return self.action.dest if is_named else "texts"

    @property
    def kind(self) -> Kind:
        action = self.action
        if action.dest in OVERRIDES:
            return "override"
        if action.metavar == "NAME|FILE|DIR":
            return "recipe"
        is_input = action.metavar in _INPUT_METAVARS or action.dest in _INPUT_FOLDERS
        if is_input or not action.option_strings:
            return "input"
        is_plain = self.is_flag or action.choices or action.type in (int, float)
        if action.dest in ("json", "jobs") or not (is_plain or action.metavar in _VALUE_METAVARS):
            return "local"
        return "value"

    @property
    def is_flag(self) -> bool:
        return self.action.nargs == 0

    @property
    def is_list(self) -> bool:
        return self.action.nargs in ("+", "*") or isinstance(self.action, argparse._AppendAction)

    def parse(self, given: Any) -> Any:
        """Check a value or a list of them as the command line would, and convert it."""
        items = [self._parse_one(item) for item in as_list(given)]
        if not self.is_list and len(items) != 1:
            raise InputError(f"{self.name}: takes one value, not {len(items)}.")
        return items if self.is_list else items[0]

    def words(self, value: Any) -> list[str]:
        """Spell a value as the command line would give it."""
        flag, items = self.action.option_strings[-1:], list(map(str, as_list(value)))
        if self.is_flag:
            return [*flag] * (value != self.action.default)
        if self.action.nargs in ("+", "*"):
            return [*flag, *items]
        return [word for item in items for word in (*flag, item)]

    def _parse_one(self, given: object) -> object:
        convert, choices = self.action.type, self.action.choices
        try:
            if self.is_flag:
                return _TRUTHS[str(given).lower()]
            value = convert(str(given)) if callable(convert) else str(given)
        except argparse.ArgumentTypeError as error:
            end = "" if str(error).endswith("?") else "."
            raise InputError(f"{self.name}: {error}{end}") from error
        except (KeyError, ValueError) as error:
            wanted = "true or false" if self.is_flag else "a number"
            raise InputError(f"{self.name}: must be {wanted}, not {given!r:.40}.") from error
        if choices and value not in choices:
            hint = suggest(str(value), choices)
            raise InputError(f"{self.name}: cannot be {given!r:.40}.{hint}")
        return value


@cache
def parameters_of(task: str) -> dict[str, Parameter]:
    parser = argparse.ArgumentParser(add_help=False)
    command_module(task).configure(parser)
    return {parameter.name: parameter for parameter in map(Parameter, parser._actions)}


def parameter(task: str, name: str) -> Parameter:
    """Return a parameter that a case or a request may set."""
    allowed = {key: one for key, one in parameters_of(task).items() if one.kind != "local"}
    if name not in allowed:
        message = f"{name:.80}: {task} takes no such argument here.{suggest(name, allowed)}"
        raise InputError(message, code="unknown-name", key=name)
    return allowed[name]


def namespace(task: str, values: Mapping[str, Any]) -> argparse.Namespace:
    """Return what the command's parser would, for values that are parsed already."""
    arguments = argparse.Namespace(command=task)
    for name, one in parameters_of(task).items():
        if one.action.nargs == "+" and one.action.required and not values.get(name):
            raise InputError(f"{name}: give at least one file.")
        setattr(arguments, one.action.dest, values.get(name, one.action.default))
    return arguments


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]
