"""Verification

The default recipe, guards and all, on the six sets of authors. Half of the authors with several
works are tested at a time, and all the others (6 to 34) are the reference. A trial sets 1,000
questioned words against 3,000 known words from other works, unless its row says otherwise. A false
"same" is a different-author trial with a ratio of 10 or more; a withheld ratio counts as 1. bitig's
impostors are the reference in slices of 1,000 words, and its figure is the better of 200 and 5,000
words over all sets. The default's constants were chosen on these sets, with other splits. A
reference of one subject is the eight authors, or half of a smaller set, nearest in vocabulary to
one of them; the other authors, or PAN's problems without those eight, are tested.
"""

import json
import time
from itertools import product
from random import Random

import numpy as np

import quillprint as qp
from benchmarks.harness import Row, speed
from benchmarks.verification_trials import (
    SETS,
    Answers,
    authors_in,
    documents_of,
    halves,
    on_one_subject,
    problems_of,
    problems_without,
    under_several_names,
)
from quillprint.evaluation import measures
from quillprint.text.slicing import pack

LENGTHS = (
    *((words, words) for words in (100, 250, 500, 1000, 10_000)),
    (100, 10_000),
    (10_000, 250),
)
UNLIKE = ((1000, 3000), (250, 250), (100, 3000))
KINDS = {
    "novels": "authors/en",
    "essays": "verify/pan14-en-essays",
    "news": "authors/en-news",
    "Federalist": "federalist/known",
}


def measure_accuracy(bench):
    folds = {name: _folds(bench, name, 100, 150) for name in SETS}
    ours = {name: Answers.of(folds[name]) for name in SETS}
    trials = bench.scratch / "trials.json"
    trials.write_text(json.dumps([_for_peer(*fold) for name in SETS for fold in folds[name]]))
    theirs = min(
        (
            [
                1 - measures.auc(ours[name].same, line[2 * n] + line[2 * n + 1])
                for n, name in enumerate(SETS)
            ]
            for line in bench.peer("bitig_trials.py", trials).lines
        ),
        key=np.mean,
    )
    for (name, found), error in zip(ours.items(), theirs, strict=True):
        yield Row(
            name,
            f"AUC; {_MEASURES}",
            f"{1 - found.error:.3f}; {_figures([found])}",
            f"bitig {1 - error:.3f}",
        )
    error = np.mean([found.error for found in ours.values()])
    mine = f"{error:.3f}: {error / np.mean(theirs):.2f} of bitig's"
    yield Row(
        "mean of six", "1 − AUC", mine, f"bitig {np.mean(theirs):.3f}", "0.45 of it; aim 0.33"
    )
    yield Row("mean of six", _MEASURES, _figures(ours.values()), "", "0.48 (aim 0.35); 2%; -; 5%")


def measure_lengths(bench):
    found = {words: [] for words in LENGTHS}
    for name in SETS:
        splits = list(halves(authors_in(bench.data / "authors" / name)))
        answers = Answers.of(
            (others, [p for words in LENGTHS for p in problems_of(tested, 20, 50, words)])
            for others, tested in splits
        )
        for words, cell in zip(LENGTHS, answers.split(len(LENGTHS), 70), strict=True):
            found[words].append(cell)
    for (questioned, known), answers in found.items():
        yield Row(
            f"{questioned:,} words against {known:,}", _MEASURES, _figures(answers), "", "-; 2%"
        )


def measure_wrong_kind(bench):
    authors = {kind: authors_in(bench.data / folder) for kind, folder in KINDS.items()}
    pairs = list(product(("novels", "essays"), ("news", "Federalist")))
    for case, reference in pairs + [pair[::-1] for pair in pairs]:
        others = dict(list(authors[reference].items())[:25])
        if reference == "Federalist":
            # Three authors would be refused for their number, so each paper passes for one.
            others = {text.document.id: [text] for works in others.values() for text in works}
        problems = [p for words in UNLIKE for p in problems_of(authors[case], 0, 50, words)]
        cells = Answers.of([(others, problems)]).split(len(UNLIKE), 50)
        figures = "; ".join(f"{found.false_same:.0%}" for found in cells)
        measure = "false same at " + "; ".join(f"{q:,} against {k:,}" for q, k in UNLIKE)
        yield Row(f"{case}, with {reference} as reference", measure, figures, "", "5%")


def measure_small_references(bench):
    for count, works in ((4, None), (5, None), (8, None), (5, 1), (100, 1)):
        answers = []
        for name in SETS:
            folds = []
            for seed, (others, problems) in enumerate(_folds(bench, name, 25, 50)):
                names = Random(seed).sample(list(others), min(count, len(others)))
                folds.append(({name: others[name][:works] for name in names}, problems))
            answers.append(Answers.of(folds))
        size = f"{count} authors" if count < 100 else "all authors"
        yield Row(
            f"reference of {size}{', one work each' * bool(works)}", _MEASURES, _figures(answers)
        )


def measure_narrow_references(bench):
    groups = {
        "authors": [bench.data / "authors" / name for name in SETS],
        "PAN 2014": sorted((bench.data / "verify").glob("pan14-*")),
    }
    kinds = {"six people under more names": under_several_names, "one subject": on_one_subject}
    for (kind, choose), (group, folders) in product(kinds.items(), groups.items()):
        answers = {}
        for folder in folders:
            folds = []
            for random in map(Random, range(3)):
                people, reference = choose(authors_in(folder), random)
                folds.append((reference, problems_without(folder, people, random)))
            answers[folder.name] = Answers.of(folds)
        worst = max(answers, key=lambda name: answers[name].false_same)
        yield Row(
            f"reference of {kind}, {group}",
            f"{_MEASURES}; false same on the worst set",
            f"{_figures(answers.values())}; {answers[worst].false_same:.1%} ({worst})",
        )


def measure_speed(bench):
    authors = list(authors_in(bench.data / "authors" / "de").items())
    reference, tested = documents_of(dict(authors[:17])), dict(authors[17:])
    problems = problems_of(tested, 10, 10)
    first, others = bench.scratch / "problems" / "1", bench.scratch / "others"
    files = {first / "unknown.txt": problems[0].questioned}
    files |= {first / f"known{n}.txt": text for n, text in enumerate(problems[0].known)}
    files |= {others / text.author / f"{n}.txt": text for n, text in enumerate(reference)}
    for path, document in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(document.text, "utf-8")
    ours = bench.quillprint("verify", "--problems", first.parent, "--reference", others, "--json")
    assert ours.lines[0]["log10_lr"] is not None
    peer = bench.peer("bitig_verify.py", "impostors", first.parent, others)
    job = "one case, reference of 500,000 words"
    yield speed(f"{job}, calibrated", ours, peer, "bitig, uncalibrated", "2×")

    clock = [time.process_time()]
    fitted = qp.load_recipe("verify").fit(reference)
    for problem in problems:
        fitted.verify(problem.questioned, problem.known)
        clock.append(time.process_time())
    start, *later = np.diff(clock)
    mine = f"{np.mean(later) * 1000:.0f} ms: {np.mean(later) / start:.3f} of the first"
    yield Row("each further case", "CPU time", mine, "", "0.1 of it")


_MEASURES = "Cllr; false same; true same; false different; withheld"


def _figures(answers):
    keys = "cllr", "false_same", "true_same", "false_different", "withheld"
    means = (np.mean([getattr(found, key) for found in answers]) for key in keys)
    return "{:.3f}; {:.1%}; {:.0%}; {:.1%}; {:.1%}".format(*means)


def _folds(bench, name, same, different):
    return [
        (others, problems_of(tested, same, different))
        for others, tested in halves(authors_in(bench.data / "authors" / name))
    ]


def _for_peer(reference, problems):
    works = (work for texts in reference.values() for work in pack(texts, 1000))
    sides = [[d.text for d in side] for p in problems for side in ([p.questioned], p.known)]
    return [chunk.text for work in works for chunk in work.chunks(1000)], sides
