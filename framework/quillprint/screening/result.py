"""What screening finds: a row for each new essay, and what holds for the class."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypeAlias

import attrs

from quillprint.documents import Document, FileInfo
from quillprint.results import NOT_IN_JSON, Result
from quillprint.tasks import load
from quillprint.text_reuse.borrowing import Source
from quillprint.text_reuse.result import CommonText
from quillprint.verification.verdicts import Verdict

Flag: TypeAlias = Literal[
    "unlike-earlier-work", "borrowed", "disguised", "hidden-text", "repeats-own-work", "unreadable"
]


@attrs.frozen(kw_only=True)
class Authorship:
    """How like its student's earlier work an essay is. Without a score, the essay has a reason."""

    # In standard deviations above what an outsider's essay would get; higher is more alike.
    score: float | None = None
    log10_lr: float | None = None
    verdict: Verdict = "inconclusive"
    # The share of honest essays in this assignment that would score as low, or lower.
    honest_share: float | None = None
    # What was left to compare, once borrowed and given text was cut out.
    new_words: int = 0
    earlier_words: int = 0
    # The ids of the student's earlier texts.
    earlier: tuple[str, ...] = ()
    # What the guards cut out of them.
    cuts: tuple[str, ...] = ()
    details: Any = attrs.field(default=None, repr=False)


@attrs.frozen(kw_only=True)
class ScreenedEssay(Result):
    """One new essay. A flag means that it is worth a look, and no more."""

    id: str
    author: str
    flags: tuple[Flag, ...] = ()
    # None where the student has no earlier work, or the file cannot be read.
    authorship: Authorship | None = None
    # Why its style was not compared.
    reason: str | None = None
    # The share of its words that are matched in any other person's text.
    borrowed: float = 0.0
    sources: tuple[Source, ...] = ()
    # A number that is shared by those who have passages in common with one another.
    group: int | None = None
    # The passages of the file that a reader cannot see.
    hidden: tuple[str, ...] = ()
    file: FileInfo | None = attrs.field(default=None, repr=False)
    # None where the file cannot be read.
    document: Document | None = attrs.field(default=None, repr=False, metadata=NOT_IN_JSON)


@attrs.frozen
class Chance:
    """How often an honest essay is flagged as unlike its student's earlier work."""

    # The earlier essays that were tested as if they were new, and how many of them were flagged.
    trials: int
    flagged: int
    # The share of honest essays that the rule is set to flag at most.
    false_alarms: float
    # The new essays whose style was compared.
    compared: int
    # The share of outsiders' essays that would be flagged in this class.
    power: float

    @property
    def expected(self) -> float:
        """How many honest students would be flagged in a class of this size."""
        return self.compared * (self.flagged / self.trials if self.trials else self.false_alarms)


@attrs.frozen(kw_only=True)
class Screening(Result):
    """A screened class. Iterating over it gives the essays, those most in need of a look first."""

    essays: tuple[ScreenedEssay, ...]
    # None where no essay's style was compared.
    chance: Chance | None
    # Text that so many essays hold that it counts as nobody's borrowing.
    common: tuple[CommonText, ...] = ()
    # The students with earlier work and no new essay.
    absent: tuple[str, ...] = ()
    # How many earlier texts and sources the essays were compared with.
    earlier: int = 0
    sources: int = 0

    def __iter__(self) -> Iterator[ScreenedEssay]:
        return iter(self.essays)

    def __len__(self) -> int:
        return len(self.essays)

    def __getitem__(self, number: int) -> ScreenedEssay:
        return self.essays[number]

    def sheets(self) -> dict[str, str]:
        """Return each student's page for a meeting, as HTML. It names no other student."""
        return dict(load("reports.tasks.student_sheets:sheets")(self))

    def save_sheets(self, folder: str | Path) -> list[Path]:
        """Write each student's page into the folder, and return the files."""
        return list(load("reports.tasks.student_sheets:save_sheets")(self, Path(folder)))
