"""General Impostors and unmasking.

Both sides use 200 z-scored words and the published settings. On PAN 2014 the impostors are the
other problems' known texts. Unmasking is tried on 100 pairs of 10,000-word excerpts from different
works, half of them by one author. The timed batches of General Impostors are news articles, one
questioned and two known, against 500 articles by ten other journalists. bitig reads the files as
UTF-8; quillprint detects each one's encoding.
"""

import itertools
import random
import shutil

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.harness import Row, speed

ONE_PROBLEM = """
import sys, time, quillprint as qp
qp.verify, qp.load_recipe("impostors")
started = time.perf_counter()
(problem,) = qp.read_problems(sys.argv[1])
reference = qp.read(sys.argv[2])
qp.verify(problem.questioned, problem.known, reference, recipe="impostors")
print(time.perf_counter() - started)
"""


def lay_out(folder, problems):
    for number, (questioned, *known) in enumerate(problems):
        (problem := folder / f"{number:04}").mkdir(parents=True)
        shutil.copyfile(questioned, problem / "unknown.txt")
        for n, path in enumerate(known):
            shutil.copyfile(path, problem / f"known{n}.txt")
    return folder


def both(bench, method, problems, *reference):
    given = ("--reference", *reference) if reference else ()
    ours = bench.quillprint("verify", "--problems", problems, *given, "--recipe", method, "--json")
    return ours, bench.peer("bitig_verify.py", method, problems, *reference)


def auc(run, truth):
    lines = run.lines
    return roc_auc_score([truth[line["id"]] for line in lines], [line["score"] for line in lines])


def measure_pan14(bench):
    scores = []
    for folder in sorted((bench.data / "verify").glob("pan14-*")):
        lines = (folder / "truth.txt").read_text("utf-8-sig").split()
        truth = {name: answer == "Y" for name, answer in zip(lines[::2], lines[1::2], strict=True)}
        scores.append([auc(run, truth) for run in both(bench, "impostors", folder)])
    ours, theirs = np.mean(scores, axis=0)
    yield Row("`impostors`, PAN 2014", "mean AUC", ours, f"bitig {theirs:.3f}", "within 0.02")


def measure_speed_unmasking(bench):
    draw, same, different = random.Random(0), [], []
    for language in ("en", "de", "ru"):
        works = sorted((bench.data / "authors" / language).glob("*/*.txt"))
        for a, b in itertools.combinations(works, 2):
            (same if a.parent == b.parent else different).append((a, b))
    problems = lay_out(bench.scratch / "p", draw.sample(same, 50) + draw.sample(different, 50))
    ours, theirs = both(bench, "unmasking", problems)
    truth = {f"{n:04}": n < 50 for n in range(100)}
    peer = f"bitig {auc(theirs, truth):.3f}"
    yield Row("`unmasking`, 100 pairs", "AUC", auc(ours, truth), peer, "bitig's")
    yield speed("`unmasking`, 100 pairs", ours, theirs, "bitig", "20×")


def measure_speed_impostors(bench):
    authors = sorted((bench.data / "authors" / "en-news").iterdir())
    reference, draw = bench.scratch / "reference", random.Random(0)
    for author in authors[:10]:
        shutil.copytree(author, reference / author.name)
    works = [sorted(author.iterdir()) for author in authors[10:]]
    for count, target in ((1, ""), (200, "5×"), (2000, "10×")):
        drawn = [
            [draw.choice(draw.choice(works)), *draw.sample(draw.choice(works), 2)]
            for _ in range(count)
        ]
        problems = lay_out(bench.scratch / str(count), drawn)
        ours, theirs = both(bench, "impostors", problems, reference)
        yield speed(f"`impostors`, batch of {count:,}", ours, theirs, "bitig", target)
        if count == 2000:
            words = "--problems", problems, "--reference", reference, "--json"
            default = bench.quillprint("verify", *words)
            job = "the same by the default recipe"
            yield speed(job, default, theirs, "bitig, uncalibrated,", "2×")
        if count == 1:
            mine = float(bench.python("-c", ONE_PROBLEM, problems, reference).out)
            peer = theirs.lines[0]["seconds"]
            figures = f"{mine:.2f} s: {peer / mine:.1f}×", f"bitig {peer:.2f} s"
            yield Row("`impostors`, one problem", "without imports", *figures, "2×")


def measure_speed_help(bench):
    theirs = bench.run(bench.peers / "bin" / "bitig", "--help")
    yield speed("`--help`", bench.quillprint("--help"), theirs, "bitig", "20×")
