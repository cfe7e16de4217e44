"""`quillprint recipes`."""

import argparse
from pathlib import Path

from quillprint.cli.job import Job
from quillprint.cli.options import add_options

EXAMPLE = "quillprint recipes impostors > my.toml"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the recipe to show")
    add_options(parser, "json")


def run(arguments: argparse.Namespace, job: Job) -> None:
    import attrs

    from quillprint.discovery import RECIPE, catalogue
    from quillprint.recipes.descriptions import describe_recipe
    from quillprint.recipes.loading import load_recipe

    name = arguments.name
    entries = [catalogue().find(RECIPE, name)] if name else catalogue().of_kind(RECIPE)
    found = sorted(map(describe_recipe, entries), key=lambda r: (r.task or "", r.name))
    if job.json:
        resolved = {"recipe": load_recipe(name).to_dict()} if name else {}
        for r in found:
            job.line(attrs.asdict(r) | resolved | {"warnings": list(filter(None, [r.error]))})
    elif name:
        load_recipe(name)
        job.terminal.show(Path(entries[0].target).read_text("utf-8-sig").rstrip())
    else:
        rows = [(r.task, r.name, r.plugin, r.error or r.description) for r in found]
        job.terminal.table(("task", "name", "plugin", "what it does"), rows)
