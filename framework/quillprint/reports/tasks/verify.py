"""The report on verification: where the case stands among trials whose answer is known."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING

import attrs
import numpy as np

from quillprint.documents import Document
from quillprint.output.labels import short_ids
from quillprint.reports import charts
from quillprint.reports.details import blocks_of, subject_of
from quillprint.reports.exhibits import AGAINST, FOR, Figure, Note, Table
from quillprint.reports.formatting import counted, written
from quillprint.reports.sheet import Block, Formatted, Heading, ShadedText, Sheet, part_link
from quillprint.verification.calibration import Calibration
from quillprint.verification.result import Opinion, Opinions, Verification
from quillprint.verification.verdicts import DECISIVE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

QUESTION = "Did this person write it?"
LIMITS = (
    "A likelihood ratio says how well the style fits one author rather than two. It is not the "
    "probability that the person wrote the text, which also depends on all the other evidence.",
    "The error rates come from the reference texts. They hold for this case only as far as those "
    "texts are like it in language, genre and period.",
    "The known texts are taken to be one person's own work. Editing, translation, co-writing, "
    "imitation and writing tools all change a style.",
)
_SIDES = "one author", "different authors"
_VERDICTS = {"same": _SIDES[0], "inconclusive": "inconclusive", "different": _SIDES[1]}
_BINS, _REASONS = 30, 3
_NO_SCALE = "A score has no fixed scale: compare it only with other scores of this recipe."


def sheet(results: Sequence[Verification]) -> Sheet:
    names = short_ids([result.id for result in results])
    if len(results) == 1:
        return _one(results[0], names[0])
    withheld = Counter(result.reason for result in results if result.reason)
    explanation = [
        r if n == len(results) else f"No ratio is given for {counted(n, 'text')}. {r}"
        for r, n in withheld.most_common(_REASONS)
    ]
    if len(withheld) > _REASONS:
        explanation.append("The other reasons stand in the list below.")
    if any(result.log10_lr is not None for result in results):
        explanation.append(
            "Each text was compared with its known texts alone. The style points one way where it "
            "is at least 10 times as likely that way as the other: a log10 ratio of 1, or of −1."
        )
    elif withheld.total() < len(results):
        explanation.append(f"A higher score is more like the known texts. {_NO_SCALE}")
    if rated := [result.calibration for result in results if result.calibration]:
        explanation.append(max(rated, key=lambda rates: rates.false_same_rate).summary)
        explanation.append("Among many texts, expect some wrong verdicts at these rates.")
    return Sheet(
        finding=_batch_finding(results),
        explanation=explanation,
        evidence=list(_overview(results, names)),
        parts=[(name, _one(result, name)) for result, name in zip(results, names, strict=True)],
    )


def trials_of(opinion: Opinion | Verification) -> Iterator[Block]:
    """Return the exhibits that place a case among the calibration trials."""
    if (calibration := opinion.calibration) is None or opinion.log10_lr is None:
        return
    same, different = calibration.trials.same, calibration.trials.different
    reached = [
        f"{int((scores >= opinion.score).sum()):,} of {len(scores):,} pairs by {side}"
        for scores, side in zip((same, different), _SIDES, strict=True)
        if len(scores)
    ]
    yield Note(
        "To learn what a score is worth, the method was tried on the reference: other people's "
        f"texts, whose authors are known. In these trials, {' and '.join(reached)} scored as high "
        "as this case."
    )
    yield Figure(
        "This case among the trials",
        partial(_scores, opinion),
        f"Each trial sets {calibration.questioned_words:,} words against "
        f"{calibration.known_words:,}. Where the two heaps overlap, a score tells little.",
    )
    yield Figure(
        "The ratios that the trials got",
        partial(_ratios, calibration, opinion.log10_lr),
        "A Tippett plot. The further apart the lines, the better the method tells the two kinds "
        "of pair apart. Ratios in the grey band are inconclusive.",
    )
    rates = [
        ("One author", len(same), calibration.true_same_rate, calibration.false_different_rate),
        (
            "Different authors",
            len(different),
            calibration.false_same_rate,
            calibration.true_different_rate,
        ),
    ]
    yield Table(
        "How often the method was right",
        ("Pairs truly by", "Trials", "Called one author", "Inconclusive", "Called different"),
        [
            (kind, count, *(Formatted(f"{s:z.1%}", s) for s in (yes, 1 - yes - no, no)))
            for kind, count, yes, no in rates
            if yes is not None and no is not None
        ]
        + [("One author", 0, None, None, None)] * (not len(same)),
        "Trials reuse texts, so these rates are less certain than their number suggests.",
    )


def _batch_finding(results: Sequence[Verification]) -> str:
    tally = Counter("withheld" if result.reason else result.verdict for result in results)
    known, *others = {_known(result) for result in results}
    known = "their known texts" if others else known
    if tally["withheld"] == len(results):
        return (
            f"It cannot be said whether any of the {len(results):,} texts is by the author of "
            f"{known}."
        )
    if tally[None]:
        were = "was" if tally[None] == 1 else "were"
        scored = f"{counted(tally[None], 'text')} {were} scored against {known}"
        return f"{scored}; this method gives no verdict."
    outcomes = {
        "same": "the style points to one author in {:,}",
        "different": "the style points to different authors in {:,}",
        "inconclusive": "the style is inconclusive in {:,}",
        "withheld": "no answer can be given in {:,}",
    }
    first, *rest = (said.format(tally[key]) for key, said in outcomes.items() if tally[key])
    clauses = "; ".join([first, *(clause.replace("the style", "it") for clause in rest)])
    against = "" if others else f" with {known}"
    return f"Of {len(results):,} comparisons{against}, {clauses}."


def _known(result: Verification) -> str:
    """Name the known texts by their author, or else by their file or folder."""
    if result.known_author:
        return f"the texts of {result.known_author}"
    paths = [PurePath(id) for id in result.known_ids]
    if len(paths) == 1 and paths[0].suffix:
        return paths[0].name
    folders = {path.parent.name for path in paths}
    # A problem's folder has the name of the case, and not of the author.
    folder = folders.pop() if len(folders) == 1 else ""
    return (
        f"the texts in “{folder}”" if folder not in ("", "known", result.id) else "the known texts"
    )


def _one(result: Verification, name: str) -> Sheet:
    known, explanation, calibration = _known(result), [result.summary], result.calibration
    if result.verdict in ("same", "different"):
        finding = f"In style, {name} and {known} point to {_VERDICTS[result.verdict]}."
    elif result.verdict is None and not result.reason:
        finding = f"{name} was scored against {known}; this method gives no verdict."
        explanation.append(_NO_SCALE)
    else:
        finding = f"It cannot be said whether {name} is by the author of {known}."
    facts = {
        "Questioned text": counted(result.questioned_words, "word"),
        "Known texts": counted(result.known_words, "word"),
    }
    if calibration and result.log10_lr is not None:
        facts["Reference"] = counted(calibration.authors, "author")
        bounds = calibration.lowest_log10_lr, calibration.highest_log10_lr
        if not bounds[0] < result.log10_lr < bounds[1]:
            explanation.append("The ratio is capped here: this reference can support no more.")
    return Sheet(
        finding=finding,
        explanation=explanation,
        log10_lr=result.log10_lr,
        facts=facts,
        warnings=result.warnings,
        evidence=list(_evidence(result)),
    )


def _evidence(result: Verification) -> Iterator[Block]:
    document = result.questioned or Document(result.id, "")
    subject = subject_of(document, _SIDES, result.provenance)
    blocks: list[Block] = []
    # Without a ratio, features that speak for one side would read as the finding that is withheld.
    if isinstance(result.details, Opinions) and not result.reason:
        for opinion in result.details.opinions:
            said = opinion.reason or f"log10 ratio {written(opinion.log10_lr)}: {opinion.wording}."
            blocks += Heading(f"The method “{opinion.verifier}”"), Note(f"Its own finding: {said}")
            if not opinion.reason:
                blocks += *trials_of(opinion), *blocks_of(opinion.details, subject)
    elif not result.reason:
        blocks += *trials_of(result), *blocks_of(result.details, subject)
    if not any(isinstance(block, ShadedText) for block in blocks):
        blocks.append(ShadedText("The questioned text", document))
    omitted = [(passage.start, passage.end) for passage in result.shared_passages]
    for block in blocks:
        yield attrs.evolve(block, omitted=omitted) if isinstance(block, ShadedText) else block
    yield Table(
        "Passages shared with the known texts",
        ("Known text", "Words", "Begins"),
        [
            (passage.known_id, passage.words, document.text[passage.start : passage.end][:80])
            for passage in result.shared_passages
        ],
        "Copying is not style, so these were left out of the comparison.",
    )


def _overview(results: Sequence[Verification], names: Sequence[str]) -> Iterator[Block]:
    if ratios := [result.log10_lr for result in results if result.log10_lr is not None]:
        withheld = len(results) - len(ratios)
        caption = "Right of the grey band, the style points to one author; left of it, to two."
        caption += f" No ratio is given for {counted(withheld, 'text')}." * bool(withheld)
        yield Figure("The ratios of all texts", partial(_spread, ratios), caption, 2.4)
    # A reason's first sentence gives the cause, and the rest the remedy.
    causes = [r.reason and re.split(r"(?<=\.) (?=[A-Z])", r.reason)[0] for r in results]
    table: dict[str, Sequence[object]] = {
        "Text": [part_link(name, position) for position, name in enumerate(names)],
        "Words": [result.questioned_words for result in results],
        "Score": [None if result.verdict or result.reason else result.score for result in results],
        "log10 ratio": [result.log10_lr for result in results],
        "The style points to": [
            "no answer" if result.reason else _VERDICTS.get(result.verdict or "")
            for result in results
        ],
        "Why there is no answer": causes * (len(set(causes) - {None}) > 1),
    }
    table = {key: cells for key, cells in table.items() if any(c is not None for c in cells)}
    rows = list(zip(*table.values(), strict=True))
    yield Table("All texts", list(table), rows, "A text's name leads to its evidence.")


def _scores(opinion: Opinion | Verification, axes: "Axes") -> None:
    assert opinion.calibration
    same, different = opinion.calibration.trials.same, opinion.calibration.trials.different
    edges = np.histogram_bin_edges(np.concatenate([same, different]), _BINS)
    entries = []
    for scores, name, colour, dashes in zip(
        (same, different), _SIDES, (FOR, AGAINST), ("-", "--"), strict=True
    ):
        if len(scores):
            shares = np.histogram(scores, edges)[0] / len(scores)
            heap = axes.stairs(shares, edges, fill=True, linewidth=1.2, linestyle=dashes)
            heap.set(facecolor=f"{colour}40", edgecolor=colour)
            entries.append((heap, name))
    charts.mark_case(axes, opinion.score)
    axes.use_sticky_edges = False
    axes.set(xlabel="Score (higher is more alike)", ylabel="Share of the trials", ylim=(0, None))
    axes.locator_params(axis="y", steps=[1, 2, 5, 10], nbins=5)
    charts.as_percent(axes, "y")
    charts.legend(axes, entries)


def _ratios(calibration: Calibration, log10_lr: float, axes: "Axes") -> None:
    trials, curve = calibration.trials, calibration.curve
    charts.tippett(axes, curve.log10_lr(trials.same), curve.log10_lr(trials.different))
    charts.mark_case(axes, log10_lr)
    low, high = axes.get_xlim()
    axes.set_xlim(min(low, log10_lr - 0.3), max(high, log10_lr + 0.3))


def _spread(ratios: Sequence[float], axes: "Axes") -> None:
    reach, step = np.ceil(max(np.abs(ratios).max(), DECISIVE) + 0.01), DECISIVE / 5
    edges = np.arange(-reach, reach + step / 2, step).round(6)
    # A ratio on the edge of the band has a verdict, so it is counted outside it.
    counts, middles = np.histogram(np.multiply(ratios, 1 + 1e-9), edges)[0], edges[1:] - step / 2
    colours = [charts.GREY if abs(x) < DECISIVE else FOR if x > 0 else AGAINST for x in middles]
    axes.axvspan(-DECISIVE, DECISIVE, color=charts.PALE, zorder=0)
    axes.bar(middles, counts, 0.9 * step, color=colours)
    axes.set(xlabel="Likelihood ratio (log10)", ylabel="Texts")
    axes.locator_params(integer=True)
