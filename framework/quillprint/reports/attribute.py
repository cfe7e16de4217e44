"""The report on attribution: the ranking, its margins, and the author along the text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from quillprint.attribution.result import Attribution, Stretch
from quillprint.output.labels import short_ids
from quillprint.reports import charts
from quillprint.reports.details import blocks_of, subject_of
from quillprint.reports.exhibits import Figure, Table
from quillprint.reports.formatting import counted, written
from quillprint.reports.sheet import Band, BandedText, Block, Heading, ShadedText, Sheet, part_link
from quillprint.reports.verify import trials_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

QUESTION = "Which of these people wrote it?"
LIMITS = (
    "A ranking always has a first place, even where the true author is none of the candidates.",
    "Scores and margins compare the candidates with each other. They are not probabilities.",
    "A candidate whose texts share the questioned text's genre, period or subject has an "
    "advantage that is not authorship.",
)
_MOST_PLOTTED, _MOST_LINES = 12, 5
# Rows of ranking on a whole page; a batch shares them out.
_RANKED_IN_ALL, _FEWEST_RANKED = 5000, 10
# About so many letters fit along the rolling plot.
_LETTERS_ACROSS = 100
_NOBODY = "nobody named"


def sheet(results: Sequence[Attribution]) -> Sheet:
    names = short_ids([result.id for result in results])
    ranked = max(_RANKED_IN_ALL // len(results), _FEWEST_RANKED)
    parts = [(name, _one(r, name, ranked)) for r, name in zip(results, names, strict=True)]
    if len(results) == 1:
        return parts[0][1]
    tally = Counter(result.author for result in results if result.author is not None)
    finding = f"No candidate is named for any of the {len(results):,} texts."
    if tally:
        ((author, most), *others) = tally.most_common()
        finding = f"All {most:,} texts are most like those of {author}."
        if most < len(results):
            finding = f"Of {len(results):,} texts, {most:,} {'is' if most == 1 else 'are'} most "
            finding += f"like those of {author}"
            if others:
                finding += f", and {tally.total() - most:,} like those of "
                finding += others[0][0] if len(others) == 1 else f"{len(others):,} other candidates"
            declined = len(results) - tally.total()
            finding += f"; for {declined:,} nobody is named." if declined else "."
    checked = any(result.verification for result in results)
    columns = ("Text", "Words", "Most like", "Margin", "Next", "Verified")[: 5 + checked]
    rows = [
        (
            part_link(name, position),
            result.words,
            result.author or _NOBODY,
            result.margin,
            result.ranking[result.author is not None].author,
            result.verification and result.verification.verdict,
        )[: len(columns)]
        for position, (name, result) in enumerate(zip(names, results, strict=True))
    ]
    caption = "The margin is the best score less the next. A text's name leads to its evidence."
    evidence = [Table("All texts", columns, rows, caption, bars="Margin")]
    if len(tally) > 1:
        evidence.append(Table("By candidate", ("Candidate", "Texts"), tally.most_common()))
    explanation = list(dict.fromkeys(result.assumption for result in results))
    return Sheet(finding=finding, explanation=explanation, evidence=evidence, parts=parts)


def _one(result: Attribution, name: str, ranked: int) -> Sheet:
    first, second = (entry.author for entry in result.ranking[:2])
    if result.author is None:
        finding, explanation = f"No candidate is named for {name}.", [result.reason or ""]
    else:
        finding = (
            f"Of {len(result.ranking):,} candidates, {name} is most like the texts of {first}."
        )
        margin = f"The next is {second}, whose score is {written(result.margin)} lower."
        explanation = [f"{margin} {result.assumption}"]
    if len(leaders := {stretch.author for stretch in result.stretches} - {None}) > 1:
        explanation.append(f"Along the text, {len(leaders)} candidates lead in turn.")
    if result.author is not None:
        explanation.append(result.trust)
    if check := result.verification:
        explanation.append(f"The text was also verified against {first}'s. {check.summary}")
    return Sheet(
        finding=finding,
        explanation=explanation,
        log10_lr=check.log10_lr if check else None,
        facts={"Text": counted(result.words, "word"), "Candidates": f"{len(result.ranking):,}"},
        warnings=result.warnings,
        evidence=list(_evidence(result, ranked)),
    )


def _evidence(result: Attribution, ranked: int) -> Iterator[Block]:
    ranking, plotted = result.ranking, min(len(result.ranking), _MOST_PLOTTED)
    yield Figure(
        "The leading candidates" if plotted < len(ranking) else "The candidates' scores",
        partial(_ranking, result),
        "The gaps matter, not the scores themselves: a narrow lead may be chance.",
        charts.rows_height(plotted),
    )
    yield Table(
        "The ranking",
        ("Place", "Candidate", "Score", "Behind the first"),
        [
            (place, entry.author, entry.score, ranking[0].score - entry.score or None)
            for place, entry in enumerate(ranking[:ranked], 1)
        ],
        f"The first {ranked:,} of {len(ranking):,}." * (len(ranking) > ranked),
    )
    wins = Counter(window.ranking[0].author for window in result.windows)
    others = [entry.author for entry in ranking[:_MOST_LINES]]
    leaders = list(dict.fromkeys([others[0], *dict(wins.most_common()), *others]))
    if result.windows:
        yield Figure(
            "The candidates along the text",
            partial(_rolling, result, leaders),
            f"The text was attributed anew in {counted(len(result.windows), 'window')}. The strip "
            "at the top shows who leads, in grey if it is none of these. "
            "Short windows err more often than the whole text does.",
            wide=True,
        )
    sides = ranking[0].author, ranking[1].author
    blocks = blocks_of(result.details, subject_of(result.document, sides, result.provenance))
    yield from blocks
    if result.stretches:
        bands = [
            Band(s.start, s.end, _name(s), leaders.index(s.author) if s.author else None)
            for s in result.stretches
        ]
        yield BandedText("The text, by who leads", result.document, bands)
    elif not any(isinstance(block, ShadedText) for block in blocks):
        yield ShadedText("The questioned text", result.document, omitted=result.omitted)
    if (check := result.verification) and check.log10_lr is not None:
        yield Heading(f"Is it by {sides[0]} at all?")
        yield from trials_of(check)


def _name(stretch: Stretch) -> str:
    return stretch.author or (_NOBODY if stretch.windows else "left out")


def _ranking(result: Attribution, axes: "Axes") -> None:
    shown = result.ranking[:_MOST_PLOTTED]
    chosen = None if result.author is None else 0
    charts.dots(axes, [entry.author for entry in shown], [entry.score for entry in shown], chosen)
    axes.set_xlabel("Score (higher is more alike)")


def _rolling(result: Attribution, leaders: Sequence[str], axes: "Axes") -> None:
    length = len(result.document.text)
    middles = np.array([window.start + window.end for window in result.windows]) / 2 / length
    scores = [{entry.author: entry.score for entry in w.ranking} for w in result.windows]
    marker = "o" if len(middles) < _MOST_PLOTTED else ""
    entries = []
    for series, author in enumerate(leaders[:_MOST_LINES]):
        own = [window.get(author, np.nan) for window in scores]
        (line,) = axes.plot(middles, own, marker=marker, **charts.line_style(series))
        entries.append((line, author))
    named = {author: series for series, author in enumerate(leaders[:_MOST_LINES])}
    axes.broken_barh(
        [(s.start / length, (s.end - s.start) / length) for s in result.stretches],
        (0.95, 0.05),
        facecolors=[charts.colour(named.get(s.author or "")) for s in result.stretches],
        transform=axes.get_xaxis_transform(),
    )
    for stretch in result.stretches:
        name = charts.label(_name(stretch))
        if (stretch.end - stretch.start) / length > charts.width_of(name) / _LETTERS_ACROSS:
            middle, across = (stretch.start + stretch.end) / 2 / length, axes.get_xaxis_transform()
            axes.text(middle, 1.02, name, transform=across, ha="center", size=9)
    drawn = np.concatenate([np.asarray(line.get_ydata()) for line, _ in entries])
    low, high = np.nanmin(drawn), np.nanmax(drawn)
    room = 0.06 * (high - low or 1)
    axes.set(xlim=(0, 1), ylim=(low - room, high + 2 * room))
    axes.set(xlabel="Place in the text", ylabel="Score")
    charts.as_percent(axes, "x")
    charts.legend(axes, entries, 3)
