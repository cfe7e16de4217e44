"""`quillprint verify`."""

import argparse

from quillprint.cli.job import Job
from quillprint.cli.options import add_options
from quillprint.errors import InputError

EXAMPLE = "quillprint verify letter.docx --known ann/ --reference others/"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questioned", nargs="*", metavar="Q", help="the questioned texts")
    parser.add_argument("--known", nargs="+", metavar="PATH", help="the candidate's own texts")
    parser.add_argument("--reference", metavar="AUTHORS", help="texts by other authors")
    parser.add_argument("--problems", metavar="DIR", help="PAN problem folders, in place of Q")
    add_options(parser)


def run(arguments: argparse.Namespace, job: Job) -> None:
    from quillprint.cli.table import short_ids
    from quillprint.verification.problems import Problem, known_texts, read_problems
    from quillprint.verification.recipe import VerifyRecipe
    from quillprint.verification.task import fitted_on

    given = (bool(arguments.questioned), bool(arguments.known), bool(arguments.problems))
    if given not in ((True, True, False), (False, False, True)):
        raise InputError("verify: give questioned texts and --known, or else --problems.")
    recipe = job.recipe("verify")
    if arguments.problems:
        problems = read_problems(arguments.problems, encoding=arguments.encoding, on_error=job.fail)
    else:
        questioned, known = job.read(arguments.questioned), tuple(job.read(arguments.known))
        problems = [Problem(document.id, document, known) for document in questioned]
    reference = job.read(arguments.reference)
    needs_reference = isinstance(recipe, VerifyRecipe) and recipe.verifier.needs_reference
    if arguments.problems and needs_reference and not reference:
        job.warn("No --reference was given, so the other problems' known texts serve as one.")
        reference = known_texts(problems)
    fitted = fitted_on(recipe, reference, [d for problem in problems for d in problem.known])
    if results := job.results(fitted.solve(problems, job.workers)):
        ids = short_ids([result.id for result in results])
        job.terminal.table(("text", "score"), zip(ids, (r.score for r in results), strict=True))
        job.terminal.say("\nA higher score is more like the known texts. A score is no verdict.")
