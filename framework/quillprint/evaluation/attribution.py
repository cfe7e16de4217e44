"""Evaluating attribution: texts cut from works that the candidates lack, guards and all."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import attrs
import numpy as np

from quillprint.arrays import Ints
from quillprint.attribution.candidates import check_amounts, grouped, in_order, listed, usable
from quillprint.attribution.recipe import AttributeRecipe, FittedAttributor
from quillprint.errors import InputError
from quillprint.evaluation.study import Outcome, Study
from quillprint.reading.texts import by_author
from quillprint.recipes.language import Language, choose_language
from quillprint.results import Provenance, corpus_hash
from quillprint.text.corpus import Corpus
from quillprint.text.duplicates import DuplicateIndex
from quillprint.text.shingles import fingerprint
from quillprint.text.tokens import Tokens
from quillprint.verification.folds import whole_folds
from quillprint.workers import batched

FOLDS, WORDS = 5, 1000
_TOKENS_AT_A_TIME = 2_000_000
# A test text is one of the candidates' own where one holds this share of the other.
_KNOWN_SHARE = 0.5
# With more candidates the terminal shows the commonest confusions and not the matrix.
_MOST_COLUMNS, _MOST_CONFUSIONS = 6, 10


@attrs.frozen
class Confusion:
    authors: tuple[str, ...]
    # A row for each true author; a column for each author named, and a last one for nobody.
    matrix: tuple[tuple[int, ...], ...]

    def table(self) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
        named = (*self.authors, "(nobody)")
        rows = list(zip(self.authors, self.matrix, strict=True))
        if len(self.authors) <= _MOST_COLUMNS:
            return ("author", *named), [(author, *counts) for author, counts in rows]
        errors = [
            (author, other, count, sum(counts))
            for author, counts in rows
            for other, count in zip(named, counts, strict=True)
            if count and other != author
        ]
        errors.sort(key=lambda error: -error[2])
        return ("author", "taken for", "texts", "of"), errors[:_MOST_CONFUSIONS]


@attrs.frozen
class _Trial:
    work: str
    author: int
    # The number of candidates stands for nobody.
    named: int
    # The true author's place in the ranking, from 1; the last of those that share a score.
    place: int
    warnings: tuple[str, ...] = ()


def fit(recipe: AttributeRecipe, study: Study) -> FittedAttributor:
    return recipe.fit(study.data.documents)


def evaluate(recipe: AttributeRecipe | FittedAttributor, study: Study) -> Outcome:
    words = study.words or WORDS
    how = f"Texts of {words:,} words (shorter works whole)"
    if isinstance(recipe, FittedAttributor):
        return _on_test(recipe, study, f"{how}, against the fitted candidates.")
    if study.test:
        return _on_test(fit(recipe, study), study, f"{how} from the test data.")

    documents = in_order(study.data.documents)
    language = choose_language(recipe, documents)
    works, warnings = usable(language.tokenizer.tokenize(documents), recipe.active_guards)
    candidates = grouped(works)
    warnings += check_amounts(candidates, recipe.min_words)
    alone = [name for name, own in candidates.items() if len(own) == 1]
    if len(alone) == len(candidates):
        raise InputError(
            f"{study.data}: every author has one work, and a work is never tested against itself. "
            "Add a second work by some of them, or give test data."
        )
    if alone:
        warnings.append(f"With one work, {listed(alone)} stood as candidates but were not tested.")
    tested = [work for work in works if len(candidates[work.document.author or ""]) > 1]
    names, authors = zip(*((fingerprint(w), w.document.author) for w in tested), strict=True)
    folds = whole_folds(names, study.folds or FOLDS, study.seed, authors)
    held_out = [frozenset(np.array(names)[folds == fold].tolist()) for fold in np.unique(folds)]
    answers = study.workers.map(_fold, (recipe, language, works, words), held_out)
    trials = [trial for own in answers for trial in own]
    method = f"{how}, in {len(held_out)}-fold cross-validation with works kept whole."
    provenance = Provenance.of(recipe, language, data=corpus_hash(documents))
    return _outcome(trials, tuple(candidates), method, provenance, warnings)


def _fold(
    shared: tuple[AttributeRecipe, Language, Corpus, int], held_out: frozenset[str]
) -> list[_Trial]:
    recipe, language, works, words = shared
    tested = [place for place, work in enumerate(works) if fingerprint(work) in held_out]
    fitted = recipe.fit_works(language, works.without(tested), "")
    return _test((fitted, words), [works[place] for place in tested])


def _on_test(fitted: FittedAttributor, study: Study, method: str) -> Outcome:
    data, tokenizer = study.test or study.data, fitted.language.tokenizer
    groups, warnings = by_author(data.documents), list(fitted.warnings)
    if outsiders := [name for name in groups if name not in fitted.authors]:
        warnings.append(f"Texts by {listed(outsiders)} were not tested: they are no candidates.")
    documents = [d for name in fitted.authors for d in groups.get(name, ())]
    tested, notes = usable(tokenizer.tokenize(documents), fitted.recipe.active_guards)
    index, works = DuplicateIndex.of(fitted.corpus), list(tested)
    is_known = [bool(index.find(work, _KNOWN_SHARE)) for work in works]
    if seen := [work.document.id for work in compress(works, is_known)]:
        notes.append(f"{listed(seen)}: among the candidates' texts too, and so not tested.")
    works = [work for work, known in zip(works, is_known, strict=True) if not known]
    if not works:
        raise InputError(f"{data}: has no text by a candidate that the candidates' texts lack.")
    batches = batched(works, len, _TOKENS_AT_A_TIME)
    answers = study.workers.map(_test, (fitted, study.words or WORDS), batches)
    trials = [trial for own in answers for trial in own]
    inputs = {**fitted.provenance.inputs, "test": corpus_hash(data.documents)}
    provenance = attrs.evolve(fitted.provenance, inputs=inputs)
    return _outcome(trials, fitted.authors, method, provenance, warnings + notes)


def _test(shared: tuple[FittedAttributor, int], works: Sequence[Tokens]) -> list[_Trial]:
    fitted, words = shared
    numbers, nobody = {name: n for n, name in enumerate(fitted.authors)}, len(fitted.authors)
    texts, trials = [text for work in works for text in work.chunks(words) or [work]], []
    for batch in batched(texts, len, _TOKENS_AT_A_TIME):
        for text, answer in zip(batch, fitted.decide(batch), strict=True):
            work, author = fingerprint(text), numbers[text.document.author or ""]
            if isinstance(answer, InputError):
                trials.append(_Trial(work, author, nobody, nobody))
                continue
            scores = answer.decision.scores
            named = nobody if answer.reason else int(scores.argmax())
            place = int((scores >= scores[author]).sum())
            trials.append(_Trial(work, author, named, place, answer.decision.warnings))
    return trials


def _outcome(
    trials: Sequence[_Trial],
    authors: tuple[str, ...],
    method: str,
    provenance: Provenance,
    warnings: Sequence[str],
) -> Outcome:
    trials, size = sorted(trials, key=lambda trial: trial.work), len(authors)
    true, named, places = np.array([(t.author, t.named, t.place) for t in trials]).T

    def measure(rows: Ints) -> dict[str, float]:
        is_right, answered = named[rows] == true[rows], np.count_nonzero(named[rows] < size)
        actual = np.bincount(true[rows], minlength=size)
        given = np.bincount(named[rows], minlength=size + 1)[:size]
        hits, present = np.bincount(true[rows], is_right, size), actual > 0
        return {
            "accuracy": float(is_right.mean()),
            "macro_f1": float(np.mean(2 * hits[present] / (actual + given)[present])),
            "declined": 1 - answered / len(rows),
            "precision": float(is_right.sum() / answered) if answered else float("nan"),
            "ranked_first": float(np.mean(places[rows] == 1)),
        }

    pairs = Counter(zip(true.tolist(), named.tolist(), strict=True))
    matrix = tuple(tuple(pairs[row, column] for column in range(size + 1)) for row in range(size))
    return Outcome(
        measure,
        [trial.work for trial in trials],
        method,
        provenance,
        Confusion(authors, matrix),
        (*warnings, *sorted({warning for trial in trials for warning in trial.warnings})),
        dict.fromkeys(("accuracy", "declined", "ranked_first"), len(trials)),
    )
