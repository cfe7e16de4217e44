"""Write the reference pages from the components, recipes and commands themselves: `make docs`."""

import argparse
import ast
import json
import tomllib
from importlib import import_module
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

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
            import_module(f"quillprint.cli.{name}"),
            argparse.ArgumentParser(add_help=False),
        )
        module.configure(parser)
        yield f"## {name}\n\n{summary}\n\n```text\n{module.EXAMPLE}\n```\n"
        yield "| argument | meaning |\n| --- | --- |"
        for action in parser._actions:
            value = "" if action.nargs == 0 else action.metavar or ", ".join(action.choices or ())
            words = " ".join([*action.option_strings, value]).strip().replace("|", ", ")
            yield f"| `{words or action.dest}` | {escaped((action.help or '') % {})} |"
        yield ""


def plugin_modules():
    """The modules that the import contract in pyproject.toml allows plugins."""
    project = tomllib.loads(Path(__file__).parents[2].joinpath("pyproject.toml").read_text("utf-8"))
    (contract,) = (c for c in project["tool"]["importlinter"]["contracts"] if c.get("id") == "api")
    return [rule.partition("-> ")[2] for rule in contract["ignored_imports"]]


def comment_above(node, lines):
    above = takewhile(lambda line: line.lstrip().startswith("#"), lines[node.lineno - 2 :: -1])
    return " ".join(line.lstrip(" #") for line in reversed(list(above)))


def members(parent, lines):
    """A table row for each public name that a module or a class defines."""
    for node in parent.body:
        if isinstance(node, ast.FunctionDef):
            is_property = any("property" in ast.unparse(mark) for mark in node.decorator_list)
            given = (*node.args.args, *node.args.kwonlyargs)
            names = ", ".join(a.arg for a in given if a.arg not in ("self", "cls"))
            name = node.name if is_property else f"{node.name}({names})"
            meaning = (ast.get_docstring(node) or "").partition("\n")[0]
        elif isinstance(node, ast.AnnAssign):
            name = ast.unparse(node.target)
            meaning = f"`{ast.unparse(node.annotation)}` {comment_above(node, lines)}".strip()
        elif isinstance(node, ast.Assign) and "TypeVar" not in ast.unparse(node.value):
            name = ast.unparse(node.targets[0]).strip("()")
            meaning = comment_above(node, lines) or "A constant."
        elif isinstance(node, ast.ImportFrom) and node.names[0].asname == node.names[0].name:
            name = node.names[0].name
            value = getattr(import_module(node.module), name)
            meaning = (value.__doc__ or "").partition("\n")[0] if callable(value) else "A constant."
        else:
            continue
        if not name.startswith("_"):
            yield f"| `{name}` | " + escaped(meaning).replace("|", "\\|") + " |"


def api():
    yield "# Modules for plugins\n\n[The plugin API](../guides/plugin-api.md) explains their use.\n"
    for name in plugin_modules():
        source = Path(find_spec(name).origin).read_text("utf-8")
        module = ast.parse(source)
        classes = [n for n in module.body if isinstance(n, ast.ClassDef) and n.name[0] != "_"]
        for node in (module, *classes):
            yield f"## `{name}`\n" if node is module else f"### `{node.name}`\n"
            if text := ast.get_docstring(node):
                yield f"{escaped(text)}\n"
            if rows := list(members(node, source.split("\n"))):
                yield from ("| name | what it is |\n| --- | --- |", *rows, "")


def pages():
    return {
        Path(__file__).with_name(f"{page.__name__}.md"): "\n".join([NOTICE, "", *page()])
        for page in (components, recipes, commands, api)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
