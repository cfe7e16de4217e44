"""A guard against taking a list of references for an author's style."""

from collections.abc import Sequence

import attrs

from quillprint.reading.source import with_line_feeds
from quillprint.text.tokens import Tokens
from quillprint.verification.guard import Case, Corpus, Guard
from quillprint_plugins.guards.cutting import cut_each_text
from quillprint_plugins.reuse.citations import bibliographies


@attrs.frozen
class Bibliography(Guard):
    """Cuts each list of references, from a heading such as "Works cited" to its last entry."""

    heeds_left_out = True

    def check(self, cases: Sequence[Case], corpus: Corpus) -> list[Case]:
        warning = "Lists of references were not counted as style."
        return [cut_each_text(case, _body, warning) for case in cases]


def _body(text: Tokens) -> Tokens:
    spans = text.memo("bibliographies", _spans)
    return text[~text.within(spans)] if spans else text


def _spans(text: Tokens) -> list[tuple[int, int]]:
    return bibliographies(with_line_feeds(text.document.text))
