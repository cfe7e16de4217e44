"""Write the reference pages from the components, recipes and commands themselves: `make docs`."""

import argparse
import ast
import json
import tomllib
from copy import deepcopy
from functools import cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

from quillprint.cli import command_module
from quillprint.cli.main import COMMANDS
from quillprint.discovery import BUNDLED, KINDS, RECIPE, catalogue
from quillprint.recipes.descriptions import describe_component, describe_options, describe_recipe
from quillprint.tasks import TASKS, load

NOTICE = "<!-- Written by generate.py from the code; `make docs` renews it. -->"


def bundled(kind):
    entries = (entry for entry in catalogue().of_kind(kind) if entry.plugin == BUNDLED)
    return sorted(entries, key=lambda entry: entry.name)


def brief(default):
    """A default as a recipe writes it, with a component by its name alone."""
    if isinstance(default, list):
        return f"[{', '.join(map(brief, default))}]"
    if isinstance(default, dict):
        return f'"{default["use"]}"' if "use" in default else "{…}"
    return json.dumps(default, ensure_ascii=False)


def escaped(text):
    """Angle brackets outside code would be taken for markup."""
    parts = text.split("`")
    parts[::2] = [part.replace("<", "&lt;") for part in parts[::2]]
    return "`".join(parts)


def options_table(options):
    if options:
        yield "| option | default | takes | meaning |\n| --- | --- | --- | --- |"
        for o in options:
            default = "required" if o.default is None else f"`{brief(o.default)}`"
            cells = f"`{o.name}`", default, o.type, escaped(o.help)
            yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
        yield ""


def components():
    yield "# Components\n\n`quillprint plugins NAME` shows the same for any installed component.\n"
    for kind in KINDS:
        yield f"## {kind.replace('_', ' ').capitalize()}s\n"
        described = [describe_component(entry) for entry in bundled(kind)]
        shared = [o for o in described[0].options if all(o in c.options for c in described)]
        if shared:
            yield "Each has these options.\n"
            yield from options_table(shared)
        for component in described:
            yield f"### `{component.name}`\n\n{escaped(component.help)}\n"
            yield from options_table([o for o in component.options if o not in shared])


def recipes():
    yield "# Named recipes\n\n`quillprint recipes NAME` prints one, to copy and change.\n"
    described = list(map(describe_recipe, bundled(RECIPE)))
    keys = {task: describe_options(load(TASKS[task].recipe)) for task in TASKS}
    shared = [o for o in keys["verify"] if all(o in others for others in keys.values())]
    yield "Beside `format`, `task` and `extends`, every recipe has these keys.\n"
    yield from options_table(shared)
    for task in TASKS:
        yield f"## {task}\n\n| recipe | what it does |\n| --- | --- |"
        yield from (
            f"| `{r.name}` | {escaped(r.description)} |" for r in described if r.task == task
        )
        yield ""
        yield from options_table([o for o in keys[task] if o not in shared])


def commands():
    yield "# Commands\n"
    yield "Results go to standard output, and warnings to standard error. The exit code is 0 when"
    yield "the job was done, 2 when the input or the call was wrong, and 1 for anything else. In a"
    yield "batch a file that cannot be used is named, the rest is done, and the exit code is 2.\n"
    for name, summary in COMMANDS.items():
        module, parser = (
            command_module(name),
            argparse.ArgumentParser(add_help=False),
        )
        module.configure(parser)
        yield f"## {name}\n\n{summary}\n\n```text\n{module.EXAMPLE}\n```\n"
        yield "| argument | meaning |\n| --- | --- |"
        for action in parser._actions:
            value = "" if action.nargs == 0 else action.metavar or ", ".join(action.choices or ())
            words = " ".join([*action.option_strings, value]).strip().replace("|", ", ")
            yield f"| `{words or action.dest}` | {escaped((action.help or '') % vars(action))} |"
        yield ""


def plugin_modules():
    """The modules that the import contract in pyproject.toml allows plugins."""
    project = tomllib.loads(Path(__file__).parents[2].joinpath("pyproject.toml").read_text("utf-8"))
    (contract,) = (c for c in project["tool"]["importlinter"]["contracts"] if c.get("id") == "api")
    return [rule.partition("-> ")[2] for rule in contract["ignored_imports"]]


def comment_above(node, lines):
    above = takewhile(lambda line: line.lstrip().startswith("#"), lines[node.lineno - 2 :: -1])
    return " ".join(line.lstrip(" #") for line in reversed(list(above)))


@cache
def parsed(module):
    source = Path(find_spec(module).origin).read_text("utf-8")
    return ast.parse(source), source.split("\n")


def name_of(node):
    """The name that a statement defines, or the empty string."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(node, ast.AnnAssign):
        return ast.unparse(node.target)
    if isinstance(node, ast.Assign) and "TypeVar" not in ast.unparse(node.value):
        return ast.unparse(node.targets[0]).strip("()")
    return ""


def offered(module):
    """Yield the definition and the home of each public name, following `import X as X`."""
    for node in parsed(module)[0].body:
        if isinstance(node, ast.ImportFrom):
            for name in (alias.name for alias in node.names if alias.asname == alias.name):
                yield next(d for d in offered(node.module) if name in name_of(d[0]).split(", "))
        elif name_of(node)[:1] not in ("", "_"):
            yield node, module


def row(node, module):
    """The table row of a function, a field or a constant."""
    name, lines = name_of(node), parsed(module)[1]
    if isinstance(node, ast.FunctionDef):
        if not any("property" in ast.unparse(mark) for mark in node.decorator_list):
            arguments = deepcopy(node.args)
            arguments.args = [a for a in arguments.args if a.arg not in ("self", "cls")]
            for part in ast.walk(arguments):
                part.annotation = None
            name += f"({ast.unparse(arguments)})"
        meaning = " ".join((ast.get_docstring(node) or "").split())
    else:
        hint = ast.unparse(node.annotation) if isinstance(node, ast.AnnAssign) else "TypeAlias"
        beside = lines[node.end_lineno - 1].partition("  # ")[2]
        meaning = f"{comment_above(node, lines)} {beside}".strip()
        meaning = meaning if hint == "TypeAlias" else f"`{hint}` {meaning}".strip()
    return f"| `{name}` | " + escaped(meaning).replace("|", "\\|") + " |"


def section(heading, node, rows):
    yield f"{heading}\n"
    if text := ast.get_docstring(node):
        yield f"{escaped(text)}\n"
    if rows:
        yield from ("| name | what it is |\n| --- | --- |", *rows, "")


def api():
    yield "# Modules for plugins\n\n[The plugin API](../guides/plugin-api.md) explains their use.\n"
    modules = plugin_modules()
    for module in modules:
        rows, classes = [], []
        # A module's own names come before those that it passes on.
        for node, home in sorted(offered(module), key=lambda found: found[1] != module):
            if not isinstance(node, ast.ClassDef):
                rows.append(row(node, home))
            elif home != module and home in modules:
                rows.append(f"| `{node.name}` | See `{home}`. |")
            else:
                classes.append((node, home))
        yield from section(f"## `{module}`", parsed(module)[0], rows)
        for node, home in classes:
            members = [m for m in node.body if name_of(m)[:1] not in ("", "_")]
            yield from section(f"### `{node.name}`", node, [row(m, home) for m in members])


def pages():
    return {
        Path(__file__).with_name(f"{page.__name__}.md"): "\n".join([NOTICE, "", *page()])
        for page in (components, recipes, commands, api)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
