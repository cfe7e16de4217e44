"""Designing a verifier's trials: folds of problems, each with a reference of other texts."""

from collections.abc import Sequence
from random import Random
from statistics import median

import attrs

from quillprint.documents import Document
from quillprint.errors import InputError
from quillprint.evaluation.datasets import Dataset, Shape
from quillprint.evaluation.problems import Copies, authors_behind, tokenized
from quillprint.evaluation.study import Study
from quillprint.reading.texts import by_author
from quillprint.text.detection import language_warnings
from quillprint.text.slicing import stretches
from quillprint.text.tokens import Tokens
from quillprint.verification.folds import whole_folds
from quillprint.verification.problems import Problem
from quillprint.verification.trials import Excerpt, TrialSample, draw_sample

# Each fold's reference then has four fifths of the authors, and is fitted five times.
FOLDS = 5
# By default a text as long as a long letter is set against three known ones.
WORDS, KNOWN = 1000, 3
# Trials of each kind for each author. More would reuse the same works, and hardly narrow an
# interval.
TRIALS = 10
# A side this much shorter than was asked for would no longer test that length.
_SHORTFALL = 0.8


@attrs.frozen
class Fold:
    reference: Sequence[Document]
    problems: Sequence[Problem]
    # Each problem's candidate: one candidate's problems are not independent.
    candidates: Sequence[str]


@attrs.frozen
class Design:
    folds: Sequence[Fold]
    method: str
    warnings: tuple[str, ...] = ()


def design(study: Study, learning: bool) -> Design:
    """Plan the folds and their trials. Without `learning`, there is one fold and no reference."""
    tested = study.test or study.data
    taught = _documents(study.data) if learning else []
    documents = list(dict.fromkeys([*taught, *_documents(tested)]))
    copies = Copies.among(documents)
    if tested.shape is Shape.PROBLEMS:
        if given := [key for key in ("words", "known", "trials") if getattr(study, key)]:
            raise InputError(f"{given[0]}: is for a folder of authors; problems are as they are.")
        folds, method, warnings = _problem_folds(study, tested.problems, copies, learning)
    else:
        folds, method, warnings = _author_folds(study, tested.documents, copies, learning)

    apart, dropped = [], 0
    for fold, sources in folds:
        held = set(map(copies.text_of, sources))
        reference = [d for d in fold.reference if copies.text_of(d) not in held]
        dropped += len(fold.reference) - len(reference)
        apart.append(attrs.evolve(fold, reference=reference))
    if study.test and dropped:
        warnings.append(
            f"{dropped} texts of {study.data} are also tested, and were left out of it."
        )
    if tested.shape is Shape.PROBLEMS and len({p.same for p in tested.problems}) < 2:
        warnings.append("All problems have the same truth, so most measures are undefined.")
    # Trials are cut from these texts, and their own warnings are about excerpts.
    warnings += sorted({warning for document in documents for warning in document.warnings})
    warnings += sorted(language_warnings(documents).values())
    if not learning:
        source = "The fitted recipe was used as it is"
    elif study.test:
        source = f"The reference is {study.data}"
    else:
        source = f"In each of {len(apart)} folds, the other folds' texts are the reference"
    return Design(apart, f"{method}. {source}.", tuple(warnings))


def reference_of(data: Dataset, copies: Copies | None = None) -> list[Document]:
    return authors_behind(data.problems, copies) if data.shape is Shape.PROBLEMS else data.documents


# Each fold with the documents that its problems come from; the method; warnings.
_Folds = tuple[list[tuple[Fold, list[Document]]], str, list[str]]


def _problem_folds(
    study: Study, problems: Sequence[Problem], copies: Copies, learning: bool
) -> _Folds:
    authors = copies.authors(problems)
    candidates = [str(authors[copies.text_of(problem.known[0])]) for problem in problems]
    crossed = learning and not study.test
    fold_of = whole_folds(candidates, (study.folds or FOLDS) if crossed else 1, study.seed)
    if crossed and not fold_of.any():
        raise InputError(
            f"{study.data}: all problems have one candidate, so there are no folds.",
            file=str(study.data),
        )
    folds = []
    for number in range(fold_of.max() + 1):
        rows = [row for row, fold in enumerate(fold_of) if fold == number]
        own = [problems[row] for row in rows]
        if crossed:
            others = [p for p, fold in zip(problems, fold_of, strict=True) if fold != number]
            reference = authors_behind(others, copies)
        else:
            reference = reference_of(study.data, copies) if learning else []
        sources = [document for problem in own for document in problem.documents]
        folds.append((Fold(reference, own, [candidates[row] for row in rows]), sources))
    return folds, f"{len(problems)} problems about {len(set(candidates))} candidates", []


def _author_folds(
    study: Study, documents: Sequence[Document], copies: Copies, learning: bool
) -> _Folds:
    by_author(documents)
    distinct = sorted(copies.once_each(documents), key=lambda document: document.sha256)
    texts = [text for text in tokenized(distinct) if text.word_count]
    warnings = []
    if len(texts) < len(documents):
        kept = {text.document.id for text in texts}
        example = min((d.id for d in documents if d.id not in kept), default=documents[0].id)
        warnings.append(
            f"{len(documents) - len(texts)} texts repeat another or have no words, and were left "
            f"out, such as {example}."
        )
    samples, words, known = _samples(study, texts, warnings)
    names = list(samples)
    crossing = [any(sample.crosses_works for sample in samples[name]) for name in names]
    if not any(crossing):
        warnings.append(
            "No author has two works, so there are no same-author trials: two parts of one work "
            "would flatter any method. Only the error on different authors was measured."
        )
    pool = (reference_of(study.data, copies) if study.test else distinct) if learning else []
    shares_authors = any(document.author in samples for document in pool)
    if len(names) < (least := 4 if shares_authors else 2):
        raise InputError(
            f"{study.test or study.data}: {len(names)} authors have enough text for trials of "
            f"{words} words, and {least} are needed. Add authors, or lower `words=`.",
            file=str(study.test or study.data),
        )
    # A different-author trial needs two authors in one fold.
    count = min(study.folds or FOLDS, len(names) // 2) if shares_authors else 1
    fold_of = whole_folds(names, count, study.seed, crossing)
    folds, random = [], Random(study.seed)
    for number in range(count):
        own = {name: samples[name] for name, f in zip(names, fold_of, strict=True) if f == number}
        problems, candidates = _trials(own, texts, any(crossing), random)
        reference = [document for document in pool if document.author not in own]
        sources = [text.document for text in texts if text.document.author in own]
        if problems:
            folds.append((Fold(reference, problems, candidates), sources))
    method = (
        f"{sum(len(fold.problems) for fold, _ in folds)} trials among {len(names)} authors: "
        f"{words:,} questioned words against up to {words * known:,} known ones from other works"
    )
    return folds, method, warnings


def _samples(
    study: Study, texts: Sequence[Tokens], warnings: list[str]
) -> tuple[dict[str, list[TrialSample]], int, int]:
    """Return each author's samples that are long enough, and the lengths required."""
    works: dict[str, list[int]] = {}
    for place, text in enumerate(texts):
        works.setdefault(text.document.author or "", []).append(place)
    sizes, known = [text.word_count for text in texts], study.known or KNOWN
    typical = median([sum(sizes[place] for place in places) for places in works.values()] or [0])
    words = study.words or max(min(WORDS, int(typical) // (known + 1)), 1)
    random, samples = Random(study.seed), {}
    for author, name in enumerate(sorted(works)):
        drawn = [
            draw_sample(author, works[name], sizes, (words, words * known, words), random)
            for _ in range(study.trials or TRIALS)
        ]
        if kept := [
            s for s in drawn if min(map(_size, (s.questioned, s.known))) >= _SHORTFALL * words
        ]:
            samples[name] = kept
    if short := sorted(set(works) - set(samples)):
        warnings.append(
            f"{len(short)} authors, such as {short[0]}, have too little text for trials of "
            f"{words} words, and were not tested."
        )
    return samples, words, known


def _trials(
    samples: dict[str, list[TrialSample]], texts: Sequence[Tokens], balanced: bool, random: Random
) -> tuple[list[Problem], list[str]]:
    """Pair each known side with a questioned text by its own author, and one by another."""

    def excerpt(runs: Sequence[Excerpt]) -> Document:
        parts = [stretches(texts[run.work], [run.first], run.size)[0] for run in runs]
        name = "+".join(f"{p.document.id}[{p.starts[0]}:{p.ends[-1]}]" for p in parts)
        return Document(name, "\n\n".join(part.text for part in parts), parts[0].document.author)

    problems, candidates = [], []
    for name, own in samples.items():
        rivals = [theirs for other, theirs in samples.items() if other != name]
        for sample in own:
            asked = [sample] if sample.crosses_works else []
            if rivals and (asked or not balanced):
                asked.append(random.choice(random.choice(rivals)))
            known = tuple(excerpt([run]) for run in sample.known)
            for source in asked:
                questioned = excerpt(source.questioned)
                problems.append(Problem(questioned.id, questioned, known, source is sample))
                candidates.append(name)
    return problems, candidates


def _size(runs: Sequence[Excerpt]) -> int:
    return sum(run.size for run in runs)


def _documents(data: Dataset) -> list[Document]:
    if data.shape is Shape.PROBLEMS:
        return [document for problem in data.problems for document in problem.documents]
    return data.documents
