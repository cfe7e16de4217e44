"""The report on attribution: the ranking, its margins, and the author along the text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from quillprint.attribution.candidates import listed
from quillprint.attribution.result import Attribution, Stretch, percent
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
    "Probabilities, where given, hold for texts like those that the method was tested on, and "
    "under the stated prior. They take in no evidence but the style.",
    "A candidate whose texts share the questioned text's genre, period or subject has an "
    "advantage that is not authorship.",
)
_MOST_PLOTTED, _MOST_LINES, _MOST_STRIPS = 12, 5, 60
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
    if changing := [name for name, r in zip(names, results, strict=True) if r.changes_hands]:
        verb = "changes" if len(changing) == 1 else "change"
        finding = f"Of {len(results):,} texts, {len(changing):,} {verb} hands: {listed(changing)}."
    table: dict[str, Sequence[object]] = {
        "Text": [part_link(name, position) for position, name in enumerate(names)],
        "Words": [result.words for result in results],
        "Most like": [result.author or _NOBODY for result in results],
        "Probability": [r.author and _percent(r.ranking[0].probability) for r in results],
        "None of them": [_percent(result.nobody or None) for result in results],
        "Margin": [result.margin for result in results],
        "Next": [result.ranking[result.author is not None].author for result in results],
        "Verified": [result.verification and result.verification.verdict for result in results],
        "Along the text": [result.along for result in results],
    }
    table = {key: cells for key, cells in table.items() if key == "Margin" or any(cells)}
    caption = "The margin is the best score less the next. A text's name leads to its evidence."
    rows = list(zip(*table.values(), strict=True))
    evidence: list[Block] = [Table("All texts", list(table), rows, caption, bars="Margin")]
    if results[0].windows:
        by_interest = sorted(zip(names, results, strict=True), key=lambda e: not e[1].changes_hands)
        shown = by_interest[:_MOST_STRIPS]
        caption = "Each strip is one text from start to end; grey is nobody or any other candidate."
        caption += f" These are {len(shown):,} of the texts." * (len(shown) < len(results))
        draw, height = partial(_strips, shown), charts.rows_height(len(shown) + 2)
        evidence.insert(0, Figure("Who leads where", draw, caption, height, wide=True))
    if len(tally) > 1:
        evidence.append(Table("By candidate", ("Candidate", "Texts"), tally.most_common()))
    explanation = list(dict.fromkeys(result.assumption for result in results))
    return Sheet(finding=finding, explanation=explanation, evidence=evidence, parts=parts)


def _one(result: Attribution, name: str, ranked: int) -> Sheet:
    first, second = (entry.author for entry in result.ranking[:2])
    if result.changes_hands:
        finding = f"{name} changes hands. {result.along}"
        explanation = [f"The scores below are for the text as a whole. {result.assumption}"]
    elif result.author is None:
        finding = f"No candidate is named for {name}."
        explanation = [result.reason or "", result.along, result.assumption * bool(result.nobody)]
    else:
        finding = (
            f"Of {len(result.ranking):,} candidates, {name} is most like the texts of {first}."
        )
        chance = (
            f"The probability that {first} wrote it is {_percent(result.ranking[0].probability)}"
        )
        chance += (
            f", and that none of them did {_percent(result.nobody)}." if result.nobody else "."
        )
        margin = f"The next is {second}, whose score is {written(result.margin)} lower."
        explanation = [
            chance * (result.nobody is not None),
            " ".join(filter(None, (margin, result.odds, result.assumption))),
            result.along,
            result.trust,
        ]
    if check := result.verification:
        explanation.append(f"The text was also verified against {first}'s. {check.summary}")
    return Sheet(
        finding=finding,
        explanation=list(filter(None, explanation)),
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
    rows: list[tuple[object, ...]] = [
        (place, e.author, e.score, ranking[0].score - e.score or None, _percent(e.probability))
        for place, e in enumerate(ranking[:ranked], 1)
    ]
    rows += [(None, "None of them", None, None, _percent(result.nobody))] * bool(result.nobody)
    width = 4 + (result.nobody is not None)
    yield Table(
        "The ranking",
        ("Place", "Candidate", "Score", "Behind the first", "Probability")[:width],
        [row[:width] for row in rows],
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


def _percent(probability: float | None) -> str | None:
    return None if probability is None else percent(probability)


def _strips(texts: Sequence[tuple[str, Attribution]], axes: "Axes") -> None:
    """Draw each text as a strip, coloured by the candidate whom its windows name."""
    from matplotlib.patches import Patch

    named = Counter(author for _, result in texts for author in result.leaders if author)
    series = {author: n for n, (author, _) in enumerate(named.most_common(_MOST_LINES))}
    for row, (_, result) in enumerate(texts):
        length = len(result.document.text)
        axes.broken_barh(
            [(s.start / length, (s.end - s.start) / length) for s in result.stretches],
            (row - 0.35, 0.7),
            facecolors=[charts.colour(series.get(s.author or "")) for s in result.stretches],
        )
    axes.set_yticks(range(len(texts)), [charts.label(name) for name, _ in texts])
    axes.set(xlim=(0, 1), ylim=(len(texts) - 0.5, -0.5), xlabel="Place in the text")
    charts.as_percent(axes, "x")
    if series:
        charts.legend(axes, [(Patch(color=charts.colour(n)), a) for a, n in series.items()], 3)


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
