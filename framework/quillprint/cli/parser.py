"""A parser that answers a wrong call with its cause, in place of the whole usage."""

import argparse
from typing import NoReturn

from quillprint.cli.terminal import inert
from quillprint.errors import suggest


class CommandParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        sentence = message if message.endswith((".", "?")) else f"{message}."
        self.exit(2, f"{self.prog}: {inert(sentence)} See `{self.prog} --help`.\n")

    def parse(self, words: list[str]) -> argparse.Namespace:
        """Parse the words, and refuse any that are left over with the likely cause."""
        arguments, rest = self.parse_known_args(words)
        if rest:
            self.error(self._why_left_over(rest[0], words))
        return arguments

    def _why_left_over(self, first: str, words: list[str]) -> str:
        options = self._option_string_actions
        if first.startswith("-"):
            name = first.partition("=")[0]
            return f"there is no option {name}.{suggest(name, options)}"
        before = [word for word in words[: words.index(first)] if word in options]
        if before and isinstance(options[before[-1]], argparse._AppendAction):
            return f"{before[-1]} takes one value. Repeat it, as in {before[-1]} {first}"
        return f"{first} is one argument too many, or must stand before the options"
