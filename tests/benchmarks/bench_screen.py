"""Screening a class

A class from PAN 2018's five larger attribution problems has 17 students, or 20 where nobody cheats.
Each has three earlier texts, and a new one from a fandom that all share. A class from PAN 2014's
essays has 25 students with one to three earlier texts. Three new texts in each class are by
outsiders. PAN 2019 gives classes of eight with one outsider. The AUC is that of `authorship.score`,
over all classes together. The settings were chosen on other draws from the same authors, so the
figures may be a little high. The timed classes are 800-word excerpts of English novels and news.
"""

import numpy as np
from sklearn.metrics import roc_auc_score

import quillprint as qp
from benchmarks.classes import fan_fiction, learners, text_of
from benchmarks.harness import Row

SEED = 1


def screened(classes):
    """Return each compared essay's score, flag and truth, and the flags promised by chance."""
    rows, promised = [], 0
    for drawn in classes:
        result = qp.screen(drawn.new, drawn.earlier, workers=qp.Workers(1))
        promised += result.chance.expected
        rows += [
            (e.authorship.score, "unlike-earlier-work" in e.flags, e.author in drawn.ghosted)
            for e in result
            if not e.reason
        ]
    scores, flags, ghosted = map(np.array, zip(*rows, strict=True))
    return scores, flags, ghosted, promised / len(rows)


def measure_accuracy(bench):
    goals = "0.95", "60% or more", "5% at most"
    sets = (
        ("PAN 2018", fan_fiction, "attribute/pan18", 20, 3, goals),
        ("PAN 2019", fan_fiction, "attribute/pan19", 10, 1, ("",) * 3),
        ("PAN 2014, English essays", learners, "verify/pan14-en-essays", 40, 3, ("",) * 3),
        ("PAN 2014, Dutch essays", learners, "verify/pan14-nl-essays", 40, 3, ("",) * 3),
    )
    for job, draw, folder, draws, ghosts, targets in sets:
        scores, flags, ghosted, _ = screened(draw(bench.data / folder, draws, ghosts, SEED))
        yield Row(job, "AUC", roc_auc_score(~ghosted, scores), target=targets[0])
        caught = f"{flags[ghosted].mean():.0%} of {ghosted.sum()}"
        yield Row(job, "ghostwritten flagged", caught, target=targets[1])
        wrong = f"{flags[~ghosted].mean():.1%} of {(~ghosted).sum()}"
        yield Row(job, "honest flagged", wrong, target=targets[2])
        _, flags, _, promised = screened(draw(bench.data / folder, draws // 2, 0, SEED))
        wrong = f"{flags.mean():.1%} of {len(flags)}; the page measured {promised:.1%}"
        yield Row(job, "flagged with nobody cheating", wrong, target=targets[2])


def write_class(bench, students):
    """Each student has four consecutive excerpts."""
    novels = [text_of(path).split() for path in sorted(bench.data.glob("authors/en/*/*.txt"))]
    news = [text_of(path).split() for path in sorted(bench.data.glob("authors/en-news/*/*.txt"))]
    words = [word for text in (*novels, *news) for word in text]
    folder = bench.scratch / str(students)
    for number in range(4 * students):
        side = "earlier" if number % 4 else "new"
        path = folder / side / f"student{number // 4}" / f"essay{number % 4}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(words[800 * number : 800 * number + 800]), "utf-8")
    return folder


def measure_speed(bench):
    small, large = write_class(bench, 40), write_class(bench, 400)
    case = small / "new/student0", "--known", small / "earlier/student0"
    verify = bench.quillprint("verify", *case, "--reference", small / "earlier", "--json")
    forty, many = (
        bench.quillprint("screen", c / "new", "--earlier", c / "earlier", "--json")
        for c in (small, large)
    )
    ratio = forty.cpu_seconds / verify.cpu_seconds
    figure = f"{forty.cpu_seconds:.1f} s: {ratio:.1f}× one `verify`"
    yield Row("40 students, 4 essays each", "CPU time", figure, target="3× at most")
    ratio = many.cpu_seconds / forty.cpu_seconds
    figure = f"{many.cpu_seconds:.1f} s: {ratio:.1f}× the 40; {many.megabytes:,.0f} MB"
    yield Row("400 students", "CPU time, peak memory", figure, target="12× at most; under 2 GB")
