"""What one text shares with others, as blocks for the reports on reuse and on a class."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from quillprint.documents import Document
from quillprint.reports.exhibits import Table
from quillprint.reports.formatting import counted, percent
from quillprint.reports.sheet import Block, Excerpt, Formatted, Link, Passages, SourcedText
from quillprint.text_reuse.borrowing import Source
from quillprint.text_reuse.result import Passage

SHARE = (
    "A share is the part of a text's words that are matched in a shared passage. In the total, a "
    "word counts once however many sources have it."
)
# A word, or one character of a script without spaces.
_WORD = re.compile(r"([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[\w\u0300-\u036f\u0900-\u0dff]+)")
# A text that is a copy of a hundred others needs no hundred columns of passages.
_MOST_SOURCES_QUOTED = 12


def share_cell(share: float) -> Formatted:
    return Formatted(percent(share), share)


def kinds_of(source: Source) -> str:
    kinds = (kind.replace("verbatim", "word-for-word") for kind in source.kinds)
    return ", ".join([*kinds, *source.notes])


def kind_of(passage: Passage) -> str:
    return "word for word" if passage.kind == "verbatim" else passage.kind


def sources_table(sources: Sequence[Source], names: Sequence[str | Link]) -> Table:
    rows = [
        (Formatted(str(number), number), name, share_cell(source.share), kinds_of(source))
        for number, (source, name) in enumerate(zip(sources, names, strict=True), 1)
    ]
    columns = ("No.", "Shared with", "Share of this text", "Passages")
    return Table("Its sources", columns, rows, bars=columns[2], full_bar=1)


def marked_by_source(document: Document, sources: Sequence[Source], names: Sequence[str]) -> Block:
    """The whole text, with each passage in the colour of its source."""
    spans = [(*p.a, number) for number, source in enumerate(sources) for p in source.passages]
    return SourcedText("The text" + ", marked by source" * bool(spans), document, names, spans)


def passages_by_source(
    document: Document, sources: Sequence[Source], names: Sequence[str], *, every: bool = False
) -> Iterator[Block]:
    """Each passage beside its twin, with the matched words shaded. Nothing else is quoted."""
    shown = sources if every else sources[:_MOST_SOURCES_QUOTED]
    for number, (source, name) in enumerate(zip(shown, names, strict=False)):
        if source.passages:
            title = f"{number + 1}. {name}: {counted(len(source.passages), 'passage')}"
            yield Passages(title, number, [_excerpt(document, source, p) for p in source.passages])


def _excerpt(document: Document, source: Source, passage: Passage) -> Excerpt:
    ours, theirs = document.text[slice(*passage.a)], source.document.text[slice(*passage.b)]
    notes = [kind_of(passage), *["in quotation marks"] * passage.a_quoted, *passage.disguises]
    caption = ", ".join(notes).capitalize()
    if passage.kind == "verbatim":
        return Excerpt(f"{caption}, so it is shown once", [(ours, True)], [])
    if passage.kind != "reworded":  # It is matched by meaning, and not word by word.
        return Excerpt(caption, [(ours, True)], [(theirs, True)])
    return Excerpt(caption, _matched(ours, theirs), _matched(theirs, ours))


def _matched(text: str, twin: str) -> list[tuple[str, bool]]:
    """Cut a passage into pieces, each with whether the twin has its words."""
    wanted = set(_WORD.findall(twin.casefold()))
    parts = _WORD.split(text)  # Words are at the odd places.
    marks = [part.casefold() in wanted for part in parts]
    for place in range(2, len(parts) - 1, 2):
        marks[place] = marks[place - 1] and marks[place + 1]
    runs = groupby(zip(parts, marks, strict=True), lambda pair: pair[1])
    return [("".join(part for part, _ in run), is_matched) for is_matched, run in runs]
