"""Problems with known answers, cut from the corpora, their authors out of the reference."""

from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from attrs import evolve

import quillprint as qp
from quillprint.evaluation import measures
from quillprint.evaluation.problems import Copies, authors_behind, tokenized
from quillprint.text.slicing import stretches
from quillprint.verification.problems import Problem
from quillprint.verification.trials import draw_sample

SETS = ("en", "de", "ru", "cs", "zh", "en-news")


@cache
def authors_in(folder):
    """Each author's works as tokens, each text once."""
    if (folder / "truth.txt").exists():
        documents = authors_behind(*_problems_in(folder))
    else:
        documents = qp.read(folder)
        documents = Copies.among(documents).once_each(documents)
    authors = {}
    for text in tokenized(sorted(documents, key=lambda document: document.id)):
        authors.setdefault(text.document.author, []).append(text)
    return authors


def halves(authors, seed=0):
    """Yield (reference, tested): half of the authors with several works are tested at a time."""
    several = [name for name, works in authors.items() if len(works) > 1]
    Random(seed).shuffle(several)
    for tested in (several[::2], several[1::2]):
        others = {name: works for name, works in authors.items() if name not in tested}
        yield others, {name: authors[name] for name in tested}


def under_several_names(authors, random):
    """Up to six people, each with their works dealt out to two or three names."""
    several = [name for name, works in authors.items() if len(works) > 1]
    people, reference = random.sample(several, min(6, len(several) // 2)), {}
    for person in people:
        works = authors[person][:12]
        for number, work in enumerate(works):
            reference.setdefault(f"{person}/{number % (2 + (len(works) > 5))}", []).append(work)
    return people, reference


def on_one_subject(authors, random):
    """An author and up to seven whose less common words are most like theirs."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    names = list(authors)
    words = [[w for text in own for w in text.layer("lower").strings()] for own in authors.values()]
    uses = TfidfVectorizer(analyzer=list, max_df=0.6, sublinear_tf=True).fit_transform(words)
    first = random.choice([n for n, name in enumerate(names) if len(authors[name]) > 1])
    nearest = np.argsort(-(uses @ uses[first].T).toarray().ravel(), kind="stable")
    people = [names[n] for n in nearest[: min(8, len(names) // 2)]]
    return people, {person: authors[person][:12] for person in people}


def problems_without(folder, people, random):
    """Up to 25 same-author and 50 different-author problems; PAN's own, where it has them."""
    authors = authors_in(folder)
    if not (folder / "truth.txt").exists():
        tested = {n: works for n, works in authors.items() if len(works) > 1 and n not in people}
        return problems_of(tested, 25, 50, seed=random.random())
    problems, copies = _problems_in(folder)
    taken = {copies.text_of(text.document) for person in people for text in authors[person]}
    free = [p for p in problems if taken.isdisjoint(map(copies.text_of, p.documents))]
    random.shuffle(free)
    return [p for p in free if p.same][:25] + [p for p in free if not p.same][:50]


@cache
def _problems_in(folder):
    problems = qp.read_problems(folder)
    return problems, Copies.among(d for problem in problems for d in problem.documents)


def documents_of(authors):
    return [evolve(text.document, author=name) for name, works in authors.items() for text in works]


def problems_of(authors, same, different, words=(1000, 3000), seed=0):
    """The known words come from other works than the questioned, in up to three pieces."""
    random, names = Random(seed), list(authors)
    wanted = (*words, max(words[0], 1000))

    def sides(name):
        works = authors[name]
        drawn = draw_sample(0, range(len(works)), [w.word_count for w in works], wanted, random)
        return [
            [stretches(works[run.work], [run.first], run.size)[0].text for run in runs]
            for runs in (drawn.questioned, drawn.known)
        ]

    problems = []
    for number in range(same + different):
        name = names[number % len(names)]
        questioned, known = sides(name)
        if number >= same:
            known = sides(random.choice([other for other in names if other != name]))[1]
        texts = tuple(qp.Document(f"known-{n}", text) for n, text in enumerate(known))
        asked = qp.Document("questioned", "\n\n".join(questioned))
        problems.append(Problem(str(number), asked, texts, number < same))
    return problems


@dataclass
class Answers:
    same: np.ndarray
    scores: np.ndarray
    ratios: np.ndarray  # NaN where withheld

    @classmethod
    def of(cls, folds, recipe="verify", overrides=None):
        """From pairs of a reference and its problems."""
        loaded = qp.load_recipe(recipe, overrides)
        rows = [
            (problem.same, result.score, result.log10_lr)
            for reference, problems in folds
            for problem, result in zip(
                problems,
                loaded.fit(documents_of(reference)).solve(problems, qp.Workers(1)),
                strict=True,
            )
        ]
        same, scores, ratios = np.array(rows, float).T
        return cls(same.astype(bool), scores, ratios)

    def split(self, count, size):
        """Where each fold's problems are `count` runs of `size`: the answers to each run."""
        runs = np.arange(len(self.same)) // size % count
        return [
            Answers(*(part[runs == run] for part in vars(self).values())) for run in range(count)
        ]

    @property
    def error(self):
        return 1 - measures.auc(self.same, self.scores)

    @property
    def cllr(self):
        """A withheld ratio counts as 1."""
        return measures.cllr(self.same, np.nan_to_num(self.ratios))

    @property
    def false_same(self):
        return np.mean(self.ratios[~self.same] >= 1)

    @property
    def true_same(self):
        return np.mean(self.ratios[self.same] >= 1)

    @property
    def false_different(self):
        return np.mean(self.ratios[self.same] <= -1)

    @property
    def withheld(self):
        return np.isnan(self.ratios).mean()
