"""Measuring and fitting a segmenter, on labelled documents or on ones spliced from authors."""

import math
from collections.abc import Sequence
from itertools import compress

import attrs
import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.errors import InputError, counted
from quillprint.evaluation.datasets import Dataset, Shape
from quillprint.evaluation.measures import retrieval
from quillprint.evaluation.study import Outcome, Study
from quillprint.reading.files import report
from quillprint.results import Provenance
from quillprint.segmentation.examples import Examples, labels_hash, order_of, tokenized_works
from quillprint.segmentation.measures import macro_f1, match_changes
from quillprint.segmentation.recipe import BATCH, FittedSegmenter, SegmentRecipe, by_language
from quillprint.segmentation.truth import Truth
from quillprint.segmentation.units import UnitLayout
from quillprint.verification.folds import whole_folds
from quillprint.workers import batched

_FOLDS = 5
# In units: a cut that is one paragraph off still leads the reader to the place.
_TOLERANCE = 1


@attrs.frozen
class KindResult:
    """The documents that have one value of `kind`."""

    kind: str
    documents: int
    share_cut: float
    f1: float | None


@attrs.frozen
class Breakdown:
    tolerance: int
    kinds: tuple[KindResult, ...]

    def table(self) -> tuple[Sequence[str], list[tuple[object, ...]]]:
        return ("kind", "documents", "share cut", "F1"), list(map(attrs.astuple, self.kinds))


def fit(recipe: SegmentRecipe, study: Study) -> FittedSegmenter:
    recipe.check_learns()
    return _fit(recipe, _sample(recipe, study.data, study), study.data)


def evaluate(recipe: SegmentRecipe | FittedSegmenter, study: Study) -> Outcome:
    dataset = study.test or study.data
    sample = _sample(recipe, dataset, study)
    warnings = sample.warnings
    if isinstance(recipe, FittedSegmenter) or not recipe.segmenter.learns:
        # Spliced documents are those of the folds, so that every recipe is tested on the same.
        by_fold = not study.test and len({work.document.author for work in sample.works}) >= 4
        parts = (
            [_part(sample, held, study) for held in _folds(sample, study)] if by_fold else [sample]
        )
        rounds = [(recipe, part) for part in parts]
        how = "as fitted before" if isinstance(recipe, FittedSegmenter) else "with no fitting"
    elif study.test:
        training = _sample(recipe, study.data, study)
        rounds = [(_fit(recipe, training, study.data), sample)]
        warnings += training.warnings
        how = f"after fitting on {study.data}"
    else:
        rounds = [
            (_fit(recipe, _part(sample, ~held, study), dataset), _part(sample, held, study))
            for held in _folds(sample, study)
        ]
        how = f"by {len(rounds)}-fold cross-validation"
    tested: list[tuple[Truth, Bools]] = []
    for model, sample in rounds:
        batches = batched(sample.truths, lambda truth: len(truth.document.text), BATCH)
        answers = study.workers.each(_predict, model, batches)
        for truth, answer in zip(sample.truths, answers, strict=True):
            if isinstance(answer, InputError):
                report(answer, dataset.on_error)
            else:
                tested.append((truth, answer))
    if not tested:
        raise InputError(f"{dataset}: none of its documents could be segmented.", file=str(dataset))
    tested.sort(key=lambda pair: order_of(pair[0]))
    documents = [truth.document for truth, _ in tested]
    provenance = recipe.provenance(recipe.language_of(documents))
    inputs = {**provenance.inputs, "data": labels_hash([truth for truth, _ in tested])}
    made = "spliced from the authors' texts" if dataset.shape is Shape.AUTHORS else "labelled"
    noun, verb = ("document", "was") if len(tested) == 1 else ("documents", "were")
    outcome = _outcome(
        tested,
        _TOLERANCE if study.tolerance is None else study.tolerance,
        f"{len(tested):,} {noun}, {made}, {verb} segmented {how}.",
        attrs.evolve(provenance, inputs=inputs),
    )
    return attrs.evolve(outcome, warnings=warnings + _leaks(rounds))


def _leaks(rounds: Sequence[tuple[SegmentRecipe | FittedSegmenter, Examples]]) -> tuple[str, ...]:
    seen = []
    for model, sample in rounds:
        learnt = set(model.learnt_from if isinstance(model, FittedSegmenter) else ())
        seen += [document.id for document in sample.sources if document.sha256 in learnt]
    warning = (
        f"The recipe was fitted on {len(seen):,} of the texts that it was tested on, such as "
        f"{min(seen, default='')}, so these figures are too good. Test it on other texts."
    )
    return (warning,) if seen else ()


def _outcome(
    tested: Sequence[tuple[Truth, Bools]], tolerance: int, method: str, provenance: Provenance
) -> Outcome:
    counts = np.array(
        [
            (
                *(match_changes(truth.changes, found, within) for within in (0, tolerance)),
                *(truth.changes.sum(), found.sum(), len(found)),
                *(not truth.changes.any(), found.any() and not truth.changes.any()),
            )
            for truth, found in tested
        ]
    )

    def measure(rows: Ints) -> dict[str, float]:
        exact, near, true, found, gaps, alone, cut = counts[rows].sum(axis=0).tolist()
        return {
            "macro_f1": macro_f1(exact, true, found, gaps),
            **retrieval(near, found, true),
            "one_author_cut": cut / alone if alone else math.nan,
        }

    kinds = []
    for kind in sorted({truth.kind for truth, _ in tested if truth.kind}):
        rows = np.flatnonzero([truth.kind == kind for truth, _ in tested])
        score = measure(rows)["f1"] if counts[rows, 2].any() else None
        kinds.append(KindResult(kind, len(rows), float(np.mean(counts[rows, 3] > 0)), score))
    within = f" F1, precision and recall allow {counted(tolerance, 'unit')} of error."
    return Outcome(
        measure,
        [truth.document.sha256 for truth, _ in tested],
        method + within,
        provenance,
        Breakdown(tolerance, tuple(kinds)) if kinds else None,
        shares={"one_author_cut": int(counts[:, 5].sum())},
        answers={
            "id": [truth.document.id for truth, _ in tested],
            "true_changes": [np.flatnonzero(truth.changes).tolist() for truth, _ in tested],
            "found_changes": [np.flatnonzero(found).tolist() for _, found in tested],
            "matched": counts[:, 1].tolist(),
        },
    )


def _sample(recipe: SegmentRecipe | FittedSegmenter, data: Dataset, study: Study) -> Examples:
    if data.shape is Shape.CHANGES:
        return Examples.read(data.path, data.encoding, data.on_error)
    works = tokenized_works(data.documents, recipe.language_of(data.documents).tokenizer)
    return Examples.spliced(works, study.seed, study.words)


def _folds(sample: Examples, study: Study) -> list[Bools]:
    """Return a mask of the works, or else documents, in each fold. No author is in two."""
    count = study.folds or _FOLDS
    groups = [work.document.author for work in sample.works]
    if groups:
        count = min(count, len(set(groups)) // 2)
    folds = whole_folds(
        groups or [truth.document.sha256 for truth in sample.truths], max(count, 1), study.seed
    )
    if not folds.any():
        raise InputError(
            f"{study.data}: cross-validation needs two documents, or four authors.",
            file=str(study.data),
        )
    return [folds == fold for fold in range(folds.max() + 1)]


def _part(sample: Examples, chosen: Bools, study: Study) -> Examples:
    if sample.works:
        return Examples.spliced(list(compress(sample.works, chosen)), study.seed, study.words)
    return Examples(list(compress(sample.truths, chosen)))


def _fit(recipe: SegmentRecipe, sample: Examples, data: Dataset) -> FittedSegmenter:
    return recipe.fit_on(sample, str(data), data.on_error)


def _predict(
    model: SegmentRecipe | FittedSegmenter, truths: Sequence[Truth]
) -> list[Bools | InputError]:
    answers: dict[int, Bools | InputError] = {}
    for language, places in by_language(model, [truth.document for truth in truths]).items():
        texts = language.tokenizer.tokenize([truths[place].document for place in places])
        layouts: dict[int, UnitLayout] = {}
        for place, text in zip(places, texts, strict=True):
            try:
                layouts[place] = truths[place].lay_out(text)
            except InputError as error:
                answers[place] = error
        for place, found in zip(layouts, model.find(list(layouts.values())), strict=True):
            answers[place] = found if isinstance(found, InputError) else found.found
    return [answers[place] for place in range(len(truths))]
