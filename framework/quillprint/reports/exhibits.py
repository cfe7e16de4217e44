"""How a method puts its own evidence on a report.

Its `details` may have the method `exhibits` (see `Exhibiting`), which is called only when a report
is made. Every string here is shown as text, never as markup. Importing this loads no plotting
library.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

import attrs

from quillprint.documents import Document
from quillprint.reports.destination import SIGNATURE as SIGNATURE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from quillprint.text.tokens import Tokens

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
FOR, AGAINST = "#0072b2", "#d55e00"


@attrs.frozen
class Note:
    """A paragraph."""

    text: str


@attrs.frozen(eq=False)
class Table:
    """A sortable table. Each cell is text, a number, or None for a dash."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""
    # The column whose numbers are also drawn as bars.
    bars: str | None = None
    # Shown only on a click, for what few readers need.
    folded: bool = False
    # What a full bar stands for, so that two tables can share it; the largest number otherwise.
    full_bar: float | None = None
    # How many rows of a long table are shown before the reader asks for more.
    first_rows: int = 10


@attrs.frozen(eq=False)
class Figure:
    """A plot. `draw` is called with matplotlib axes in the report's fonts and colours."""

    title: str
    draw: "Callable[[Axes], object]"
    caption: str = ""
    # In inches. A figure is 5 inches wide, or 9 if it is `wide`.
    height: float = 3.3
    wide: bool = False


@attrs.frozen
class Mark:
    """A range of the text, in code points. A positive weight speaks for the first side."""

    start: int
    end: int
    weight: float
    # Readers can pick out the marks that share a label.
    label: str = ""


@attrs.frozen(eq=False)
class MarkedText:
    """The subject's text, shaded by weight. Where marks overlap, the heavier one shows."""

    title: str
    marks: Sequence[Mark]
    caption: str = ""


Exhibit: TypeAlias = Note | Table | Figure | MarkedText


@attrs.frozen(eq=False)
class Subject:
    """The text that a result is about."""

    document: Document
    # What a positive and a negative weight speak for, such as the two best candidates.
    sides: tuple[str, str]
    _tokenize: "Callable[[Document], Tokens]" = attrs.field(repr=False)

    @cached_property
    def tokens(self) -> "Tokens":
        """The whole document, cut by the result's own tokenizer."""
        return self._tokenize(self.document)


@runtime_checkable
class Exhibiting(Protocol):
    """The optional method of a result's `details` that adds evidence to a report."""

    def exhibits(self, subject: Subject) -> Iterable[Exhibit]:
        """Return the notes, tables, figures and marked texts for the report, in order."""
