"""`quillprint tokens`."""

import argparse
from typing import TYPE_CHECKING

from quillprint.cli.job import Job
from quillprint.cli.options import add_options

if TYPE_CHECKING:
    from quillprint.tokenization.recipe import Tokenization

EXAMPLE = "quillprint tokens essay.pdf"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or archives")
    parser.add_argument(
        "--summary", action="store_true", help="only a row of counts for each document"
    )
    add_options(parser, without=("report", "seed"))


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.output.labels import short_ids
    from quillprint.tokenization.task import tokens_recipe

    recipe = tokens_recipe(arguments.recipe or "tokens", job.overrides)
    results = job.results(recipe.cut(job.read(arguments.paths), job.writers))
    if not results:
        return
    if not arguments.summary:
        for result in results:
            job.terminal.show(f"==> {result.id} <==\n{_cut_text(result)}\n")
    rows = [
        (name, r.author, r.language, r.provenance.tokenizer, len(r.words), len(r.sentences))
        for name, r in zip(short_ids([result.id for result in results]), results, strict=True)
    ]
    job.terminal.table(("text", "author", "language", "tokenizer", "words", "sentences"), rows)
    if not arguments.summary:
        job.terminal.say("\nEach line above is a sentence, with a bar between its tokens.")


def _cut_text(result: "Tokenization") -> str:
    starts = result.tokens[:, 0].tolist()
    before = dict.fromkeys(result.sentences[:, 0].tolist(), "\n")
    before |= dict.fromkeys(result.paragraphs[:, 0].tolist(), "\n\n")
    tokens = zip(starts, result.strings(result.tokens), strict=True)
    return "".join(before.get(start, "|") + token for start, token in tokens).lstrip("\n")
