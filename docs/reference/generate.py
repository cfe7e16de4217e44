"""Write the reference pages from the components, recipes and commands themselves: `make docs`."""

import argparse
import json
from importlib import import_module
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


def pages():
    return {
        Path(__file__).with_name(f"{page.__name__}.md"): "\n".join([NOTICE, "", *page()])
        for page in (components, recipes, commands)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
