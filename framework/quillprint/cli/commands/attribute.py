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
    add("--candidates", **corpus, help="the candidates' texts, with a subfolder for each")
    add("--reference", **corpus, help="texts by other authors, to verify the winner")
    add("--verifier", metavar="NAME|FILE|DIR", help="the recipe that verifies the winner")
    add("--closed", action="store_true", help="the author is known to be among the candidates")
    add("--window", metavar="WORDS", type=int, help="also attribute each stretch of this length")
    add(
        "--step",
        metavar="WORDS",
        type=int,
        help="words between windows (default: a quarter of one)",
    )
    add_options(parser)


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.attribution.recipe import AttributeRecipe
    from quillprint.attribution.task import fitted_on, verifier_for
    from quillprint.reading.one_author import without_wordless
    from quillprint.reading.texts import filed_by_folder

    recipe = job.recipe("attribute")
    if isinstance(recipe, AttributeRecipe) and not arguments.candidates:
        raise InputError("attribute: give --candidates, or a fitted folder as --recipe.")
    questioned = without_wordless(job.read(arguments.questioned))
    candidates = filed_by_folder(job.read(arguments.candidates), arguments.candidates or ())
    fitted = job.fitted([recipe], [candidates], lambda: fitted_on(recipe, candidates))
    reference = filed_by_folder(job.read(arguments.reference), arguments.reference or ())
    verifier = job.fitted(
        [recipe, arguments.verifier],
        [candidates, reference],
        lambda: verifier_for(fitted, arguments.verifier, reference),
    )
    answers = fitted.solve(
        questioned,
        job.writers,
        verifier=verifier,
        window=arguments.window,
        step=arguments.step,
        closed=arguments.closed,
    )
    if results := job.results(answers):
        if len(results) == 1:
            _show_one(results[0], job.terminal)
        else:
            _show_many(results, job.terminal)
        job.terminal.say(results[0].assumption)


def _show_one(result: "Attribution", terminal: Terminal) -> None:
    ranking, width = result.ranking[:_MOST_RANKED], 2 + (result.nobody is not None)
    rows = [(entry.author, entry.score, _percent(entry.probability)) for entry in ranking]
    nobody = [("(none of them)", None, _percent(result.nobody))] * bool(result.nobody)
    columns = ("candidate", "score", "probability")
    terminal.table(columns[:width], [row[:width] for row in (*rows, *nobody)])
    if rest := len(result.ranking) - len(ranking):
        terminal.say(f"and {rest:,} more")
    for title, *table in getattr(result.details, "tables", tuple)():
        terminal.say(f"\n{title}")
        terminal.table(*table)
    _show_stretches(result, terminal)
    if result.changes_hands:
        return
    if result.author is None:
        terminal.say(f"\nNobody is named. {result.reason}")
        return
    first, second = result.ranking[:2]
    chance = "" if first.probability is None else f" ({_percent(first.probability)})"
    lead = f"by a margin of {result.margin:.3f} over {second.author}"
    terminal.say(f"\nMost like {first.author}{chance}, {lead}. {result.odds}".rstrip())
    if check := result.verification:
        ratio = "" if check.log10_lr is None else f" (log10 LR {check.log10_lr:+.1f})"
        terminal.say(f"Verification of {result.author}: {check.verdict}{ratio}.")
    terminal.say(result.trust)


def _show_many(results: Sequence["Attribution"], terminal: Terminal) -> None:
    from quillprint.output.labels import short_ids

    ids = short_ids([result.id for result in results])
    table: dict[str, Sequence[object]] = {
        "text": ids,
        "author": [result.author for result in results],
        "probability": [r.author and _percent(r.ranking[0].probability) for r in results],
        "none of them": [_percent(result.nobody or None) for result in results],
        "margin": [result.margin for result in results],
        "next": [result.ranking[result.author is not None].author for result in results],
        "verified": [result.verification and result.verification.verdict for result in results],
    }
    optional = ("probability", "none of them", "verified")
    table = {key: cells for key, cells in table.items() if key not in optional or any(cells)}
    terminal.table(list(table), zip(*table.values(), strict=True))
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
    terminal.say(result.along)


def _percent(probability: float | None) -> str | None:
    from quillprint.attribution.result import percent

    return None if probability is None else percent(probability)
