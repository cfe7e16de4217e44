"""A document under comparison, and which of its words count towards a score."""

from collections.abc import Iterable
from functools import cached_property

import attrs
import numpy as np

from quillprint import Document
from quillprint.arrays import Bools, Ints
from quillprint.reading.source import with_line_feeds
from quillprint.text_reuse.detector import Span
from quillprint_plugins.reuse import citations
from quillprint_plugins.reuse.disguises import as_seen
from quillprint_plugins.reuse.words import ASIDE, Words

# A passage is a quotation if this share of its words is, which allows for a "she said".
_QUOTED = 0.8


@attrs.frozen(eq=False)
class ComparedText:
    """A document and its words, whose offsets count in the text as it is seen."""

    document: Document
    words: Words
    # Whether its quotations, and its bibliography, count towards a score.
    quotations: bool = True
    bibliography: bool = True

    @cached_property
    def seen(self) -> str:
        """The text as a reader sees it, with disguises undone."""
        return as_seen(self.document.text)

    @cached_property
    def quoted(self) -> Bools:
        """A mask of the words that stand in quotation marks."""
        return self.words.within(citations.quotations(with_line_feeds(self.seen)))

    @cached_property
    def body(self) -> Bools:
        """A mask of the words outside common text, templates and an excluded bibliography."""
        body: Bools = self.words.flags & ASIDE == 0
        if not self.bibliography:
            body &= ~self.words.within(citations.bibliographies(with_line_feeds(self.seen)))
        return body

    @cached_property
    def counted(self) -> Bools:
        """A mask of the words that count towards a score."""
        return self.body if self.quotations else self.body & ~self.quoted

    def matched(self, positions: Iterable[Ints]) -> float:
        """Return the share of its words that are at any of these positions."""
        marked = np.zeros(len(self.words), bool)
        for some in positions:
            marked[some] = True
        return share(marked, 0, len(marked))

    def span(self, start: int, end: int) -> Span:
        """Return the range of characters that a range of words takes up."""
        return self.words.starts.item(start), self.words.ends.item(end - 1)


def share(marked: Bools, start: int, end: int) -> float:
    """Return the share of a range of words that a mask marks."""
    return int(np.count_nonzero(marked[start:end])) / (end - start)


def is_quoted(text: ComparedText, start: int, end: int) -> bool:
    """Return whether a range of words stands in quotation marks."""
    return share(text.quoted, start, end) >= _QUOTED
