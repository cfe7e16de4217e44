"""A page for each student, to print for a meeting.

A sheet is built from nothing that could name a classmate: no warning, no command, no path, and no
name from the file's own metadata. Of other people's texts it holds only the matched passages.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePath

import attrs

from quillprint.output.files import write_files
from quillprint.reports import class_wording as wording
from quillprint.reports.borrowing import passages_by_source, sources_table
from quillprint.reports.details import blocks_of, subject_of
from quillprint.reports.exhibits import Note, Table
from quillprint.reports.layout import to_html
from quillprint.reports.sheet import Block, Heading, Sheet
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
# The parts of a name that could tell who is meant.
_NAME_PART = re.compile(r"[^\W\d_]{2,}")


def sheets(screening: Screening) -> Iterator[tuple[str, str]]:
    """Yield each student with their page."""
    own: dict[str, list[ScreenedEssay]] = defaultdict(list)
    for essay in screening:
        own[essay.author].append(essay)
    names = {part for student in (*own, *screening.absent) for part in _parts_of(student)}
    for student, essays in sorted(own.items()):
        page = to_html(
            0,
            sheet=_sheet(screening, student, essays, names),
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
    screening: Screening, student: str, essays: Sequence[ScreenedEssay], names: Collection[str]
) -> Sheet:
    flags = ", ".join(dict.fromkeys(wording.FLAGS[f] for essay in essays for f in essay.flags))
    evidence: list[Block] = []
    for number, essay in enumerate(essays, 1):
        if len(essays) > 1:
            evidence.append(Heading(f"File {number} of {len(essays)}"))
        evidence += _evidence(screening, essay, names)
    return Sheet(
        finding=student,
        explanation=[f"Worth a look: {flags}." if flags else "Nothing was flagged.", _OPENING],
        evidence=[*evidence, *[Note(_QUESTIONS)] * bool(flags)],
    )


def _evidence(
    screening: Screening, essay: ScreenedEssay, names: Collection[str]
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
    labels = [_label(source, names) for source in essay.sources]
    yield attrs.evolve(sources_table(essay.sources, labels), title="Where the passages also stand")
    yield from passages_by_source(essay.document, essay.sources, labels, every=True)
    yield wording.hidden_text(essay)


def _label(source: Source, names: Collection[str]) -> str:
    """Name a source's file only if nothing suggests that it is a student's."""
    if source.same_author:
        return "The student's own earlier work"
    if source.peer:
        return "A classmate's essay"
    file = PurePath(source.id).name
    is_named = source.author or any(part in names for part in _parts_of(file))
    return "Another text" if is_named else file


def _parts_of(name: str) -> list[str]:
    return _NAME_PART.findall(unicodedata.normalize("NFKC", name).casefold())
