"""LaTeX source: the prose that it would print."""

import re
import unicodedata
from collections.abc import Iterator

import attrs

from quillprint import Document, InputError
from quillprint.reading.source import Reader, Source
from quillprint_plugins.readers import limits
from quillprint_plugins.readers.extraction.metadata import file_info
from quillprint_plugins.readers.extraction.paragraphs import PARAGRAPH
from quillprint_plugins.readers.extraction.pieces import Hidden, Piece, document_of
from quillprint_plugins.readers.extraction.visibility import (
    BLACK,
    POINTS_IN,
    WHITE,
    Colour,
    Look,
    blend,
    hex_colour,
    measure,
)
from quillprint_plugins.readers.latex import commands as known
from quillprint_plugins.readers.latex.scanner import Scanner

# A comment takes its line's end with it, unless a blank line follows. A command takes the spaces.
_TOKEN = re.compile(
    r"(?P<text>(?:[^\\{}$%\n]++|\n(?![ \t]*+\n))++)|(?P<blank>\n\s*+)"
    r"|(?P<comment>%[^\n]*+(?:\n[ \t]*+(?!\n))?)"
    r"|\\(?P<word>[a-zA-Z@]++)\*?(?P<spaces>[ \t]*+(?:\n[ \t]*+(?!\n))?)"
    r"|\\(?P<symbol>.?)|(?P<mark>\$\$?|[{}])",
    re.DOTALL,
)
# What counts in a passage that is left out. In code and in links, a % starts no comment.
_SKIPPED_TOKEN = re.compile(
    r"%.*|\\verb\*?([^a-zA-Z\n]).{0,300}?\1|\\(?:url|href|path)\{[^{}]*+\}|\$\$"
    r"|\\(?P<edge>begin|end)\s*+\{(?P<environment>[^{}]*+)\}|\\(?P<command>[a-zA-Z@]++|.)"
)
_INLINE_MATH = re.compile(r"((?:[^$\\\n]++|\\.|\n(?![ \t]*+\n))*+)\$", re.DOTALL)
_QUANTITY = re.compile(r"[-+]?\d[\d.,]*(?:\\%)?")
_DIMENSION = re.compile(r"=? *-?[\d.]{1,20} *(?:pt|cm|mm|in|em|ex)\b")
_REFERENCE = re.compile(r"(?i:[a-z]{0,12}cite[a-z]{0,12}|(?:eq|page|auto|name|[cv])?ref)")
_PARAMETERS = re.compile(r"(?:#\d)*")
_LIGATURES = {
    "---": "—", "--": "–", "``": "“", "''": "”", "!`": "¡", "?`": "¿", "`": "‘", "~": " ",
}  # fmt: skip
_GERMAN = re.compile(
    r"^[^%\n]{0,80}\\(?:usepackage|documentclass)\[[^\]]{0,200}german", re.MULTILINE
)
_GERMAN_LIGATURES = {
    **{f'"{plain}': umlaut for plain, umlaut in zip("aouAOUs", "äöüÄÖÜß", strict=True)},
    '"`': "„", "\"'": "“", '"=': "-", '"-': "",
}  # fmt: skip
_DEFINITIONS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "def")
# A writer's own commands use one another a few levels deep; more is a loop.
_MOST_EXPANSIONS_WITHIN = 30


@attrs.define
class _Skipped:
    """A formula or an environment that is left out. The writer's commands may begin or end it."""

    begin: str
    end: str
    unclosed: InputError
    is_verbatim: bool
    depth: int = 1


@attrs.define
class _LatexParser:
    name: str
    ligatures: dict[str, str]
    # A file that another includes has no `document` environment, and is read whole.
    has_begun: bool = False
    has_ended: bool = False
    pieces: list[Piece] = attrs.Factory(list)
    look: Look = attrs.Factory(lambda: Look(BLACK))
    # For each open group: the look outside it, and the text that ends it.
    groups: list[tuple[Look, str]] = attrs.Factory(list)
    # The writer's own commands: the number of arguments, the first one's default, and the text.
    commands: dict[str, tuple[int, str | None, str]] = attrs.Factory(dict)
    colours: dict[str, Colour | None] = attrs.Factory(lambda: {"white": WHITE, "black": BLACK})
    authors: list[str] = attrs.Factory(list)
    included: list[str] = attrs.Factory(list)
    skipped: _Skipped | None = None
    # What is left of the limit on the file and its expansions together.
    allowance: int = limits.MOST_LATEX_BYTES

    def read(self, text: str, depth: int = 0) -> None:
        self.allowance -= len(text) + 10 * bool(depth)
        if depth > _MOST_EXPANSIONS_WITHIN or self.allowance < 0:
            raise InputError(
                f"{self.name}: its own commands expand without end, or to more than the limit of "
                f"{limits.MOST_LATEX_BYTES // limits.MB} MB. Give the PDF.",
                code="too-large",
            )
        source = Scanner(self.name, text)
        while not self.has_ended and self._reach_prose(source, depth):
            token = source.take(_TOKEN)
            assert token
            if plain := token["text"]:
                for written, printed in self.ligatures.items():
                    plain = plain.replace(written, printed)
                self._add(plain)
            elif token["blank"]:
                self._add(PARAGRAPH)
            elif mark := token["mark"]:
                self._mark(mark, source)
            elif name := token["word"] or token["symbol"]:
                if name in self.commands:
                    self._expand(name, token["spaces"], source, depth)
                else:
                    self._command(name, source, depth)

    def _skip(self, begin: str, end: str, source: Scanner, *, is_verbatim: bool = False) -> None:
        self.skipped = _Skipped(begin, end, source.unclosed(end), is_verbatim)

    def _reach_prose(self, source: Scanner, depth: int) -> bool:
        """Pass over what is being left out, and say whether any of this source remains."""
        while skipped := self.skipped:
            pattern = re.compile(re.escape(skipped.end)) if skipped.is_verbatim else _SKIPPED_TOKEN
            if not (token := pattern.search(source.text, source.position)):
                return False
            source.position = token.end()
            found = token.groupdict()
            mark = f"\\{found['edge']}{{{found['environment']}}}" if found.get("edge") else token[0]
            if mark in (skipped.begin, skipped.end):
                skipped.depth += -1 if mark == skipped.end else 1
            elif found["command"] in self.commands:
                self._expand(found["command"], None, source, depth)
            if self.skipped is skipped and not skipped.depth:
                self.skipped = None
                if skipped.end in ("\\)", "\\]"):
                    self._leave_out(source)
                self._add(" " * (skipped.end != "\\)"))
        return source.position < len(source.text)

    def _add(self, text: str) -> None:
        if text:
            size = None if text == PARAGRAPH else self.look.hidden_size()
            self.pieces.append(text if size is None else Hidden(text, size))

    def _open(self, look: Look, closer: str = "") -> None:
        self.groups.append((self.look, closer))
        self.look = look
        if len(self.groups) > limits.MOST_NESTING:
            raise limits.too_deep(self.name)

    def _open_argument(self, source: Scanner, look: Look, closer: str = "") -> None:
        """Read the next argument as prose with this look, and end it with `closer`."""
        if source.reach_brace():
            source.position += 1
            self._open(look, closer)

    def _close(self) -> None:
        if self.groups:
            self._add(self.groups[-1][1])
            self.look = self.groups.pop()[0]

    def _leave_out(self, source: Scanner) -> None:
        """Close the gap that a citation or a formula leaves before punctuation."""
        following = source.text[source.position : source.position + 1]
        if following in tuple(".,;:!?)") and self.pieces and isinstance(self.pieces[-1], str):
            self.pieces[-1] = self.pieces[-1].rstrip(" \t\n")

    def _mark(self, mark: str, source: Scanner) -> None:
        if mark == "{":
            self._open(self.look)
        elif mark == "}":
            self._close()
        elif mark == "$$":
            self._skip("$$", "$$", source)
        elif not (formula := source.take(_INLINE_MATH)):
            self._add("$")
        elif _QUANTITY.fullmatch(formula[1]):
            self._add(formula[1].replace("\\", ""))
        else:
            self._leave_out(source)

    def _expand(self, name: str, spaces: str | None, source: Scanner, depth: int) -> None:
        count, default, text = self.commands[name]
        given = [] if default is None else [source.option() or default]
        given += [source.argument() for _ in range(count - len(given))]
        if text.count("#") * max(map(len, given), default=0) > self.allowance:
            self.allowance = 0
        else:
            text = re.sub(r"#([1-9])", lambda use: "".join(given[int(use[1]) - 1 :][:1]), text)
        self.read(text.removesuffix("\\xspace"), depth + 1)
        if spaces and text.endswith("\\xspace"):
            self._add(" ")

    def _command(self, name: str, source: Scanner, depth: int) -> None:
        if name in known.ACCENTS:
            letter = source.argument().replace("\\", "").strip("{} ")
            accented = unicodedata.normalize("NFC", letter[:1] + known.ACCENTS[name]) + letter[1:]
            self._add(accented if letter else name)
        elif name in known.SYMBOLS:
            self._add(known.SYMBOLS[name])
            if name in ("\\", "item") and (label := source.option()) and name == "item":
                self.read(label + " ", depth + 1)
        elif name in known.WRAPPERS:
            self._add(known.WRAPPERS[name][0])
            self._open_argument(source, self.look, known.WRAPPERS[name][1])
        elif name in known.SKIPPED_ARGUMENTS:
            for _ in range(known.SKIPPED_ARGUMENTS[name]):
                source.argument(verbatim=name == "href")
            self._add(" " * (name == "hspace"))
        elif _REFERENCE.fullmatch(name):
            source.argument()
            while name.endswith("cites") and source.text.startswith(("{", "["), source.position):
                source.argument()
            self._leave_out(source)
        elif name in _DEFINITIONS:
            self._define(name, source)
        elif not self._restyle(name, source):
            self._other(name, source)

    def _other(self, name: str, source: Scanner) -> None:
        match name:
            case "begin":
                self._begin(source.argument(), source)
            case "end":
                self.has_ended = source.argument() == "document"
                self._close()
            case "(" | "[":
                self._skip(f"\\{name}", "\\)" if name == "(" else "\\]", source)
            case "iffalse":
                self._skip_condition(source)
            case "verb" | "lstinline" if source.position < len(source.text):
                source.option()
                delimiter = source.text[source.position : source.position + 1]
                source.position += 1
                self._add(source.until("}" if delimiter == "{" else delimiter))
            case "url" | "path":
                self._add(source.argument(verbatim=True))
            case "author":
                self.authors.append(source.argument())
            case "input" | "include" | "subfile":
                self.included.append(source.argument())
            case _ if name.isalpha():
                # The arguments of a command that we do not know are taken for prose.
                if source.text[source.position - 1] != " ":
                    source.option()
                if name.endswith(("skip", "indent", "kern", "sep")) and name != "noindent":
                    source.take(_DIMENSION)

    def _skip_condition(self, source: Scanner) -> None:
        depth = 1
        while depth and (token := source.take(_TOKEN)):
            word = token["word"] or ""
            depth += word.startswith("if") and word not in ("iff", "ifthenelse")
            depth -= word == "fi" or (word == "else" and depth == 1)

    def _begin(self, name: str, source: Scanner) -> None:
        kind = name.removesuffix("*")
        is_verbatim = kind in known.VERBATIM_ENVIRONMENTS or kind.startswith("lst")
        if is_verbatim or kind in known.SKIPPED_ENVIRONMENTS:
            self._skip(f"\\begin{{{name}}}", f"\\end{{{name}}}", source, is_verbatim=is_verbatim)
            return
        if name == "document":
            self.has_begun, self.pieces, self.included = True, [], []
        source.option()
        for _ in range(known.ENVIRONMENT_ARGUMENTS.get(kind, 0)):
            source.argument()
        self._add(PARAGRAPH)
        is_plain = kind in known.PLAIN_ENVIRONMENTS
        self._open(self.look if is_plain else self.look._replace(ground=None), PARAGRAPH)
        if name == "frame":
            self._open_argument(source, self.look, PARAGRAPH)

    def _define(self, kind: str, source: Scanner) -> None:
        name = source.argument().strip().removeprefix("\\")
        if kind == "def":
            count, default = (source.take(_PARAMETERS) or [""])[0].count("#"), None
        else:
            count, default = int(measure(source.option())[0]), source.option()
        text = source.argument()
        # A new look for a standard command is written in TeX's own terms, which are not prose.
        is_standard = name in known.WRAPPERS or name in known.SKIPPED_ARGUMENTS
        is_program = "@" in text or "\\if" in text or kind == "renewcommand"
        if not is_standard and not is_program and f"\\{name}{{" not in text:
            self.commands[name] = min(count, 9), default, text

    def _restyle(self, name: str, source: Scanner) -> bool:
        """Obey a command that bears on visibility, and say whether it was one."""
        look = self.look
        match name:
            case "color":
                self.look = look._replace(colour=self._colour(source.option(), source.argument()))
            case "pagecolor":
                self.look = look._replace(ground=self._colour(source.option(), source.argument()))
            case "textcolor":
                colour = self._colour(source.option(), source.argument())
                self._open_argument(source, look._replace(colour=colour))
            case "colorbox" | "fcolorbox":
                model = source.option()
                given = [source.argument() for _ in range(1 + (name == "fcolorbox"))]
                self._open_argument(source, look._replace(ground=self._colour(model, given[-1])))
            case "definecolor":
                own = source.argument()
                self.colours[own] = self._colour(source.argument(), source.argument())
            case "colorlet":
                own = source.argument()
                self.colours[own] = self._colour(None, source.argument())
            case "fontsize":
                (size, unit), _ = measure(source.argument(), 12), source.argument()
                self.look = look._replace(points=size * POINTS_IN.get(unit, 12 if unit else 1))
            case "normalsize" | "small" | "footnotesize" | "large" | "Large":
                self.look = look._replace(points=12)
            case "normalcolor":
                self.look = look._replace(colour=BLACK)
            case "phantom" | "hphantom" | "vphantom":
                # Writers make room with these, so they are left out without a warning.
                self._add(" " * bool(source.argument() and name != "vphantom"))
            case _:
                return False
        return True

    def _colour(self, model: str | None, value: str) -> Colour | None:
        """A colour of the xcolor package: a name, a mixture such as black!5, or numbers."""
        if model == "HTML":
            return hex_colour(value.strip())
        if model:
            numbers = [measure(part)[0] for part in value.split(",")] * (
                3 if model == "gray" else 1
            )
            if model not in ("rgb", "RGB", "gray") or len(numbers) != 3:
                return None
            red, green, blue = (round(n if model == "RGB" else n * 255) for n in numbers)
            return red, green, blue
        first, share, second, *_ = *value.strip().split("!"), "", ""
        colour, other = self.colours.get(first), self.colours.get(second or "white")
        return colour and other and blend(colour, other, measure(share, 100)[0] / 100)


@attrs.frozen
class Latex(Reader):
    """LaTeX source: its prose, headings and captions, with the writer's own commands expanded.

    The preamble, comments, formulas, citations, notes, tables and code are left out. Files that it
    includes are not read, and a warning names them.
    """

    def read(self, source: Source) -> Iterator[Document]:
        limits.check_size(source, limits.MOST_LATEX_BYTES, "LaTeX")
        text = source.text().replace("\r\n", "\n").replace("\r", "\n")
        ligatures = (_GERMAN_LIGATURES if _GERMAN.search(text) else {}) | _LIGATURES
        parser = _LatexParser(source.name, ligatures)
        parser.read(text)
        if parser.skipped:
            raise parser.skipped.unclosed
        if parser.has_begun and not parser.has_ended:
            raise InputError(f"{source.name}: broken LaTeX: \\end{{document}} is missing.")
        author = _LatexParser(source.name, ligatures, commands=parser.commands)
        author.read(re.sub(r"\s*\\and\b", r",\\ ", "\\and ".join(parser.authors)))
        facts = file_info(author=document_of("", author.pieces).text)
        names = ", ".join(parser.included)[:200]
        warning = f"{source.name}: the files that it includes are not read with it: {names}."
        warnings = [warning] if names else []
        yield document_of(source.name, parser.pieces, facts, collapse=True, warnings=warnings)
