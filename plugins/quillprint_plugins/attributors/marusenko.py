"""Attribution by pattern recognition (Marusenko 1990).

A text is a sample of sentences, each measured by a few parameters, and so is a class: all the
sentences of one candidate. One of four rules assigns the text to a class, or declines.
"""

from collections.abc import Sequence
from typing import Literal

import attrs
import numpy as np

from quillprint import InputError, RecipeError, option
from quillprint.arrays import Floats
from quillprint.attribution.attributor import Attributor, Candidates, Decision
from quillprint.features.extractor import FeatureExtractor, Vectorizer
from quillprint.features.matrix import Features
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint_plugins.attributors import decision_rules as rules
from quillprint_plugins.attributors.marusenko_details import MarusenkoDetails, Rows
from quillprint_plugins.features.sentence_parameters import SentenceParameters

# Every result holds five tables with a column for each parameter, and Fisher's rule inverts a
# square matrix of this size.
MOST_PARAMETERS = 2000
# A sample variance needs two units.
_FEWEST_UNITS = 2
# With fewer units hardly any difference is significant, and any mean is mostly chance.
_FEW_UNITS = 30


@attrs.frozen
class Marusenko(Attributor):
    """Marusenko's method: the t-criterion, two rules by distance, or Fisher's discriminant."""

    rule: Literal["t-test", "euclidean", "probabilistic", "fisher"] = option(
        "t-test", "The decision rule."
    )
    features: FeatureExtractor = option(
        SentenceParameters(), "The parameters that are measured on each unit."
    )
    unit: Literal["sentence", "paragraph"] | int = option(
        "sentence", "The sampling unit. A number means chunks of that many words.", at_least=1
    )
    significance: float = option(0.05, "The two-sided level of the t-test.", above=0, below=1)
    critical: float | None = option(
        None, "A fixed critical t, such as 1.96, in its place.", above=0
    )

    def fit(self, candidates: Candidates) -> "MarusenkoRanker":
        cut = [[unit for work in own for unit in self.units(work)] for own in candidates.values()]
        for name, units in zip(candidates, cut, strict=True):
            if len(units) < _FEWEST_UNITS:
                raise InputError(f"candidates: {name}: {self.too_few(len(units))}")
        vectorizer, features = self.features.fit([unit for units in cut for unit in units])
        if len(features.names) > MOST_PARAMETERS:
            raise RecipeError(
                f"attributor.features: {len(features.names):,} parameters are too many for these "
                f"rules, which take {MOST_PARAMETERS:,}. Keep fewer with the option `top`."
            )
        if not len(features.names):
            raise InputError("candidates: their texts do not differ in any of these features.")
        classes = _objects(features, cut)
        fisher = rules.discriminants(classes) if self.rule == "fisher" else None
        names, parameters = tuple(candidates), tuple(features.names)
        return MarusenkoRanker(
            self, vectorizer, names, parameters, rules.Samples.of(classes), fisher
        )

    def units(self, text: Tokens) -> list[Tokens]:
        """Cut a text into its sentences, paragraphs or chunks, leaving out those without words."""
        if isinstance(self.unit, int):
            return text.chunks(self.unit)
        bounds = text.sentences if self.unit == "sentence" else text.paragraphs
        has_words = np.add.reduceat(text.is_word, bounds[:-1]) > 0
        return [unit for unit, kept in zip(text.split(bounds), has_words, strict=True) if kept]

    @property
    def unit_name(self) -> str:
        return f"units of {self.unit} words" if isinstance(self.unit, int) else f"{self.unit}s"

    def too_few(self, count: int) -> str:
        return f"these rules need at least {_FEWEST_UNITS} {self.unit_name}, not {count}."


@stored("marusenko ranker")
@attrs.frozen(eq=False)
class MarusenkoRanker:
    options: Marusenko
    vectorizer: Vectorizer
    names: tuple[str, ...]
    parameters: tuple[str, ...]
    classes: rules.Samples
    fisher: tuple[Floats, Floats] | None

    def rank(self, texts: Sequence[Tokens]) -> list[Decision | InputError]:
        cut = [self.options.units(text) for text in texts]
        every = [unit for units in cut for unit in units]
        objects = _objects(self.vectorizer.transform(every), cut) if every else []
        return [
            self._decide(objects[place]) if units else InputError(self.options.too_few(len(units)))
            for place, units in enumerate(cut)
        ]

    def _decide(self, units: Floats) -> Decision:
        options, text = self.options, rules.Samples.of([units])
        raw = np.vstack([self.classes.means, text.means])
        centred, normalised = rules.normalise(raw)
        distances = np.linalg.norm(normalised[:-1] - normalised[-1], axis=1)
        probabilities = rules.probabilities(distances)
        t, freedom = rules.t_values(text, self.classes)
        if options.critical is None:
            critical = rules.critical_values(freedom, options.significance)
        else:
            critical = np.full(t.shape, options.critical)

        declined = None
        if self.fisher is not None:
            scores = text.means[0] @ self.fisher[0] + self.fisher[1]
        elif options.rule == "t-test":
            # Above zero exactly where t is under the critical value in every parameter.
            scores = 1 - (t / critical).max(axis=1)
            declined = self._undecided(np.flatnonzero(scores > 0).tolist())
        else:
            scores = -distances if options.rule == "euclidean" else probabilities
        if len(units) < _FEWEST_UNITS:
            declined = options.too_few(len(units)).capitalize()

        details = MarusenkoDetails(
            options.rule,
            self.parameters,
            self.names,
            (*self.classes.sizes.tolist(), len(units)),
            _rows(raw),
            _rows(centred),
            _rows(normalised),
            _rows(t),
            _rows(critical),
            tuple(distances.tolist()),
            tuple(probabilities.tolist()),
        )
        few = f"A text has fewer than {_FEW_UNITS} {options.unit_name}, so its means are uncertain."
        return Decision(scores, declined, details, (few,) * (len(units) < _FEW_UNITS))

    def _undecided(self, passed: list[int]) -> str | None:
        """Return why no candidate is named, or None if exactly one passed the t-test."""
        if len(passed) == 1:
            return None
        if not passed:
            return "It differs significantly from every candidate in at least one parameter."
        return f"The t-criterion cannot tell it from any of {len(passed)} candidates."


def _objects(features: Features, cut: Sequence[Sequence[Tokens]]) -> list[Floats]:
    """Split the units' rows into one matrix (units, parameters) for each text or candidate."""
    return np.split(features.relative().dense(), np.cumsum([len(units) for units in cut])[:-1])


def _rows(table: Floats) -> Rows:
    return tuple(map(tuple, table.tolist()))
