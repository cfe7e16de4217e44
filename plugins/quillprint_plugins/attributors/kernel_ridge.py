"""Kernel ridge regression over fused views of the text: the default attributor."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import attrs
import numpy as np
from scipy import sparse

from quillprint import InputError, option
from quillprint.arrays import Floats
from quillprint.attribution.attributor import Attributor, Candidates, Decision, best_first
from quillprint.reports.exhibits import Exhibit, Subject
from quillprint.storage import stored
from quillprint.text.slicing import windows
from quillprint.text.tokens import Tokens
from quillprint.workers import batched
from quillprint_plugins.attributors import ladder
from quillprint_plugins.attributors.exhibits import evidence_exhibits
from quillprint_plugins.attributors.findings import (
    CrossValidation,
    Evidence,
    Table,
    Trials,
    evidence_table,
)
from quillprint_plugins.attributors.least_squares import Omission, solve
from quillprint_plugins.attributors.ridge_model import RidgeModel
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.frames import Frames
from quillprint_plugins.features.words import Words
from quillprint_plugins.kernel.fusion import Kernel
from quillprint_plugins.kernel.views import View

# Ridge learns from few slices, and views with few features add more noise to it than they tell.
VIEWS = (
    View(Characters(n=3)),
    View(Characters(n=4)),
    View(Words(lowercase=False, punctuation=True), weight=1.5, explain=True),
    View(Frames(n=2, keep=200), weight=0.5, explain=True),
    View(Frames(n=3, keep=50), explain=True),
)
# The mean score of a longer text's slices no longer moves.
_MOST_SLICES_OF_A_TEXT = 500
_SLICES_AT_A_TIME = 1500
# The pieces that show how a text shorter than a slice scores, for each length.
_PIECES = 200
# A margin is unusually narrow where less than this share of the tests had a narrower one.
_NARROW = 0.15
# So many characters, spread over a text, show whether it is written in capitals.
_CHARACTERS_FOR_CASE = 200
_IN_CAPITALS = (
    "It is written in capitals and the candidates' texts are not, which misleads this method. "
    "The recipe cosine-delta ignores case."
)
# The kernel is held in single precision.
_DECIMALS = 6
# The square matrix that leaves works out is kept up to this many slices, which is 64 MB.
_MOST_SLICES_TO_OMIT_FROM = 4000


@attrs.frozen
class RidgeDetails:
    # The text was scored in this many slices, against the candidates' slices of that length.
    slices: int
    slice_words: int
    evidence: tuple[Evidence, ...]
    # None where no candidate has a second work to be tested on.
    cross_validation: CrossValidation | None

    def exhibits(self, subject: Subject) -> Iterator[Exhibit]:
        return evidence_exhibits(subject, self.evidence)

    def tables(self) -> list[Table]:
        return evidence_table(self.evidence)

    @property
    def trust(self) -> str:
        """How far to trust this answer."""
        tested = self.cross_validation
        if tested and tested.accuracy_at_margin is None and tested.narrower < _NARROW:
            return (
                f"{self.overall_trust} Few had a margin as narrow as this one, so that figure "
                "does not hold here: the choice is weak, or the author is no candidate."
            )
        if tested is None or tested.accuracy_at_margin is None:
            return self.overall_trust
        share = tested.accuracy_at_margin
        return f"{self.overall_trust} Of those with a margin like this one, {share:.0%} did."

    @property
    def overall_trust(self) -> str:
        if (tested := self.cross_validation) is None:
            return "How often this is right cannot be tested: no candidate has two works to spare."
        some = f" ({tested.candidates_tested} of {tested.candidates} have a work to spare)"
        return (
            f"Tested on the candidates' own works, one left out at a time, {tested.accuracy:.0%} "
            f"of {tested.slices:,} slices of {tested.words:,} words went to their author"
            f"{some * (tested.candidates_tested < tested.candidates)}."
        )


@attrs.frozen
class KernelRidge(Attributor):
    """Ridge regression on the kernel that verification uses, over slices of the text's length.

    It gives the features behind its choice, and its accuracy on the candidates' own works.
    """

    kernel: Kernel = option(Kernel(views=VIEWS), "The views of a slice, and their scaling.")
    penalty: float = option(0.1, "Added to the kernel's diagonal, which is 1.", at_least=1e-3)
    slice_words: int = option(1000, "The longest slice.", at_least=ladder.SHORTEST)
    max_slices: int = option(
        12_000,
        "With more, the candidates with the most text are sampled. Memory grows with its square.",
        at_least=2,
        at_most=40_000,
    )
    evidence: int = option(10, "The features listed for the choice.", at_least=0, at_most=1000)

    def fit(self, candidates: Candidates) -> "RidgeRanker":
        if len(candidates) > self.max_slices:
            raise InputError(
                f"candidates: {len(candidates):,} are more than attributor.max_slices allows."
            )
        lengths = ladder.lengths_for(candidates, self.slice_words)
        models = ladder.OnDemand(lengths, partial(self._model, candidates, lengths[-1]))
        capitals = all(_is_in_capitals(own[0]) for own in candidates.values())
        return RidgeRanker(models, self.evidence, capitals)

    def _model(self, candidates: Candidates, shortest: int, words: int) -> RidgeModel:
        slices = ladder.Slices.of(candidates, words, self.max_slices)
        kernel, gram = self.kernel.fit(slices.texts)
        solution = solve(gram, slices.authors, slices.groups, self.penalty)
        trials = Trials.of(solution.held_out, slices.authors[solution.tested], words)
        sampled = (
            f"The candidates' texts give {slices.available:,} slices, so those with the most were "
            f"sampled, down to {len(slices.texts):,} in all (attributor.max_slices).",
        )
        warnings = sampled if slices.available > len(slices.texts) else ()
        omission = None
        if len(gram) <= _MOST_SLICES_TO_OMIT_FROM:
            omission = Omission(solution.inverse.astype(np.float32), slices.works, slices.authors)
        model = RidgeModel(
            words, kernel, solution.weights, solution.offsets, trials, omission, warnings
        )
        if words > shortest:
            return model
        short = ladder.OnDemand(ladder.halves(words), partial(_short_scores, model, slices.texts))
        return attrs.evolve(model, short_scores=short)


def _short_scores(model: RidgeModel, slices: Sequence[Tokens], words: int) -> Floats:
    sample = [slices[i] for i in np.linspace(0, len(slices) - 1, _PIECES).astype(int).tolist()]
    pieces = [windows(text, words, most=1)[0] for text in sample]
    return np.asarray(model.score(pieces).scores.mean(axis=0))


@stored("ridge ranker")
@attrs.frozen(eq=False)
class RidgeRanker:
    models: Mapping[int, RidgeModel]  # by the words in a slice
    evidence: int
    # Whether the candidates' texts are written in capitals.
    capitals: bool = False

    def rank(self, texts: Sequence[Tokens]) -> list[Decision]:
        decisions: dict[int, Decision] = {}
        for model, places, sliced in self._batches(texts):
            pooling = _pooling(sliced)
            scored = model.score([piece for own in sliced for piece in own])
            scores = _finished(model, sliced, pooling @ scored.scores)
            reasons = model.explain(scored, pooling, best_first(scores)[:, :2], self.evidence)
            for place, own, row, evidence in zip(places, sliced, scores, reasons, strict=True):
                decisions[place] = _decision(model, own, row, evidence)
                if not self.capitals and _is_in_capitals(texts[place]):
                    decisions[place] = attrs.evolve(decisions[place], declined=_IN_CAPITALS)
        return [decisions[place] for place in range(len(texts))]

    def rank_without(
        self, texts: Sequence[Tokens], works: Sequence[Sequence[int]]
    ) -> list[Decision | None]:
        decisions: list[Decision | None] = [None] * len(texts)
        for model, places, sliced in self._batches(texts):
            if model.omission is None:
                continue
            seen = model.kernel.see([piece for own in sliced for piece in own])
            rows = _pooling(sliced) @ seen.to_reference
            for place, own, row in zip(places, sliced, rows, strict=True):
                if (scores := model.omission.scores(row, model.weights, works[place])) is not None:
                    decisions[place] = _decision(model, own, _finished(model, [own], scores)[0], ())
        return decisions

    def _batches(
        self, texts: Sequence[Tokens]
    ) -> Iterator[tuple[RidgeModel, Sequence[int], Sequence[Sequence[Tokens]]]]:
        """Yield a model, the places of some texts of its length, and each one's slices."""
        lengths = [ladder.length_for(text.word_count, list(self.models)) for text in texts]
        for words in sorted(set(lengths)):
            sliced = [
                (place, ladder.slices_of(text, words, _MOST_SLICES_OF_A_TEXT))
                for place, text in enumerate(texts)
                if lengths[place] == words
            ]
            for batch in batched(sliced, lambda entry: len(entry[1]), _SLICES_AT_A_TIME):
                places, parts = zip(*batch, strict=True)
                yield self.models[words], places, parts


def _is_in_capitals(text: Tokens) -> bool:
    string = text.text
    sample = string[:: len(string) // _CHARACTERS_FOR_CASE + 1]
    return 2 * sum(map(str.isupper, sample)) > sum(map(str.isalpha, sample))


def _pooling(sliced: Sequence[Sequence[Tokens]]) -> sparse.csr_array:
    """(texts, slices): takes the mean of each text's slices."""
    counts = np.array([len(own) for own in sliced])
    pointers = np.append(0, np.cumsum(counts))
    return sparse.csr_array((np.repeat(1 / counts, counts), np.arange(counts.sum()), pointers))


def _finished(model: RidgeModel, sliced: Sequence[Sequence[Tokens]], scores: Floats) -> Floats:
    lengths, places = np.unique([own[0].word_count for own in sliced], return_inverse=True)
    offsets = np.array(list(map(model.offsets_for, lengths.tolist())))
    return np.asarray(scores + offsets[places]).round(_DECIMALS)


def _decision(
    model: RidgeModel, slices: Sequence[Tokens], scores: Floats, evidence: tuple[Evidence, ...]
) -> Decision:
    second, best = np.partition(scores, -2)[-2:]
    tested, warnings = model.trials.at(best - second) if model.trials else None, model.warnings
    if tested and slices[0].word_count < model.words / 2:
        tested = attrs.evolve(tested, accuracy_at_margin=None)
        warnings += (
            f"A text is far shorter than the {model.words:,} words that the accuracy was tested "
            "on, so expect less.",
        )
    details = RidgeDetails(len(slices), model.words, evidence, tested)
    return Decision(scores, details=details, warnings=warnings)
