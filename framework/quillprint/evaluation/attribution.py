"""Evaluating attribution: texts cut from works that the candidates lack, guards and all."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import attrs
import numpy as np
from scipy import sparse

from quillprint.arrays import Floats
from quillprint.attribution.answers import Question
from quillprint.attribution.candidates import check_amounts, cleaned, grouped, in_order, usable
from quillprint.attribution.recipe import AttributeRecipe, FittedAttributor
from quillprint.documents import Document
from quillprint.errors import InputError, listed
from quillprint.evaluation import attribution_problems
from quillprint.evaluation.datasets import Dataset, Shape
from quillprint.evaluation.intervals import FromSums
from quillprint.evaluation.study import Outcome, Study
from quillprint.features.sweep_cache import count_together, shared
from quillprint.reading.texts import by_author
from quillprint.recipes.language import Language, choose_language
from quillprint.results import Provenance, corpus_hash
from quillprint.text.corpus import Corpus
from quillprint.text.duplicates import DuplicateIndex
from quillprint.text.shingles import fingerprint
from quillprint.text.tokens import Tokens
from quillprint.verification.folds import whole_folds
from quillprint.verification.verifier import Case
from quillprint.workers import batched

FOLDS, WORDS = 5, 1000
_TOKENS_AT_A_TIME = 2_000_000
# A test text is one of the candidates' own where one holds this share of the other.
_KNOWN_SHARE = 0.5
# With more candidates the terminal shows the commonest confusions and not the matrix.
_MOST_COLUMNS, _MOST_CONFUSIONS = 6, 10
_OWN_CANDIDATES = "each PAN problem has its own candidates and questioned texts."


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


class _Trial(NamedTuple):
    work: str
    # The work's id, and the offsets of the text within it.
    id: str
    start: int
    end: int
    author: int
    # The number of candidates stands for nobody.
    named: int
    # The true author's place in the ranking, from 1; the last of those that share a score.
    place: int
    # The first candidate's lead over the second.
    margin: float = math.nan
    warnings: tuple[str, ...] = ()


def fit(recipe: AttributeRecipe, study: Study) -> FittedAttributor:
    if study.data.shape is Shape.CANDIDATES:
        raise InputError(f"{study.data}: {_OWN_CANDIDATES} Fit on a folder of authors.")
    return recipe.fit(study.data.documents)


def evaluate(recipe: AttributeRecipe | FittedAttributor, study: Study) -> Outcome:
    """Test on PAN's problems, or on a folder of authors as a closed set, since that it is."""
    if Shape.CANDIDATES in (study.data.shape, study.test and study.test.shape):
        if isinstance(recipe, FittedAttributor) or study.test or study.folds or study.words:
            raise InputError(
                f"{study.data}: {_OWN_CANDIDATES} Give no fitted recipe, "
                "`test=`, `folds=` or `words=`."
            )
        return attribution_problems.evaluate(recipe, study)
    words = study.words or WORDS
    how = f"A closed set: texts of {words:,} words (shorter works whole)"
    if isinstance(recipe, FittedAttributor):
        return _on_test(recipe, study, f"{how}, against the fitted candidates.")
    if study.test:
        language, works, _, warnings = _candidates(recipe, study.data)
        warnings += [warning for work in works for warning in work.document.warnings]
        fitted = recipe.fit_works(language, works, corpus_hash(study.data.documents), warnings)
        return _on_test(fitted, study, f"{how} from the test data.")

    language, works, given, warnings = _candidates(recipe, study.data)
    candidates = grouped(works)
    alone = [name for name, own in candidates.items() if len(own) == 1]
    if len(alone) == len(candidates):
        raise InputError(
            f"{study.data}: every author has one work, and a work is never tested against itself. "
            "Add a second work by some of them, or give test data.",
            file=str(study.data),
        )
    if alone:
        warnings.append(f"With one work, {listed(alone)} could be named but not tested.")
    tested = [work for work in works if len(candidates[work.document.author or ""]) > 1]
    names, authors = zip(*((fingerprint(w), w.document.author) for w in tested), strict=True)
    folds = whole_folds(names, study.folds or FOLDS, study.seed, authors)
    held_out = [frozenset(np.array(names)[folds == fold].tolist()) for fold in np.unique(folds)]
    answers = study.workers.map(_fold, (recipe, language, works, given, words), held_out)
    trials = [trial for own in answers for trial in own]
    method = f"{how}, in {len(held_out)}-fold cross-validation with works kept whole."
    provenance = Provenance.of(recipe, language, data=corpus_hash(study.data.documents))
    return _outcome(trials, tuple(candidates), method, provenance, warnings)


def _candidates(
    recipe: AttributeRecipe, data: Dataset
) -> tuple[Language, Corpus, Sequence[Tokens], list[str]]:
    """Tokenize and clean the works, once for all the runs of a sweep. Keep them as given too."""
    documents, guards = in_order(data.documents), recipe.active_guards
    needs = frozenset(component.needs for component in recipe.components_with_needs)
    language = shared(
        ("language", recipe.language, recipe.tokenizer, needs),
        lambda: choose_language(recipe, documents),
    )
    given = shared(("tokens", language), lambda: language.tokenizer.tokenize(documents))
    works, warnings = shared(("works", language, guards), lambda: usable(given, guards))
    count_together(works)
    thin = check_amounts(grouped(works), recipe.min_words)
    return language, works, _as_given(works, given), warnings + thin


def _fold(
    setting: tuple[AttributeRecipe, Language, Corpus, Sequence[Tokens], int],
    held_out: frozenset[str],
) -> list[_Trial]:
    recipe, language, works, given, words = setting
    tested = [place for place, work in enumerate(works) if fingerprint(work) in held_out]
    rest = shared(("fold", works, held_out), lambda: works.without(tested))
    quick = attrs.evolve(recipe, attributor=recipe.attributor.without_details())
    fitted = quick.fit_works(language, rest, "")
    return _test((fitted, words), [given[place] for place in tested])


def _on_test(fitted: FittedAttributor, study: Study, method: str) -> Outcome:
    data = study.test or study.data
    groups, warnings = by_author(data.documents), list(fitted.warnings)
    if outsiders := [name for name in groups if name not in fitted.authors]:
        warnings.append(f"Texts by {listed(outsiders)} were not tested: they are no candidates.")
    documents = [d for name in fitted.authors for d in groups.get(name, ())]
    works, notes = shared(("test", fitted.corpus), lambda: _unseen(fitted, documents))
    if not works:
        raise InputError(f"{data}: has no text by a candidate that the candidates' texts lack.")
    batches = batched(works, len, _TOKENS_AT_A_TIME)
    answers = study.workers.map(_test, (fitted, study.words or WORDS), batches)
    trials = [trial for own in answers for trial in own]
    inputs = {**fitted.provenance.inputs, "test": corpus_hash(data.documents)}
    provenance = attrs.evolve(fitted.provenance, inputs=inputs)
    return _outcome(trials, fitted.authors, method, provenance, warnings + notes)


def _unseen(
    fitted: FittedAttributor, documents: Sequence[Document]
) -> tuple[list[Tokens], list[str]]:
    """Return the test works that are not among the candidates' own, and warnings."""
    tokenized = fitted.language.tokenizer.tokenize(documents)
    works, notes = cleaned(tokenized, fitted.recipe.active_guards)
    index = DuplicateIndex.of(fitted.corpus)
    is_known = [bool(index.find(work, _KNOWN_SHARE)) for work in works]
    if seen := [work.document.id for work in compress(works, is_known)]:
        notes.append(f"{listed(seen)}: among the candidates' texts too, and so not tested.")
    given = _as_given(works, tokenized)
    return [work for work, known in zip(given, is_known, strict=True) if not known], notes


def _as_given(works: Corpus, given: Sequence[Tokens]) -> tuple[Tokens, ...]:
    """Return each work as it was before cleaning, to be tested as a user's text would be."""
    namesakes: dict[tuple[str, str | None], list[Tokens]] = {}
    for text in given:
        namesakes.setdefault((text.document.id, text.document.author), []).append(text)
    found = (namesakes.get(name, ()) for name in zip(works.ids, works.authors, strict=True))
    return tuple(own[0] if len(own) == 1 else work for work, own in zip(works, found, strict=True))


def _test(given: tuple[FittedAttributor, int], works: Sequence[Tokens]) -> list[_Trial]:
    fitted, words = given
    numbers, nobody = {name: n for n, name in enumerate(fitted.authors)}, len(fitted.authors)
    key, trials = ("cases", fitted.corpus, words, *works), []
    for texts, cases in shared(key, lambda: _cases(fitted, works, words)):
        for text, answer in zip(texts, fitted.decide_cases(cases, Question(0)), strict=True):
            where = fingerprint(text), text.document.id, int(text.starts[0]), int(text.ends[-1])
            author = numbers[text.document.author or ""]
            if isinstance(answer, InputError):
                trials.append(_Trial(*where, author, nobody, nobody))
                continue
            scores, warnings = answer.decision.scores, answer.decision.warnings
            named = nobody if answer.choice.reason else int(scores.argmax())
            place = np.count_nonzero(scores >= scores[author])
            margin = answer.choice.margin
            trials.append(_Trial(*where, author, named, int(place), margin, warnings))
    return trials


def _cases(
    fitted: FittedAttributor, works: Sequence[Tokens], words: int
) -> list[tuple[list[Tokens], list[Case]]]:
    """Cut the works into texts and pass those through the guards, in batches."""
    texts = [text for work in works for text in work.chunks(words) or [work]]
    batches = [(batch, fitted.guarded(batch)) for batch in batched(texts, len, _TOKENS_AT_A_TIME)]
    for _, cases in batches:
        count_together([case.questioned for case in cases])
    return batches


def _outcome(
    trials: Sequence[_Trial],
    authors: tuple[str, ...],
    method: str,
    provenance: Provenance,
    warnings: Sequence[str],
) -> Outcome:
    trials, size = sorted(trials, key=lambda trial: trial.work), len(authors)
    true, named, places = np.array([(t.author, t.named, t.place) for t in trials]).T

    def measure(sums: Floats) -> dict[str, Floats]:
        actual, given, hits, first = np.split(sums, size * np.arange(1, 4), axis=-1)
        texts, answered, right = (counts.sum(axis=-1) for counts in (actual, given, hits))
        f1 = 2 * hits / np.maximum(actual + given, 1)
        return {
            "accuracy": right / texts,
            "macro_f1": f1.sum(axis=-1) / np.count_nonzero(actual, axis=-1),
            "declined": 1 - answered / texts,
            "precision": right / answered,
            "ranked_first": first[..., 0] / texts,
        }

    one_hot = sparse.eye_array(size + 1, size, format="csr")
    counts = [one_hot[column] for column in (true, named, np.where(named == true, true, size))]
    counts.append(sparse.csr_array((places == 1)[:, None]))
    names = (*authors, None)
    answers = {
        "id": [trial.id for trial in trials],
        "start": [trial.start for trial in trials],
        "end": [trial.end for trial in trials],
        "author": [authors[trial.author] for trial in trials],
        "named": [names[trial.named] for trial in trials],
        "correct": (named == true).tolist(),
        "rank": places.tolist(),
        "margin": [trial.margin for trial in trials],
    }
    pairs = Counter(zip(true.tolist(), named.tolist(), strict=True))
    matrix = tuple(tuple(pairs[row, column] for column in range(size + 1)) for row in range(size))
    return Outcome(
        FromSums(sparse.hstack(counts, "csr"), measure),
        [trial.work for trial in trials],
        method,
        provenance,
        Confusion(authors, matrix),
        (*warnings, *sorted({warning for trial in trials for warning in trial.warnings})),
        dict.fromkeys(("accuracy", "declined", "ranked_first"), len(trials)),
        answers,
    )
