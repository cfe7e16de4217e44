"""Taking arguments, options and verbatim text from LaTeX source."""

import re

import attrs

from quillprint import InputError

_BRACE = re.compile(r"\\.|%.*|[{}]")
_VERBATIM_BRACE = re.compile(r"[{}]")
_BEFORE_ARGUMENT = re.compile(r"(?:[ \t]|%.*+|\n(?![ \t]*+\n))*+")
_SINGLE = re.compile(r"\\[a-zA-Z@]+ ?|\\?[^{}]|")
_OPTION = re.compile(r"\*?[ \t]*+\[((?:[^\[\]{}]|\{[^{}]{0,300}+\}){0,300}+)\]")


@attrs.define
class Scanner:
    """The file, or the expansion of a command, and how far it has been read."""

    name: str
    text: str
    position: int = 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def option(self) -> str | None:
        """The next argument in square brackets, if there is one."""
        found = self.take(_OPTION)
        return found[1] if found else None

    def reach_brace(self) -> bool:
        """Pass over spaces and optional arguments, and say whether an opening brace is next."""
        while self.take(_BEFORE_ARGUMENT) and self.take(_OPTION):
            pass
        return self.text.startswith("{", self.position)

    def argument(self, *, verbatim: bool = False) -> str:
        """The next argument that is not optional, as it is written."""
        if not self.reach_brace():
            single = self.take(_SINGLE)
            return single[0].strip() if single else ""
        depth, start = 0, self.position
        for brace in (_VERBATIM_BRACE if verbatim else _BRACE).finditer(self.text, start):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                self.position = brace.end()
                return self.text[start + 1 : brace.start()]
        raise self.unclosed("}")

    def until(self, end: str) -> str:
        """Return the source up to `end`, and move past that."""
        start, stop = self.position, self.text.find(end, self.position)
        if stop < 0:
            raise self.unclosed(end)
        self.position = stop + len(end)
        return self.text[start:stop]

    def unclosed(self, end: str) -> InputError:
        after = " ".join(self.text[self.position : self.position + 40].split())
        return InputError(f'{self.name}: broken LaTeX: {end} is missing after "{after}".')
