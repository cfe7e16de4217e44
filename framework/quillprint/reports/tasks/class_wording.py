"""The sentences about a screened class that the terminal, the class page and the sheets share."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from quillprint.documents import FileInfo
from quillprint.output.labels import short_ids
from quillprint.reports.formatting import counted, percent, written
from quillprint.screening.result import Chance, Flag, ScreenedEssay

FLAGS: dict[Flag, str] = {
    "unlike-earlier-work": "unlike earlier work",
    "borrowed": "shared passages",
    "disguised": "disguised text",
    "hidden-text": "hidden text",
    "repeats-own-work": "repeats own work",
    "unreadable": "cannot be read",
}
NO_VERDICT = "A flag means that an essay is worth a look. It is no proof of cheating."
SCORE = (
    "The score says how like the student's earlier work an essay is: an outsider's essay scores "
    "about 0, and seldom over 2."
)
LIMITS = (
    "This check cannot tell whether a language model wrote a text. It can only say that a text is "
    "unlike the student's earlier ones.",
    "Earlier work is taken on trust. If somebody else wrote that, the comparison is with them.",
    "Style also changes with a new kind of task, with teaching, and with a proofreader or a "
    "grammar checker.",
    "A shared passage may be a quotation, or come from a text that was not given. A match does not "
    "say who copied from whom.",
)
# A longer list of names would bury the reason that follows it.
_MOST_NAMES = 5


def finding(essays: Sequence[ScreenedEssay]) -> str:
    flagged = sum(bool(essay.flags) for essay in essays)
    total = counted(len(essays), "essay")
    if not flagged:
        return f"Nothing was flagged in {total}."
    return f"{flagged:,} of {total} {'is' if flagged == 1 else 'are'} worth a look."


def by_chance(chance: Chance | None) -> list[str]:
    """Say how many honest students the check of style flags, and how many outsiders it misses."""
    if chance is None:
        return []
    number = f"about {chance.expected:.1f}"
    if not chance.flagged:
        number = f"up to {chance.false_alarms * chance.compared:.1f}"
    basis = "That is an estimate, since measuring it takes two earlier essays by a student."
    if chance.trials:
        basis = (
            f"When each of this class's {chance.trials:,} earlier essays was tested as if it were "
            f"new, {chance.flagged or 'none'} {'were' if chance.flagged > 1 else 'was'} flagged."
        )
    return [
        f"In a class of {chance.compared:,} honest students, {number} on average would be flagged "
        f"for style by chance. {basis}",
        f"An estimated {percent(1 - chance.power)} of essays by outsiders would go unflagged.",
    ]


def style_in_brief(essay: ScreenedEssay) -> str:
    if essay.reason or not essay.authorship:
        return "not compared"
    if "unlike-earlier-work" in essay.flags:
        return "unlike earlier"
    return "like earlier" if essay.authorship.verdict == "same" else "undecided"


def row_names(essays: Sequence[ScreenedEssay]) -> list[str]:
    """Name each essay by its student, and by its file too if the student handed in several."""
    own = defaultdict(list)
    for essay in essays:
        own[essay.author].append(essay.id)
    files = {student: iter(_told_apart(ids)) for student, ids in own.items()}
    return [
        essay.author + f": {next(files[essay.author])}" * (len(own[essay.author]) > 1)
        for essay in essays
    ]


def _told_apart(ids: Sequence[str]) -> list[str]:
    """Name texts by their files, or else with their folders, or else by number."""
    for names in ([PurePath(id).name for id in ids], short_ids(ids)):
        if len(set(names)) == len(ids):
            return names
    return [f"{name} ({number})" for number, name in enumerate(names, 1)]


def reasons(essays: Sequence[ScreenedEssay]) -> dict[str, str]:
    """Map each reason why a style was not compared to the students that it holds for."""
    students = defaultdict(list)
    for name, essay in zip(row_names(essays), essays, strict=True):
        if essay.reason:
            students[essay.reason].append(name)
    return {
        reason: ", ".join(names) if len(names) <= _MOST_NAMES else counted(len(names), "essay")
        for reason, names in students.items()
    }


def flags_of(essay: ScreenedEssay) -> str:
    return ", ".join(FLAGS[flag] for flag in essay.flags)


def style_in_full(essay: ScreenedEssay, with_figures: bool = True) -> str:
    style = essay.authorship
    if essay.reason or not style or style.log10_lr is None or style.honest_share is None:
        return f"The style was not compared. {essay.reason}"
    if "unlike-earlier-work" in essay.flags:
        said = (
            "The style is less like the student's earlier work than is usual in this class: "
            f"about {max(round(100 * style.honest_share), 1)} in 100 honest essays would differ "
            "as much or more."
        )
    elif style.verdict == "same":
        said = "The style is like that of the student's earlier work."
    else:
        said = (
            "The style is not clearly like the student's earlier work, but honest essays often "
            "differ as much."
        )
    if not with_figures:
        return said
    sides = ("the student", "an outsider")[:: 1 if style.log10_lr > 0 else -1]
    times = float(f"{10 ** abs(style.log10_lr):.2g}")
    return (
        f"{said} Its score of {written(style.score, 1)} is about {times:g} times as likely if "
        f"{sides[0]} wrote it as if {sides[1]} did."
    )


def borrowing_in_full(essay: ScreenedEssay) -> str:
    others = [source for source in essay.sources if not source.same_author]
    said = "No passage was found in another person's text."
    if others:
        texts = counted(len(others), "other text")
        said = f"{percent(essay.borrowed)} of its words are matched in {texts}."
        if all(source.is_quoted for source in others):
            said += " All these passages stand in quotation marks."
    if own := [source.share for source in essay.sources if source.same_author]:
        said += f" {percent(max(own))} are matched in one of the student's earlier texts."
    return said


def file_facts(file: FileInfo | None) -> dict[str, str]:
    """What a file says of itself. Nothing is concluded from it."""
    if file is None:
        return {}
    seconds = file.editing_seconds
    facts = {
        "Author, says the file": file.author,
        "Last saved by": file.last_editor,
        "Created": file.created,
        "Modified": file.modified,
        "Editing time": None if seconds is None else counted(round(seconds / 60), "minute"),
        "Program": file.program,
    }
    return {name: value for name, value in facts.items() if value}
