"""`quillprint plugins`."""

import argparse
import json

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError, suggest

EXAMPLE = "quillprint plugins impostors"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a component, a kind or a plugin")
    add_options(parser, "json")


def run(arguments: argparse.Namespace, job: Job) -> None:
    import attrs

    from quillprint.discovery import KINDS, catalogue
    from quillprint.recipes.descriptions import ComponentDescription, describe_component

    name = arguments.name
    entries = [entry for kind in KINDS for entry in catalogue().of_kind(kind)]
    named = [entry for entry in entries if name in (entry.name, entry.full_name)]
    chosen = named or [entry for entry in entries if name in (None, entry.kind, entry.plugin)]
    found = [describe_component(entry) for entry in chosen]
    found += [
        ComponentDescription(plugin, "broken", plugin, error=error)
        for plugin, error in catalogue().broken.items()
        if name in (None, plugin)
    ]
    if not found:
        hint = suggest(
            name, (n for entry in entries for n in (entry.name, entry.kind, entry.plugin))
        )
        raise InputError(f'no component is named "{name}".{hint}')
    if job.json:
        for component in found:
            job.line(attrs.asdict(component) | {"warnings": list(filter(None, [component.error]))})
    elif not named:
        rows = [(c.kind, c.name, c.plugin, c.summary) for c in found]
        job.terminal.table(("kind", "name", "plugin", "what it does"), rows)
    else:
        for c in found:
            job.terminal.say(f"{c.name} ({c.kind}, from {c.plugin})\n\n{c.error or c.help}\n")
            for o in c.options:
                default = json.dumps(o.default, ensure_ascii=False)
                value = "(required)" if o.default is None else f"= {default}"
                lines = filter(None, (f"  {o.name} {value}", o.help, f"Takes {o.type}."))
                job.terminal.say("\n      ".join(lines))
