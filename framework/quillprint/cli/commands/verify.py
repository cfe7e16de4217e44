"""`quillprint verify`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError

if TYPE_CHECKING:
    from quillprint.documents import Document
    from quillprint.verification.problems import Problem
    from quillprint.verification.result import Verification

EXAMPLE = "quillprint verify letter.docx --known ann/ --reference others/"

_NAMES_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questioned", nargs="*", metavar="Q", help="the questioned texts")
    parser.add_argument(
        "--known", nargs="+", action="extend", metavar="PATH", help="the candidate's own texts"
    )
    parser.add_argument(
        "--reference",
        action="append",
        metavar="AUTHORS",
        help="texts by other authors, with a subfolder for each; a likelihood ratio needs them",
    )
    for option, role in (("--author", "known"), ("--questioned-author", "questioned")):
        text = f"whose messages are the {role} texts, in a chat, a mailbox or a table"
        parser.add_argument(option, action="append", metavar="NAME", help=text)
    parser.add_argument("--join", action="store_true", help="count the questioned texts as one")
    parser.add_argument(
        "--problems", action="append", metavar="DIR", help="PAN problem folders, in place of Q"
    )
    add_options(parser)


def run(arguments: argparse.Namespace, job: Job) -> None:
    import attrs

    from quillprint.reading.one_author import of_one_author, without_wordless
    from quillprint.verification.problems import Problem, joined
    from quillprint.verification.recipe import VerifyRecipe
    from quillprint.verification.task import fitted_on, solve_among_themselves

    given = (bool(arguments.questioned), bool(arguments.known), bool(arguments.problems))
    if given == (False, True, False) and len(arguments.known) > 1:
        raise InputError("verify: give the questioned texts first; all after --known are known.")
    if given not in ((True, True, False), (False, False, True)):
        raise InputError("verify: give questioned texts and --known, or else --problems.")
    if arguments.join and arguments.problems:
        raise InputError("--join: a problem has one questioned text; leave it out with --problems.")
    if (arguments.author or arguments.questioned_author) and arguments.problems:
        raise InputError("--author: a problem has one candidate; leave it out with --problems.")
    recipe = job.recipe("verify")
    # What every answer lacks, so each one says it.
    missing: list[str] = []
    if arguments.problems:
        problems = _read_problems(arguments.problems, arguments.encoding, job)
    else:
        sender = arguments.questioned_author
        if arguments.join:
            questioned = [joined(_read(arguments.questioned, "questioned", job, missing, sender))]
        else:
            questioned = job.read(arguments.questioned)
            questioned = of_one_author(questioned, sender, "questioned") if sender else questioned
            questioned = without_wordless(questioned)
        known = tuple(_read(arguments.known, "known", job, missing, arguments.author))
        problems = [Problem(document.id, document, known) for document in questioned]
    reference = _read(arguments.reference, "reference", job, missing)
    unfitted = isinstance(recipe, VerifyRecipe) and recipe.uses_reference
    if arguments.problems and problems and unfitted and not reference:
        job.warn("No --reference was given, so the other problems' known texts serve as one.")
        answers = solve_among_themselves(recipe, problems, job.workers)
    else:
        sample = list(dict.fromkeys(text for problem in problems for text in problem.known))
        workers = job.workers if missing else job.writers
        fitted = job.fitted([recipe], [reference], lambda: fitted_on(recipe, reference, sample))
        answers = fitted.solve(problems, workers)
    if missing:
        answers = (
            one
            if isinstance(one, InputError)
            else attrs.evolve(one, warnings=(*missing, *one.warnings))
            for one in answers
        )
    if results := job.results(answers):
        _show(results, job)
        for warning in missing:
            job.terminal.say(f"\n{warning}")


def _read_problems(folders: Sequence[str], encoding: str | None, job: Job) -> "list[Problem]":
    """Read the problems of all folders. Those that share a name go by their paths instead."""
    import attrs

    from quillprint.verification.pan import read_problems

    found = [
        (folder, problem)
        for folder in dict.fromkeys(map(Path, folders))
        for problem in read_problems(
            folder, encoding=encoding, on_error=job.fail, with_truth=False, workers=job.workers
        )
    ]
    named = Counter(problem.id for _, problem in found)
    return [attrs.evolve(p, id=str(folder / p.id)) if named[p.id] > 1 else p for folder, p in found]


def _read(
    paths: Sequence[str] | None,
    role: str,
    job: Job,
    missing: list[str],
    author: Sequence[str] | None = None,
) -> "list[Document]":
    """Read texts that count together. Report unusable ones, and add a warning to `missing`."""
    from quillprint.reading.one_author import of_one_author, without_wordless
    from quillprint.reading.texts import filed_by_folder
    from quillprint.verification.problems import has_letters

    faults: list[InputError] = []
    documents = job.read(paths, faults)
    if role == "reference":
        documents = filed_by_folder(documents, paths or ())
    else:
        documents = of_one_author(documents, author, role)
    if role != "questioned":
        documents = without_wordless(documents)
    usable = [document for document in documents if has_letters(document)]
    # A message of one smiley belongs to the text that it is joined to.
    if usable and role != "questioned":
        wordless = (document for document in documents if not has_letters(document))
        for document in wordless:
            faults.append(InputError(f"{document.id}: there are no words in this text."))
            job.fail(faults[-1])
        documents = usable
    if faults:
        missing.append(
            f"The answer rests on only part of the {role} texts, as {len(faults)} could not be "
            f"used, such as {faults[0]}"
        )
    return documents


def _show(results: "Sequence[Verification]", job: Job) -> None:
    from quillprint.output.labels import short_ids

    named = list(zip(short_ids([result.id for result in results]), results, strict=True))
    if results[0].verdict is None:
        job.terminal.table(("text", "score"), ((name, result.score) for name, result in named))
        job.terminal.say("\nA higher score is more like the known texts. A score is no verdict.")
        return
    # Where the ratio is withheld, a high score would read as an answer.
    rows = ((name, r.verdict, r.log10_lr, None if r.reason else r.score) for name, r in named)
    job.terminal.table(("text", "verdict", "log10 LR", "score"), rows)
    if len(results) == 1:
        job.terminal.say(f"\n{results[0].summary}")
        # A verifier's details may have a sentence of their own.
        if not results[0].reason and (more := getattr(results[0].details, "summary", None)):
            job.terminal.say(f"\n{more}")
        return
    job.terminal.say(
        "\nA log10 LR of 1 or more (the styles are 10 times as likely with one author as with "
        'two) is "same", and one of -1 or less "different".'
    )
    if rated := [result.calibration for result in results if result.calibration]:
        job.terminal.say(max(rated, key=lambda calibration: calibration.false_same_rate).summary)
    withheld: dict[str, list[str]] = {}
    for name, result in named:
        if result.reason:
            withheld.setdefault(result.reason, []).append(name)
    for reason, names in withheld.items():
        more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
        job.terminal.say(f"\nNo ratio for {', '.join(names[:_NAMES_SHOWN])}{more}. {reason}")
