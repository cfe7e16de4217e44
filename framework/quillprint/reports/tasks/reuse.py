"""The report on reuse: each text with its sources, the pairs side by side, and the common text.

The viewer holds each document once, however many pairs it is in, and the page's script draws only
the pair that is chosen. There is no figure, so no plotting library is loaded.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from quillprint.documents import Document
from quillprint.output.labels import short_ids
from quillprint.reports.exhibits import Table
from quillprint.reports.formatting import counted, percent
from quillprint.reports.line_wraps import unwrapped
from quillprint.reports.sheet import Block, Link, PairViewer, Sheet, part_link
from quillprint.reports.tasks.borrowing import (
    SHARE,
    kind_of,
    marked_by_source,
    share_cell,
    sources_table,
)
from quillprint.results import Result
from quillprint.text_reuse.borrowing import Borrowing, borrowings
from quillprint.text_reuse.identity import Record, labels
from quillprint.text_reuse.result import Pair, Passage, Reuse, Span

QUESTION = "What was copied from where?"
LIMITS = (
    "Shared text is not plagiarism in itself. It may be a quotation, a set phrase, a template, or "
    "taken by both from a third text. Read the passages before you judge.",
    "A match does not say who copied from whom.",
    "Only the texts that were given were compared. A copy from elsewhere, a translation or a free "
    "retelling may not be found.",
)
# Characters on each side of a passage, where the whole texts would make the page too large.
_CONTEXT = 300
# So many texts get a part of their own. The pairs of any others are in the viewer.
_MOST_PARTS = 200
# A text's row names so many of its sources.
_SOURCES_NAMED = 3

_Naming: TypeAlias = Callable[[Document], str]


def sheet(results: Sequence[Result], characters: int) -> Sheet:
    """`results` holds whole searches or single pairs; `characters` is the room for their texts."""
    searches = [result for result in results if isinstance(result, Reuse)]
    pairs = [result for result in results if isinstance(result, Pair)]
    pairs += [pair for search in searches for pair in search.pairs]
    common = [text for search in searches for text in search.common]
    texts = borrowings([document for search in searches for document in search.documents], pairs)
    names = labels([*(text.document for text in texts), *(pair.documents[1] for pair in pairs)])

    def name_of(document: Document) -> str:
        return names[Record.of(document)]

    scope, has_sources = "", False
    if len(results) == 1 and searches:
        checked, sources = counted(searches[0].checked, "text"), searches[0].sources
        has_sources = sources is not None
        scope = f" among {checked}"
        if sources is not None:
            scope = f" between {checked} and {counted(sources, 'source')}"
    finding = f"No pair with shared passages was found{scope}."
    explanation = []
    if pairs:
        finding = f"{counted(len(pairs), 'pair')} with shared passages "
        finding += f"{'was' if len(pairs) == 1 else 'were'} found{scope}."
    if texts and (top := texts[0]).share:
        others = counted(sum(not source.same_author for source in top.sources), "other text")
        explanation.append(
            f"{name_of(top.document)} shares the most: {percent(top.share)} of its words are "
            f"matched in {others}. Read the passages before you judge."
        )
    if pairs and searches and (clean := sum(not text.sources for text in texts)):
        explanation.append(
            f"Nothing was found in {counted(clean, 'text')}, at the end of the list."
        )
    if common:
        explanation.append(
            f"Common text, which so many documents hold that it makes no pairs, was found in "
            f"{counted(len(common), 'passage')}. It is listed below."
        )
    parts = [text for text in texts[:_MOST_PARTS] if text.sources]
    evidence = [
        _by_text(texts, name_of, len(parts)),
        *_pairs(pairs, name_of, has_sources, characters),
    ]
    evidence.append(
        Table(
            "The common text",
            ("Passage", "Documents", "Held by"),
            [
                (text.text, len(text.documents), ", ".join(short_ids(text.documents)))
                for text in common
            ],
            "It may be a template or a prompt, or one source that many copied.",
        )
    )
    warnings = [warning for result in (*searches, *pairs) for warning in result.warnings]
    numbers = {_both(*pair.documents): number for number, pair in enumerate(pairs, 1)}
    return Sheet(
        finding=finding,
        explanation=explanation,
        warnings=warnings,
        evidence=evidence,
        parts=[(name_of(text.document), _part(text, name_of, numbers)) for text in parts],
    )


def _by_text(texts: Sequence[Borrowing], name_of: _Naming, parts: int) -> Block:
    """List every checked text, so that a clean one is seen to have been checked."""
    has_groups = any(text.group for text in texts)
    rows = []
    for place, text in enumerate(texts):
        name, rest = name_of(text.document), len(text.sources[_SOURCES_NAMED:])
        sources = [
            f"{name_of(s.document)} ({percent(s.share)})" for s in text.sources[:_SOURCES_NAMED]
        ]
        rows.append(
            (
                part_link(name, place) if place < parts else name,
                share_cell(text.share),
                ", ".join(sources + [f"and {rest:,} more"] * bool(rest)) or "nothing found",
                *[text.group] * has_groups,
            )
        )
    caption = f"{SHARE} What one author's texts share with each other is left out of it."
    caption += " Texts that are linked by shared passages have one group number." * has_groups
    columns = ["Text", "Total share", "Shared with", *["Group"] * has_groups]
    return Table("Every text that was checked", columns, rows, caption, "Total share", full_bar=1)


def _part(text: Borrowing, name_of: _Naming, numbers: dict[frozenset[Record], int]) -> Sheet:
    """One text with all its passages. `numbers` has each pair's place in the viewer."""
    names = [name_of(source.document) for source in text.sources]
    links = [
        Link(name, f"pair-{numbers[_both(text.document, source.document)]}")
        for name, source in zip(names, text.sources, strict=True)
    ]
    sources = counted(len(text.sources), "other text")
    return Sheet(
        finding=f"{name_of(text.document)}: {percent(text.share)} in all, shared with {sources}",
        evidence=[
            sources_table(text.sources, links),
            marked_by_source(text.document, text.sources, names),
        ],
    )


def _pairs(
    pairs: Sequence[Pair], name_of: _Naming, has_sources: bool, characters: int
) -> Iterator[Block]:
    if not pairs:
        return
    a, b = ("Text", "Source") if has_sources else ("First text", "Second text")
    notes = [_notes(pair) for pair in pairs]
    columns = [a, b, "Score", f"Share of {a.lower()}", f"Share of {b.lower()}", "Passages"]
    columns += ["Notes"] * any(notes)
    yield Table(
        "The pairs",
        columns,
        [
            (
                Link(name_of(pair.documents[0]), f"pair-{number}"),
                name_of(pair.documents[1]),
                pair.score,
                share_cell(pair.a_share),
                share_cell(pair.b_share),
                len(pair.passages),
                ", ".join(own),
            )[: len(columns)]
            for number, (pair, own) in enumerate(zip(pairs, notes, strict=True), 1)
        ],
        "The pairs are ranked by their score, from 0 to 1. With the default method it is the share "
        f"of the {'text' if has_sources else 'shorter text'} that is matched. Choose a pair to "
        "read it below, or a heading to sort.",
        bars="Score",
        full_bar=max(1, *(pair.score for pair in pairs)),
    )
    spans: dict[Record, list[Span]] = {}
    for pair in pairs:
        for document, side in zip(pair.documents, "ab", strict=True):
            spans.setdefault(Record.of(document), []).extend(
                getattr(p, side) for p in pair.passages
            )
    shown = [record.document for record in spans]
    whole = _kept_whole(shown, characters)
    numbers = {record: number for number, record in enumerate(spans)}
    documents = [
        {
            "name": name_of(document),
            "length": len(document.text),
            "pieces": [
                (start, text[start:end])
                for start, end in ([(0, len(text))] if document in whole else _surroundings(own))
            ],
        }
        for document, own, text in zip(shown, spans.values(), map(unwrapped, shown), strict=True)
    ]
    listed: list[dict[str, Any]] = [
        {
            "documents": [numbers[Record.of(document)] for document in pair.documents],
            "shares": [percent(pair.a_share), percent(pair.b_share)],
            "passages": [
                (p.a, p.b, p.kind, _description(p), [(s.a, s.b, s.similarity) for s in p.sentences])
                for p in pair.passages
            ],
        }
        for pair in pairs
    ]
    yield PairViewer({"documents": documents, "pairs": listed})


def _both(a: Document, b: Document) -> frozenset[Record]:
    return frozenset((Record.of(a), Record.of(b)))


def _kept_whole(documents: Iterable[Document], characters: int) -> set[Document]:
    """Those of the first pairs, while they fit."""
    whole = set()
    for document in documents:
        if len(document.text) <= characters:
            characters -= len(document.text)
            whole.add(document)
    return whole


def _surroundings(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        start, end = max(start - _CONTEXT, 0), end + _CONTEXT
        if merged and start <= merged[-1][1]:
            start, last = merged.pop()
            end = max(end, last)
        merged.append((start, end))
    return merged


def _notes(pair: Pair) -> list[str]:
    return [*pair.notes, *["quoted"] * any(map(pair.is_quotation, pair.passages))]


def _description(passage: Passage) -> str:
    parts: list[str] = [kind_of(passage)]
    if passage.sentences:
        parts.append(f"{counted(len(passage.sentences), 'pair')} of sentences alike in meaning")
    elif passage.similarity is not None and passage.kind != "verbatim":
        parts.append(f"{percent(passage.similarity)} of its words match")
    sides = ("the first text", passage.a_quoted), ("the second text", passage.b_quoted)
    if quoted := [name for name, is_quoted in sides if is_quoted]:
        parts.append(f"in quotation marks in {' and '.join(quoted)}")
    return ", ".join([*parts, *passage.disguises])
