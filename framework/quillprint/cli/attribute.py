"""`quillprint attribute`."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.cli.terminal import Terminal
from quillprint.errors import InputError

if TYPE_CHECKING:
    from quillprint.attribution.result import Attribution

EXAMPLE = "quillprint attribute letter.docx --candidates authors/"

_MOST_RANKED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("questioned", nargs="+", metavar="Q", help="the questioned texts")
    corpus: dict[str, Any] = {"metavar": "AUTHORS", "action": "append"}
    add("--candidates", **corpus, help="the candidates' texts; not with a fitted recipe")
    add("--reference", **corpus, help="texts by other authors, to verify the winner")
    add("--verifier", metavar="NAME|FILE|DIR", help="the recipe that verifies the winner")
    add("--window", metavar="WORDS", type=int, help="also attribute each stretch of this length")
    add("--step", metavar="WORDS", type=int, help="between windows; a quarter of one otherwise")
    add_options(parser)


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.attribution.recipe import AttributeRecipe
    from quillprint.attribution.result import ASSUMPTION
    from quillprint.attribution.task import fitted_on, verifier_for
    from quillprint.reading.senders import without_wordless

    recipe = job.recipe("attribute")
    if isinstance(recipe, AttributeRecipe) and not arguments.candidates:
        raise InputError("attribute: give --candidates, or a fitted folder as --recipe.")
    questioned = without_wordless(job.read(arguments.questioned))
    fitted = fitted_on(recipe, job.read(arguments.candidates))
    verifier = verifier_for(fitted, arguments.verifier, job.read(arguments.reference))
    answers = fitted.solve(
        questioned, job.writers, verifier=verifier, window=arguments.window, step=arguments.step
    )
    if results := job.results(answers):
        if len(results) == 1:
            _show_one(results[0], job.terminal)
        else:
            _show_many(results, job.terminal)
        job.terminal.say(ASSUMPTION)


def _show_one(result: "Attribution", terminal: Terminal) -> None:
    ranking = result.ranking[:_MOST_RANKED]
    terminal.table(("candidate", "score"), ((entry.author, entry.score) for entry in ranking))
    if rest := len(result.ranking) - len(ranking):
        terminal.say(f"and {rest:,} more")
    for title, columns, rows in getattr(result.details, "tables", tuple)():
        terminal.say(f"\n{title}")
        terminal.table(columns, rows)
    _show_stretches(result, terminal)
    if result.author is None:
        terminal.say(f"\nNobody is named. {result.reason}")
        return
    terminal.say(
        f"\nMost like {result.author}, by a margin of {result.margin:.3f} "
        f"over {result.ranking[1].author}."
    )
    if check := result.verification:
        ratio = "" if check.log10_lr is None else f" (log10 LR {check.log10_lr:+.1f})"
        terminal.say(f"Verification of {result.author}: {check.verdict}{ratio}.")
    terminal.say(result.trust)


def _show_many(results: Sequence["Attribution"], terminal: Terminal) -> None:
    from quillprint.output.labels import short_ids

    ids = short_ids([result.id for result in results])
    checked = any(result.verification for result in results)
    columns = ("text", "author", "margin", "next", "verified")[: 4 + checked]
    rows = [
        (
            name,
            result.author,
            result.margin,
            result.ranking[result.author is not None].author,
            result.verification and result.verification.verdict,
        )[: len(columns)]
        for name, result in zip(ids, results, strict=True)
    ]
    terminal.table(columns, rows)
    for result in results:
        _show_stretches(result, terminal)
    terminal.say("")
    for name, result in zip(ids, results, strict=True):
        if result.reason:
            terminal.say(f"{name}: nobody is named. {result.reason}")
    # Once for each length of slice; leaving a work out changes the figures only a little.
    for result in {getattr(r.details, "slice_words", None): r for r in results}.values():
        terminal.say(getattr(result.details, "overall_trust", result.trust))


def _show_stretches(result: "Attribution", terminal: Terminal) -> None:
    if not result.stretches:
        return
    text = result.document.text
    terminal.say(f"\nAlong {result.id}")
    terminal.table(
        ("start", "end", "author", "windows", "begins"),
        (
            (s.start, s.end, s.author, s.windows, " ".join(text[s.start : s.start + 30].split()))
            for s in result.stretches
        ),
    )
