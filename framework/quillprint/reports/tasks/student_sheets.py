"""A page for each student, to print for a meeting.

A sheet is built from nothing that could name a classmate: no warning, no command, no file name, no
metadata and no hidden text. Of other people's texts it holds only the matched passages, with the
classmates' names blanked.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs
import numpy as np

from quillprint.documents import Document
from quillprint.output.files import write_files
from quillprint.reports.details import blocks_of, subject_of
from quillprint.reports.exhibits import Note, Table
from quillprint.reports.formatting import counted
from quillprint.reports.layout import to_html
from quillprint.reports.sheet import Block, Heading, Sheet
from quillprint.reports.tasks import class_wording as wording
from quillprint.reports.tasks.borrowing import passages_by_source, sources_table
from quillprint.reports.tasks.classmates import Classmates
from quillprint.screening.result import ScreenedEssay, Screening
from quillprint.text_reuse.borrowing import Source

_OPENING = (
    "A program compared this essay with the student's own earlier work and with other texts. "
    "This sheet is a starting point for a conversation. It is no proof of cheating."
)
_QUESTIONS = (
    "To talk about: How did you go about this essay? What did you read, and who or what helped? "
    "Do you have notes or drafts? Can you explain a paragraph in your own words?"
)
# Most file systems allow 255 bytes, and a letter may take four.
_LONGEST_NAME = 60
# Two matches of one passage may differ by a word or two at their ends. This is in characters.
_LEAST_NEW = 15


def sheets(screening: Screening) -> Iterator[tuple[str, str]]:
    """Yield each student with their page."""
    own: dict[str, list[ScreenedEssay]] = defaultdict(list)
    for essay in screening:
        own[essay.author].append(essay)
    for student, essays in sorted(own.items()):
        classmates = Classmates(student, {*own, *screening.absent})
        page = to_html(
            0,
            sheet=_sheet(screening, student, essays, classmates),
            question="A sheet for a meeting",
            limits=wording.LIMITS,
            warnings=(),
            language=screening.provenance.language or "",
            subject="",
            record=None,
        )
        yield student, page


def save_sheets(screening: Screening, folder: Path) -> list[Path]:
    """Write the pages, in place of those that were last written there."""
    seen = Counter[str]()

    def file_name(student: str) -> str:
        words = re.findall(r"\w+", unicodedata.normalize("NFC", student))
        name = "-".join(words)[:_LONGEST_NAME] or "student"
        seen[key := name.casefold()] += 1
        return f"{name}{f'.{seen[key]}' * (seen[key] > 1)}.html"

    files = ((file_name(student), page.encode()) for student, page in sheets(screening))
    return write_files(folder, "student sheets", files)


def _sheet(
    screening: Screening, student: str, essays: Sequence[ScreenedEssay], classmates: Classmates
) -> Sheet:
    flags = ", ".join(dict.fromkeys(wording.FLAGS[f] for essay in essays for f in essay.flags))
    evidence: list[Block] = []
    for number, essay in enumerate(essays, 1):
        if len(essays) > 1:
            evidence.append(Heading(f"File {number} of {len(essays)}"))
        evidence += _evidence(screening, essay, classmates)
    return Sheet(
        finding=student,
        explanation=[f"Worth a look: {flags}." if flags else "Nothing was flagged.", _OPENING],
        evidence=[*evidence, *[Note(_QUESTIONS)] * bool(flags)],
    )


def _evidence(
    screening: Screening, essay: ScreenedEssay, classmates: Classmates
) -> Iterator[Block]:
    if not essay.document:
        yield Note("The file could not be read, so nothing was checked. Please hand it in again.")
        return
    yield Note(wording.style_in_full(essay, with_figures=False))
    if "unlike-earlier-work" in essay.flags and essay.authorship:
        yield Note(wording.by_chance(screening.chance)[0])
        subject = subject_of(essay.document, ("the student", "an outsider"), essay.provenance)
        if getattr(essay.authorship.details, "quotes_no_classmate", False):
            blocks = blocks_of(essay.authorship.details, subject)
            yield from (block for block in blocks if isinstance(block, Table))
    yield Note(wording.borrowing_in_full(essay))
    if essay.sources:
        yield from _passages(essay.document, essay.sources, classmates)
    if essay.hidden:
        yield Note(
            f"The file holds text that a reader does not see, in "
            f"{counted(len(essay.hidden), 'place')}. It was left out of every check."
        )


def _passages(
    document: Document, sources: Sequence[Source], classmates: Classmates
) -> Iterator[Block]:
    labels = [_label(source, classmates) for source in sources]
    yield attrs.evolve(
        sources_table(sources, labels),
        title="Where the passages also stand",
        caption="The teacher's page names these texts, under the same numbers. A passage that "
        "several of them have is shown once.",
    )
    named = [source.author for source in sources if source.author]
    blanked = [
        attrs.evolve(source, document=classmates.blanked_in(source.document, named))
        for source in _without_repeats(document, sources)
    ]
    own = classmates.blanked_in(document, named)
    yield from passages_by_source(own, blanked, labels, every=True)


def _label(source: Source, classmates: Classmates) -> str:
    """Name no file, since nothing tells a reading from the essay of a former student."""
    if source.same_author:
        return "The student's own earlier work"
    if source.peer:
        return "A classmate's essay"
    return "A classmate's earlier work" if source.author in classmates else "One of the sources"


def _without_repeats(document: Document, sources: Sequence[Source]) -> Iterator[Source]:
    """Leave out each passage that adds hardly anything to those of the sources before it."""
    is_shown = np.zeros(len(document.text), bool)
    for source in sources:
        fresh = [p for p in source.passages if (~is_shown[slice(*p.a)]).sum() >= _LEAST_NEW]
        for passage in fresh:
            is_shown[slice(*passage.a)] = True
        yield attrs.evolve(source, passages=tuple(fresh))
