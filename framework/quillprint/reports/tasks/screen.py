"""The class page: the ranked list, the groups, and each student's evidence."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import attrs

from quillprint.output.labels import short_ids
from quillprint.reports.details import blocks_of, subject_of
from quillprint.reports.exhibits import Figure, Note, Table
from quillprint.reports.formatting import counted, percent, shortened
from quillprint.reports.sheet import Block, Link, Sheet, part_link
from quillprint.reports.tasks import class_figures
from quillprint.reports.tasks import class_wording as wording
from quillprint.reports.tasks.borrowing import (
    SHARE,
    marked_by_source,
    passages_by_source,
    share_cell,
    sources_table,
)
from quillprint.results import Result
from quillprint.screening.result import ScreenedEssay, Screening
from quillprint.text_reuse.borrowing import Source

QUESTION = "Which essays deserve a look?"
LIMITS = (
    wording.NO_VERDICT + " Talk to the student before you conclude anything.",
    *wording.LIMITS,
    "Only the texts that were given were searched. An essay without a flag is not thereby cleared.",
    "What a file says of its author and dates can be edited, and often comes from a template or a "
    "shared computer.",
)
# More groups than this would not fit in one picture. The list has them all.
_MOST_GROUPS_DRAWN = 12
# The list shows a usual class whole, and every flagged essay of a larger one.
_FIRST_ROWS = 50
_LONGEST_HIDDEN = 600


def sheet(results: Sequence[Result]) -> Sheet:
    """`results` holds whole classes or single essays."""
    classes = [result for result in results if isinstance(result, Screening)]
    essays = [result for result in results if isinstance(result, ScreenedEssay)]
    essays += [essay for screening in classes for essay in screening]
    whole = classes[0] if len(results) == 1 and classes else None
    names = wording.row_names(essays)
    links = {essay.id: part_link(names[place], place) for place, essay in enumerate(essays)}
    chance = whole.chance if whole else None

    evidence: list[Block] = [_ranked_list(essays, names)]
    if whole:
        evidence += [*_groups(essays, names), *_styles(essays, names), *_class_notes(whole)]
    return Sheet(
        finding=wording.finding(essays),
        explanation=[
            f"{wording.NO_VERDICT} This check cannot tell whether a language model wrote a text, "
            "and it takes the earlier work on trust.",
            *filter(None, [" ".join(wording.by_chance(chance))]),
        ],
        facts=_scope(whole) if whole else {},
        warnings=[warning for screening in classes for warning in screening.warnings],
        evidence=evidence,
        parts=[
            (name, _part(essay, name, links)) for name, essay in zip(names, essays, strict=True)
        ],
    )


def _scope(screening: Screening) -> dict[str, str]:
    compared = screening.chance.compared if screening.chance else 0
    counts = {"New essays": len(screening), "Compared in style": compared}
    counts |= {"Earlier texts": screening.earlier, "Sources": screening.sources}
    return {name: f"{count:,}" for name, count in counts.items()}


def _ranked_list(essays: Sequence[ScreenedEssay], names: Sequence[str]) -> Table:
    rows = [
        (
            part_link(name, place),
            wording.flags_of(essay) or "no flag",
            essay.reason or wording.style_in_brief(essay),
            essay.authorship.score if essay.authorship else None,
            share_cell(essay.borrowed) if essay.document else None,
            essay.group,
        )
        for place, (name, essay) in enumerate(zip(names, essays, strict=True))
    ]
    return Table(
        "Every essay, those most in need of a look first",
        ("Student", "Worth a look", "Style", "Score", "Borrowed", "Group"),
        rows,
        f"{wording.SCORE} Borrowed is the share of an essay's words that are matched in another "
        "person's text, quotations included. Choose a student to see the evidence.",
        bars="Borrowed",
        full_bar=1,
        first_rows=max(_FIRST_ROWS, sum(bool(essay.flags) for essay in essays)),
    )


def _groups(essays: Sequence[ScreenedEssay], names: Sequence[str]) -> Iterator[Block]:
    members = sorted(
        (e.group, name, n) for n, (e, name) in enumerate(zip(essays, names, strict=True)) if e.group
    )
    groups = [
        [(name, essays[place]) for _, name, place in own]
        for _, own in groupby(members, lambda member: member[0])
    ]
    if drawn := groups[:_MOST_GROUPS_DRAWN]:
        rest = f" The list has {counted(len(groups) - len(drawn), 'more group')}."
        yield Figure(
            "Who shares passages with whom",
            partial(class_figures.draw_groups, drawn),
            "A line joins two essays that share passages which none of the given sources has. Its "
            "width and its figure give the larger share of the two. It does not say who copied "
            "from whom." + rest * (len(groups) > len(drawn)),
            height=class_figures.height_of_groups(drawn),
            wide=len(drawn) > 1,
        )


def _styles(essays: Sequence[ScreenedEssay], names: Sequence[str]) -> Iterator[Block]:
    scores = [
        (name, essay.authorship.score, "unlike-earlier-work" in essay.flags)
        for name, essay in zip(names, essays, strict=True)
        if essay.authorship and essay.authorship.score is not None
    ]
    if scores:
        yield Figure(
            "How like their own earlier work the essays are",
            partial(class_figures.draw_scores, scores),
            "Each mark is an essay. A new subject lowers everybody's score, so an essay is judged "
            "against the others in this assignment, with allowance for its length.",
            height=3,
            wide=len(scores) > class_figures.FEW_ESSAYS,
        )


def _class_notes(screening: Screening) -> Iterator[Block]:
    if screening.absent:
        yield Note(f"Earlier work but no new essay: {', '.join(screening.absent)}.")
    yield Table(
        "The common text",
        ("Passage", "Texts that hold it"),
        [(text.text, len(text.documents)) for text in screening.common],
        "So many texts hold it that it counts as nobody's borrowing and nobody's style. It may be "
        "the prompt, or one source that many copied.",
    )


def _part(essay: ScreenedEssay, name: str, links: dict[str, Link]) -> Sheet:
    summary = wording.flags_of(essay) or "no flag"
    if not essay.document:
        return Sheet(finding=f"{name}: {summary}", explanation=[str(essay.reason)])
    document, sources = essay.document, essay.sources
    labels = _source_names(sources, links)
    evidence: list[Block] = []
    if sources:
        cells = [
            Link(label, links[source.id].target) if source.peer and source.id in links else label
            for source, label in zip(sources, labels, strict=True)
        ]
        evidence.append(attrs.evolve(sources_table(sources, cells), caption=SHARE))
    evidence.append(marked_by_source(document, sources, labels))
    # A passage that is the same word for word has been seen in full above.
    if any(passage.kind != "verbatim" for source in sources for passage in source.passages):
        evidence += passages_by_source(document, sources, labels)
    evidence.append(_hidden_text(essay))
    facts = {"File": essay.id} | wording.file_facts(essay.file)
    if style := essay.authorship:
        if style.details is not None:
            sides = ("the student", "an outsider")
            evidence += blocks_of(style.details, subject_of(document, sides, essay.provenance))
        evidence += map(Note, style.cuts)
        facts["Earlier work"] = counted(len(style.earlier), "text")
        if style.score is not None:
            facts["Words compared"] = f"{style.new_words:,} with {style.earlier_words:,}"
    borrowed = f", {percent(essay.borrowed)} borrowed" * bool(essay.borrowed)
    return Sheet(
        finding=f"{name}: {summary}{borrowed}",
        explanation=[wording.style_in_full(essay), wording.borrowing_in_full(essay)],
        facts=facts,
        warnings=essay.warnings,
        evidence=evidence,
    )


def _hidden_text(essay: ScreenedEssay) -> Table:
    rows = [(shortened(passage, _LONGEST_HIDDEN),) for passage in essay.hidden]
    caption = "The file holds this, but a reader does not see it. It was left out of every check."
    return Table("Hidden text", ("Passage",), rows, caption)


def _source_names(sources: Sequence[Source], links: dict[str, Link]) -> list[str]:
    files = short_ids([source.id for source in sources])
    return [
        f"{links[source.id].text} (classmate)"
        if source.peer and source.id in links
        else f"{file} (own earlier work)"
        if source.same_author
        else f"{file} (by {source.author})"
        if source.author and source.author not in file
        else file
        for source, file in zip(sources, files, strict=True)
    ]
