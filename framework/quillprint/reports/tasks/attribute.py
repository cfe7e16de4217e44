"""The report on attribution: the ranking, its margins, and the author along the text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import attrs

from quillprint.attribution.result import Attribution, percent
from quillprint.errors import listed
from quillprint.output.labels import short_ids
from quillprint.reports import charts
from quillprint.reports.details import blocks_of, subject_of
from quillprint.reports.exhibits import Figure, Note, Table
from quillprint.reports.formatting import counted, written
from quillprint.reports.sheet import (
    AlongFigure,
    Band,
    BandedText,
    Block,
    Formatted,
    Heading,
    ShadedText,
    Sheet,
    Stop,
    part_link,
)
from quillprint.reports.tasks.attribute_figures import (
    MOST_LINES,
    MOST_PLOTTED,
    NOBODY,
    draw_ranking,
    draw_rolling,
    draw_scores,
    draw_strips,
    name_of,
)
from quillprint.reports.tasks.verify import trials_of

QUESTION = "Which of these people wrote it?"
LIMITS = (
    "A ranking always has a first place, even where the true author is none of the candidates.",
    "Scores and margins compare the candidates with each other. They are not probabilities.",
    "Probabilities, where given, hold for texts like those that the method was tested on, and "
    "under the stated prior. They take in no evidence but the style.",
    "A candidate whose texts share the questioned text's genre, period or subject has an "
    "advantage that is not authorship.",
)
_MOST_STRIPS = 60
# Rows of ranking on a whole page; a batch shares them out.
_RANKED_IN_ALL, _FEWEST_RANKED = 5000, 10
# In characters, between the places that a click on the rolling plot can lead to.
_LEAST_STEP = 200
# An answer that so much of the text gets stands for all of it; the rest may be stray windows.
_THROUGHOUT = 2 / 3
_LEGEND_ROW_INCHES = 0.22


def sheet(results: Sequence[Attribution]) -> Sheet:
    names = short_ids([result.id for result in results])
    ranked = max(_RANKED_IN_ALL // len(results), _FEWEST_RANKED)
    named = _named(results)
    parts = [(name, _one(r, name, ranked, named)) for r, name in zip(results, names, strict=True)]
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
    explanation = list(dict.fromkeys(result.assumption for result in results))
    if divided := [name for name, r in zip(names, results, strict=True) if _is_divided(r)]:
        explanation.insert(0, f"No one candidate leads throughout {listed(divided)}.")
    evidence = list(_overview(results, names, named))
    return Sheet(finding=finding, explanation=explanation, evidence=evidence, parts=parts)


def _is_divided(result: Attribution) -> bool:
    """Tell whether the windows belie the answer for the whole, though no two authors take turns."""
    share = result.leaders.get(result.author, 0)
    return len(result.leaders) > 1 and not result.changes_hands and share < _THROUGHOUT


def _named(results: Sequence[Attribution]) -> list[str]:
    """List whom the windows name, in the order of their colours throughout the page.

    Those between whom a text changes hands come first, so that they are told apart.
    """
    changing, anywhere = Counter[str | None](), Counter[str | None]()
    for result in results:
        (changing if result.changes_hands else anywhere).update(list(result.leaders))
    ranked = (*changing.most_common(), *anywhere.most_common())
    return list(dict.fromkeys(author for author, _ in ranked if author))


def _overview(
    results: Sequence[Attribution], names: Sequence[str], named: Sequence[str]
) -> Iterator[Block]:
    shown = sorted(zip(names, results, strict=True), key=lambda text: not text[1].changes_hands)
    shown = shown[:_MOST_STRIPS]
    part = f" These are {len(shown):,} of the texts." * (len(shown) < len(results))
    height = charts.rows_height(len(shown) + 2)
    if results[0].windows:
        caption = "Each strip is one text from start to end; grey is nobody or any other candidate."
        coloured = named[:MOST_PLOTTED]
        height += _LEGEND_ROW_INCHES * (len(coloured) // 2)
        yield Figure(
            "Who leads where", partial(draw_strips, shown, coloured), caption + part, height
        )
    else:
        caption = "Each text's scores with the candidates who rank highest in the batch."
        yield Figure("The scores of all texts", partial(draw_scores, shown), caption + part, height)
    # A text that changes hands has no one author, whoever leads in it as a whole.
    whole = [None if result.changes_hands else result for result in results]
    leaders = [(r.author or NOBODY) if r else "changes hands" for r in whole]
    table: dict[str, Sequence[object]] = {
        "Text": [part_link(name, position) for position, name in enumerate(names)],
        "Words": [result.words for result in results],
        "Most like": leaders,
        "Probability": [r and r.author and _cell(r.ranking[0].probability) for r in whole],
        "None of them": [r and _cell(r.nobody or None) for r in whole],
        "Margin": [r and r.margin for r in whole],
        "Next": [r and r.ranking[r.author is not None].author for r in whole],
        "Verified": [r and r.verification and r.verification.verdict for r in whole],
        "Along the text": [result.along for result in results],
    }
    table = {key: cells for key, cells in table.items() if key == "Margin" or any(cells)}
    caption = "The margin is the best score less the next. A text's name leads to its evidence."
    rows = list(zip(*table.values(), strict=True))
    bars = "Probability" if "Probability" in table else None
    yield Table("All texts", list(table), rows, caption, bars, full_bar=1)
    if len(tally := Counter(leaders)) > 1:
        yield Table("By candidate", ("Most like", "Texts"), tally.most_common())


def _one(result: Attribution, name: str, ranked: int, named: Sequence[str]) -> Sheet:
    first, second = (entry.author for entry in result.ranking[:2])
    if result.changes_hands:
        finding = f"{name} changes hands. {result.along}"
        explanation = ["No one candidate is named for the text as a whole."]
    elif result.author is None:
        finding = f"No candidate is named for {name}."
        explanation = [result.reason or "", result.along, result.assumption * bool(result.nobody)]
    else:
        finding = (
            f"Of {len(result.ranking):,} candidates, {name} is most like the texts of {first}."
        )
        probability = result.ranking[0].probability or 0
        chance = f"The probability that {first} wrote it is {percent(probability)}"
        chance += f", and that none of them did {percent(result.nobody)}." if result.nobody else "."
        # A ratio has a scale, and a difference of scores has none.
        margin = (
            result.odds or f"The next is {second}, with a score {written(result.margin)} lower."
        )
        explanation = [
            chance * (result.nobody is not None),
            margin,
            result.assumption,
            result.along,
            result.trust,
        ]
    if _is_divided(result):
        whole = f"Taken as a whole, it is most like the texts of {first}." * bool(result.author)
        explanation = [whole, *(sentence for sentence in explanation if sentence != result.along)]
        finding = f"No one candidate leads throughout {name}. {result.along}"
    if check := result.verification:
        explanation.append(f"The text was also verified against {first}'s. {check.summary}")
    return Sheet(
        finding=finding,
        explanation=list(filter(None, explanation)),
        log10_lr=check.log10_lr if check else None,
        facts={"Text": counted(result.words, "word"), "Candidates": f"{len(result.ranking):,}"},
        warnings=result.warnings,
        evidence=list(_evidence(result, ranked, named)),
    )


def _as_a_whole(result: Attribution, ranked: int) -> Iterator[Block]:
    ranking, plotted = result.ranking, min(len(result.ranking), MOST_PLOTTED)
    yield Figure(
        "The leading candidates" if plotted < len(ranking) else "The candidates' scores",
        partial(draw_ranking, result),
        "The gaps matter, not the scores themselves: a narrow lead may be chance.",
        charts.rows_height(plotted),
    )
    has_probabilities = result.nobody is not None and not result.changes_hands
    has_nobody = has_probabilities and bool(result.nobody)
    rows: list[tuple[object, ...]] = [
        (place, e.author, e.score, ranking[0].score - e.score or None, _cell(e.probability))
        for place, e in enumerate(ranking[:ranked], 1)
    ]
    rows += [(None, "None of them", None, None, _cell(result.nobody))] * has_nobody
    width = 4 + has_probabilities
    yield Table(
        "The ranking",
        ("Place", "Candidate", "Score", "Behind the first", "Probability")[:width],
        [row[:width] for row in rows],
        f"The first {ranked:,} of {len(ranking):,}." * (len(ranking) > ranked),
    )


def _evidence(result: Attribution, ranked: int, named: Sequence[str]) -> Iterator[Block]:
    ranking = result.ranking
    if not result.changes_hands:
        yield from _as_a_whole(result, ranked)
    wins = Counter(window.ranking[0].author for window in result.windows)
    others = [entry.author for entry in ranking[:MOST_LINES]]
    leaders = list(dict.fromkeys([others[0], *dict(wins.most_common()), *others]))
    series = {author: n for n, author in enumerate(dict.fromkeys([*named, *leaders]))}
    if result.windows:
        yield AlongFigure(
            "The candidates along the text",
            partial(
                draw_rolling, result, {author: series[author] for author in leaders[:MOST_LINES]}
            ),
            f"The text was attributed anew in {counted(len(result.windows), 'window')}. The strip "
            "at the top shows who leads, in grey if it is none of these. "
            "Short windows err more often than the whole text does, and a change may lie half a "
            "window from where it is drawn.",
            wide=True,
        )
    sides = ranking[0].author, ranking[1].author
    blocks = blocks_of(result.details, subject_of(result.document, sides, result.provenance))
    if result.changes_hands:
        yield Heading("The text as a whole")
        yield Note("These figures mix its parts, so they say nothing of who wrote any one part.")
        yield from _as_a_whole(result, ranked)
    elif result.author is None and any(isinstance(block, Table) for block in blocks):
        # Long bars for the nearest candidate would read as the finding that is not made.
        yield Note("Nobody is named, so what sets one candidate before another proves nothing.")
        blocks = [attrs.evolve(b, folded=True) if isinstance(b, Table) else b for b in blocks]
    yield from blocks
    if result.stretches:
        bands = [
            Band(s.start, s.end, name_of(s), series.get(s.author or "")) for s in result.stretches
        ]
        yield BandedText(
            "The text, by who leads", result.document, bands, stops=list(_stops(result))
        )
    elif not any(isinstance(block, ShadedText) for block in blocks):
        yield ShadedText("The questioned text", result.document, omitted=result.omitted)
    if (check := result.verification) and check.log10_lr is not None:
        yield Heading(f"Is it by {sides[0]} at all?")
        yield from trials_of(check)


def _stops(result: Attribution) -> Iterator[Stop]:
    """Yield the start of each stretch, and the starts of words at even steps within it."""
    text = result.document.text
    step = max(len(text) // charts.MOST_POINTS, _LEAST_STEP)
    piece = re.compile(rf".{{1,{step}}}\S{{0,20}}\s*", re.DOTALL)
    for stretch in result.stretches:
        for match in piece.finditer(text, stretch.start, stretch.end):
            yield Stop(match.start(), round(match.start() / len(text), 5), name_of(stretch))


def _cell(probability: float | None) -> Formatted | None:
    return None if probability is None else Formatted(percent(probability), probability)
