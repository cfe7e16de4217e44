"""A kernel ridge regression for each view of the text: the default attributor."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar

import attrs
import numpy as np

from quillprint import InputError, RecipeError, option
from quillprint.arrays import Floats, Ints
from quillprint.attribution.attributor import Attributor, Candidates, Decision, best_first
from quillprint.components import suggest
from quillprint.features.similarity import Similarity
from quillprint.storage import stored
from quillprint.text.tokens import Tokens
from quillprint.workers import batched
from quillprint_plugins.attributors import slicing
from quillprint_plugins.attributors.findings import Contrast
from quillprint_plugins.attributors.reasons import reasons
from quillprint_plugins.attributors.ridge_details import RidgeDetails
from quillprint_plugins.attributors.ridge_model import RidgeModel
from quillprint_plugins.attributors.view_ridge import ViewRidge
from quillprint_plugins.features.clause_shapes import ClauseShapes
from quillprint_plugins.features.frames import Frames
from quillprint_plugins.features.nameless_characters import NamelessCharacters
from quillprint_plugins.features.typed_marks import TypedMarks
from quillprint_plugins.features.words import Words
from quillprint_plugins.kernel.fusion import Kernel
from quillprint_plugins.kernel.views import View
from quillprint_plugins.sampling import equal_parts, evenly

# The first four all read the wording and err together, so the other three weigh nearly as much.
VIEWS = (
    View(NamelessCharacters(n=4), weight=2),
    View(Words(lowercase=False, punctuation=True), explain=True),
    View(Words(n=2, lowercase=False, punctuation=True)),
    View(Frames(n=2, keep=200), explain=True),
    View(ClauseShapes()),
    View(TypedMarks(), weight=2),
    View(TypedMarks(n=(4, 5))),
)
# Another measure than the cosine compares each pair of slices feature by feature.
_MOST_SLICES_TO_MEASURE = 1500
# The mean score of a longer text's slices no longer moves.
_MOST_SLICES_OF_A_TEXT = 500
_SLICES_AT_A_TIME = 1500
# So many characters, spread over a text, show whether it is written in capitals.
_CHARACTERS_FOR_CASE = 200
_IN_CAPITALS = (
    "It is written in capitals and the candidates' texts are not, which misleads this method. "
    "The recipe cosine-delta ignores case."
)
_ATYPICAL = "{} is unlike the candidates' texts as a whole; it may be of another genre or period."
_SHORT = (
    "A text is far shorter than the {:,} words that the accuracy was tested on, so expect less."
)
# The features are held in single precision.
_DECIMALS = 5


@attrs.frozen
class KernelRidge(Attributor):
    """A ridge regression for each view of the text, weighed on the candidates' own works.

    It gives the probability of each candidate and of none, the features behind its choice, and
    its accuracy on the candidates' own works.
    """

    revision: ClassVar[int] = 2

    kernel: Kernel = option(Kernel(views=VIEWS), "The views of a slice, and their scaling.")
    similarity: Similarity | None = option(None, "If given, it replaces `kernel.similarity`.")
    penalty: float = option(0.03, "Added to the kernel's diagonal, which is 1.", at_least=1e-3)
    slice_words: int = option(1000, "The longest slice.", at_least=slicing.SHORTEST)
    max_slices: int = option(
        12_000,
        "With more, the candidates with the most text are sampled.",
        at_least=2,
        at_most=40_000,
    )
    evidence: int = option(10, "The features listed for the choice.", at_least=0, at_most=1000)
    compare: tuple[str, ...] = option((), "Two candidates whose features are listed as well.")

    def __attrs_post_init__(self) -> None:
        if self.compare and not len(self.compare) == len(set(self.compare)) == 2:
            raise RecipeError("compare: name two candidates.")

    def without_details(self) -> "KernelRidge":
        return attrs.evolve(self, evidence=0)

    def fit(self, candidates: Candidates) -> "RidgeRanker":
        if len(candidates) > self.max_slices:
            raise InputError(
                f"candidates: {len(candidates):,} are more than attributor.max_slices allows."
            )
        for name in self.compare:
            if name not in candidates:
                raise InputError(
                    f'attributor.compare: "{name}" is no candidate.{suggest(name, candidates)}'
                )
        lengths = slicing.lengths_for(candidates, self.slice_words)
        models = slicing.OnDemand(lengths, partial(self._model, candidates))
        capitals = all(_is_in_capitals(own[0]) for own in candidates.values())
        return RidgeRanker(self, tuple(candidates), models, capitals)

    def _model(self, candidates: Candidates, words: int) -> RidgeModel:
        kernel = attrs.evolve(self.kernel, similarity=self.similarity or self.kernel.similarity)
        most = self.max_slices if kernel.is_linear else _MOST_SLICES_TO_MEASURE
        slices = slicing.Slices.of(candidates, words, min(most, self.max_slices))
        texts, layout = slices.texts, slices.layout
        alone = (attrs.evolve(kernel, views=(view,)) for view in kernel.views)
        fits = [ViewRidge.fit(view, texts, layout, self.penalty) for view in alone]
        sampled = (
            f"The candidates' texts give {slices.available:,} slices, so those with the most were "
            f"sampled, down to {len(texts):,} in all.",
        )
        return RidgeModel.of(fits, texts, words, sampled * (slices.available > len(texts)))


@stored("ridge ranker", revision=2)
@attrs.frozen(eq=False)
class RidgeRanker:
    options: KernelRidge
    authors: tuple[str, ...]
    models: Mapping[int, RidgeModel]  # by the words in a slice
    # Whether the candidates' texts are written in capitals.
    capitals: bool

    def rank(self, texts: Sequence[Tokens]) -> list[Decision]:
        decisions = self._decisions(texts, ())
        return [decisions[place] for place in range(len(texts))]

    def rank_without(
        self, texts: Sequence[Tokens], works: Sequence[Sequence[int]]
    ) -> list[Decision | None]:
        """The regressions are updated exactly; the scaling and the views' weights stay."""
        return list(map(self._decisions(texts, works).get, range(len(texts))))

    def _decisions(
        self, texts: Sequence[Tokens], works: Sequence[Sequence[int]]
    ) -> dict[int, Decision]:
        """Decide on each text by the model of its length, unless a candidate would have nothing."""
        lengths = [slicing.length_for(text.word_count, list(self.models)) for text in texts]
        decisions: dict[int, Decision] = {}
        for words in sorted(set(lengths)):
            model, places = self.models[words], [n for n, own in enumerate(lengths) if own == words]
            without = {n: model.layout.slices_in(works[n]) for n in places if works}
            sliced = {
                n: evenly(equal_parts(texts[n], words), _MOST_SLICES_OF_A_TEXT)
                for n in places
                if not works or without[n] is not None
            }
            sizes = {n: len(own) for n, own in sliced.items()}
            for batch in batched(list(sliced), sizes.__getitem__, _SLICES_AT_A_TIME):
                left_out = [rows for n in batch if (rows := without.get(n)) is not None]
                found = self._decide(model, [sliced[n] for n in batch], left_out)
                decisions.update(zip(batch, found, strict=True))
        for n, decision in decisions.items():
            if not self.capitals and _is_in_capitals(texts[n]):
                decisions[n] = attrs.evolve(decision, declined=_IN_CAPITALS)
        return decisions

    def _decide(
        self, model: RidgeModel, texts: Sequence[Sequence[Tokens]], without: Sequence[Ints]
    ) -> Iterator[Decision]:
        scored = model.score(texts, without)
        scores = scored.values.round(_DECIMALS)
        words = np.array([sum(piece.word_count for piece in own) for own in texts])
        typicality = model.background.standardized(scored.typicality).round(2)
        ratios = model.background.log_ratios(scores, typicality, words, model.words)
        pairs, shares = self._pairs(scores), tuple(model.shares.round(3).tolist())
        found = reasons(model, scored, words, pairs, self.options.evidence)
        for n, (evidence, *others) in enumerate(found):
            margin = float(np.subtract(*scores[n, pairs[n, 0]]))
            tested, warnings = model.trials.at(margin) if model.trials else None, model.warnings
            if tested and words[n] < model.words / 2:
                tested = attrs.evolve(tested, accuracy_at_margin=None)
                warnings += (_SHORT.format(model.words),)
            comparisons = tuple(
                Contrast(self.authors[first], self.authors[other], own)
                for (first, other), own in zip(pairs[n, 1:].tolist(), others, strict=True)
                if own
            )
            figures = float(typicality[n]), shares, tested
            details = RidgeDetails(len(texts[n]), model.words, evidence, comparisons, *figures)
            if details.is_atypical:
                warnings += (_ATYPICAL.format(texts[n][0].document.id),)
            yield Decision(scores[n], details=details, warnings=warnings, log_ratios=ratios[n])

    def _pairs(self, scores: Floats) -> Ints:
        """Return the (texts, pairs, 2) candidates whose features are listed, the best two first."""
        order = best_first(scores)
        pairs = [order[:, :2]]
        if compared := [self.authors.index(name) for name in self.options.compare]:
            pairs.append(np.tile(compared, (len(order), 1)))
        elif len(self.authors) > 2:
            pairs.append(order[:, [0, 2]])
        return np.stack(pairs, axis=1)


def _is_in_capitals(text: Tokens) -> bool:
    string = text.text
    sample = string[:: len(string) // _CHARACTERS_FOR_CASE + 1]
    return 2 * sum(map(str.isupper, sample)) > sum(map(str.isalpha, sample))
