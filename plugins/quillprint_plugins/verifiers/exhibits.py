"""What the bundled verifiers show on a report."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

import attrs
import numpy as np

from quillprint.arrays import Floats, Ints
from quillprint.components import NOT_IN_JSON
from quillprint.features.extractor import FeatureExtractor, NgramExtractor
from quillprint.reports.exhibits import Exhibit, Figure, Mark, MarkedText, Subject, Table
from quillprint.text.tokens import Tokens
from quillprint_plugins.features.mask_key import key_to_masks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TOKENS_LISTED = 10
# Nearly every token has some value; shading the weaker half would only hide the stronger.
_SHARE_SHADED = 0.5


@attrs.frozen
class Reason:
    feature: str
    # Its part of the covariance: positive where both sides depart from the reference one way.
    weight: float
    # Uses in 1,000 words; for a feature that is no count, its mean.
    questioned: float
    known: float
    reference: float
    # A report finds the feature in the text with it.
    extractor: FeatureExtractor | None = attrs.field(
        default=None, eq=False, repr=False, kw_only=True, metadata=NOT_IN_JSON
    )
    # False where the evidence is that the questioned text has it rarely, or not at all.
    is_frequent: bool = attrs.field(default=True, repr=False, kw_only=True, metadata=NOT_IN_JSON)

    @property
    def summary(self) -> str:
        return f"‹{self.feature}›" if self.questioned or self.known else f"no ‹{self.feature}›"


def curve_exhibits(curve: Sequence[float], removed: Sequence[Sequence[str]]) -> Iterator[Exhibit]:
    """Unmasking's accuracy in each round, and the features that the rounds took away."""

    def draw(axes: "Axes") -> None:
        axes.plot(range(1, len(curve) + 1), curve, marker="o", markersize=4)
        axes.axhline(0.5, color="grey", linestyle=":")
        axes.annotate("guessing", (1, 0.5), (0, 3), textcoords="offset points", color="dimgrey")
        axes.set(xlabel="Round", ylabel="Accuracy", ylim=(min(0.4, min(curve) - 0.05), 1.03))
        axes.locator_params(axis="x", integer=True)

    yield Figure(
        "The unmasking curve",
        draw,
        "A classifier learns to tell the questioned text from the known texts, and loses its best "
        "features after each round. With one author the differences are few, so the curve falls "
        "fast. With two it stays high.",
    )
    rounds = enumerate(zip_longest(curve, map(" · ".join, removed)), 1)
    rows = [(number, *row) for number, row in rounds]
    yield Table("Round by round", ("Round", "Accuracy", "Features removed"), rows, folded=True)


def reason_exhibits(
    subject: Subject, features_for: Sequence[Reason], against: Sequence[Reason]
) -> Iterator[Exhibit]:
    """The features that weigh most each way, in tables and where they stand in the text."""
    reasons = (*features_for, *against)
    if not reasons:
        return
    heaviest = max(abs(reason.weight) for reason in reasons)
    columns = ("Feature", "Questioned", "Known", "Others", "Weight")
    for side, own in zip(subject.sides, (features_for, against), strict=True):
        rows = [
            (r.feature, r.questioned, r.known, r.reference, round(100 * r.weight / heaviest))
            for r in own
        ]
        caption = "Uses in 1,000 words. The heaviest feature of all counts as 100."
        yield Table(f"What speaks most for {side}", columns, rows, caption, "Weight", full_bar=100)
    yield from key_to_masks(reason.feature for reason in reasons)
    yield MarkedText(
        "These features in the questioned text",
        list(_occurrences(subject.tokens, [r for r in reasons if r.is_frequent])),
        "A feature that weighs because the text has it rarely is not shaded. The score rests on "
        "many more features than these.",
    )


def token_exhibits(
    subject: Subject, starts: Ints, ends: Ints, masked: Sequence[str], values: Floats
) -> Iterator[Exhibit]:
    """LambdaG's value for each token: summed by token, and in the text."""
    names, owners = np.unique(masked, return_inverse=True)
    sums, uses = np.bincount(owners, values), np.bincount(owners)
    full = float(np.abs(sums).max())
    for side, sign in zip(subject.sides, (1, -1), strict=True):
        top = np.argsort(-sign * sums, kind="stable")[:_TOKENS_LISTED]
        rows = [(str(names[i]), int(uses[i]), float(sums[i])) for i in top if sign * sums[i] > 0]
        caption = "Each token's part of the score. <w> stands for any content word."
        columns = ("Token", "Uses", "Weight")
        yield Table(f"What speaks most for {side}", columns, rows, caption, "Weight", full_bar=full)
    shaded = np.abs(values) >= np.quantile(np.abs(values), 1 - _SHARE_SHADED)
    yield MarkedText(
        "The questioned text, token by token",
        list(map(Mark, *(column[shaded].tolist() for column in (starts, ends, values)))),
        "A token speaks for one author where the grammar of the known texts predicts it better "
        "than other authors' grammar does. The more telling half of the tokens is shaded.",
    )


def _occurrences(text: Tokens, reasons: Sequence[Reason]) -> Iterator[Mark]:
    wanted: dict[FeatureExtractor | None, dict[str, Reason]] = {}
    for reason in reasons:
        wanted.setdefault(reason.extractor, {})[reason.feature] = reason
    for extractor, named in wanted.items():
        if not isinstance(extractor, NgramExtractor):
            continue
        symbols = extractor.symbols(text)
        # Only symbols that stand one for each token, or for each word, have a place in the text.
        placed = text if len(symbols) == len(text) else text[text.is_word]
        if len(symbols) != len(placed):
            continue
        numbers = {label: number for number, label in enumerate(symbols.labels)}
        for name, reason in named.items():
            gram = [numbers.get(label, -1) for label in name.split(" ")]
            at = np.arange(len(symbols) - len(gram) + 1)
            for step, number in enumerate(gram):
                at = at[symbols.ids[at + step] == number]
            spans = placed.starts[at].tolist(), placed.ends[at + len(gram) - 1].tolist()
            for start, end in zip(*spans, strict=True):
                yield Mark(start, end, reason.weight, name)
