"""Reuse.

One default serves every corpus. Its constants were chosen on every second pair of PAN 2013's
training corpus, on the Czech news and on the short answers; the other half of PAN's pairs is given
apart. The published figures come from other texts: PAN's from its test corpus, and SVDPLAG's from
1,500 Czech documents that are not public, whose rules of copying the Czech news here follow.
Spliced copies are passages of 50 to 300 words, a tenth of them replaced, put into a novel by
another author; any other pair counts as false. The large corpora are drawn from the word bigrams
of English novels, 400 words a document, and one in a hundred holds a copy.
PAN 2014's essays answer a few prompts and quote the same books, and its Dutch essays also occur
cut into parts. datasketch's settings were chosen on the Czech news too.
"""

import csv
import json
import re
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

import quillprint as qp
from benchmarks.harness import Row, speed
from quillprint.text_reuse.ground_truth import read_alignments
from quillprint.text_reuse.plagdet import plagdet, tally
from quillprint_plugins.reuse import aligning_detector

_LEMMAS = "detector.lemmas=true", "detector.stop_words=false"
# So many words in a row are quoted or copied, and no turn of speech.
_RUN = 10


def measure_alignment(bench):
    truth = read_alignments(bench.data / "reuse/pan13-alignment", None, None)
    found = {(p.a, p.b): p.passages for p in qp.align((pair.a, pair.b) for pair in truth)}
    sums = np.array([tally(pair.cases, found.get((pair.a.id, pair.b.id), ())) for pair in truth])
    folder = bench.data / "reuse/pan13-alignment"
    lines = [line for f in sorted(folder.glob("*/pairs")) for line in f.read_text().splitlines()]
    unseen = {tuple(line.split()) for line in lines[1::2]}
    parts = {
        "all": ([True] * len(truth), "best published 0.878", "0.93"),
        "the half not tuned on": (
            [(Path(pair.a.id).name, Path(pair.b.id).name) in unseen for pair in truth],
            "",
            "",
        ),
    }
    for kind in sorted({pair.kind for pair in truth if pair.cases}):
        parts[kind[3:].replace("-", " ")] = [pair.kind == kind for pair in truth], "", "0.80"
    for name, (rows, peer, target) in parts.items():
        score = plagdet(sums[rows].sum(axis=0))["plagdet"]
        yield Row(f"PAN 2013, {name}", "plagdet", score, peer, target)


def _evaluate(bench, corpus, recipe, *settings):
    options = [word for setting in settings for word in ("--set", setting)]
    run = bench.quillprint("evaluate", bench.data / corpus, "--recipe", recipe, *options, "--json")
    return run.lines[0]


def measure_pairs(bench):
    for name, corpus, target in (
        ("Czech news", "reuse/czech-news", "0.955"),
        ("short answers against their sources", "reuse/short-answers", "0.945"),
    ):
        yield Row(name, "pair F1", _evaluate(bench, corpus, "reuse")["metrics"]["f1"], "", target)
    with (bench.data / "reuse/short-answers/truth.csv").open() as file:
        honest = {row["file"] for row in csv.DictReader(file) if row["category"] == "non"}
    pairs = qp.reuse(bench.data / "reuse/short-answers/answers")
    accused = sum(Path(pair.a).name in honest or Path(pair.b).name in honest for pair in pairs)
    yield Row(f"short answers among themselves, {len(honest)} honest", "pairs with one", accused)


def measure_honest_essays(bench):
    for language in "en", "nl":
        files = sorted(bench.data.glob(f"verify/pan14-{language}-essays/*/*.txt"))
        essays = list({essay.text: essay for essay in qp.read(*files)}.values())
        pairs = qp.reuse(essays)
        loose = sum(not _share_a_run(*pair.documents) for pair in pairs)
        yield Row(
            f"PAN 2014's {len(essays)} essays, {language}",
            f"pairs without a common run of {_RUN} words",
            f"{loose} of {len(pairs)}",
        )


def _share_a_run(*documents):
    """Check by plain sets of words, and so without the detector, that two texts share text."""
    texts = (re.findall(r"\w+", document.text.lower()) for document in documents)
    a, b = ({tuple(own[n : n + _RUN]) for n in range(len(own) - _RUN + 1)} for own in texts)
    return not a.isdisjoint(b)


def measure_svdplag(bench):
    for name, recipe, settings, paper, target in (
        ("asymmetric", "svdplag", (), "0.957", "0.91, 0.95"),
        ("symmetric", "svdplag-symmetric", (), "0.934", ""),
        ("compressed 1:10", "svdplag-compressed", (), "0.947", ""),
        ("not normalised", "svdplag", ("detector.normalization=plain",), "0.893", ""),
        ("asymmetric, lemmas without function words", "svdplag", _LEMMAS, "0.957", ""),
    ):
        line = _evaluate(bench, "reuse/czech-news", recipe, *settings)
        best = f"{max(line['details']['curve']['f1']):.3f} at {line['details']['best_threshold']}"
        own = f"{line['metrics']['f1']:.3f} at the paper's threshold; "
        ours = best if name == "not normalised" else own + best
        yield Row(f"SVDPLAG {name}, Czech news", "pair F1", ours, f"the paper {paper}", target)


def measure_novels(bench):
    for language in "en", "de", "cs", "ru", "zh":
        novels = qp.read(bench.data / "authors" / language)
        yield Row(f"{len(novels)} novels, {language}", "pairs", len(qp.reuse(novels)), "", "0")
    for language in "ru", "zh":
        novels, copies = splice(qp.read(bench.data / "authors" / language), language)
        found = {frozenset((pair.a, pair.b)) for pair in qp.reuse(novels)}
        f1 = 2 * len(found & copies) / (len(found) + len(copies))
        yield Row(
            f"{len(copies)} copies spliced into novels, {language}", "pair F1", f1, "", "0.95"
        )


def splice(novels, language, each=2):
    import rjieba

    random = np.random.default_rng(0)
    cut = rjieba.cut if language == "zh" else re.compile(r"\S+\s*").findall
    words = [cut(novel.text) for novel in novels]
    # Sources come from the first half of a novel, and no stretch serves twice.
    free = [list(range(0, len(own) // 2 - 300, 300)) for own in words]
    spliced, copies = [], set()
    for novel, own in zip(novels, words, strict=True):
        text = list(own)
        others = [n for n, other in enumerate(novels) if other.author != novel.author and free[n]]
        for source in random.choice(others, each, replace=False):
            start = free[source].pop(random.integers(len(free[source])))
            copy = words[source][start : start + random.integers(50, 301)]
            for place in random.choice(len(copy), len(copy) // 10, replace=False):
                copy[place] = own[random.integers(len(own))]
            text.insert(random.integers(len(own) * 3 // 4, len(own)), "".join(copy))
            copies.add(frozenset((novel.id, novels[source].id)))
        spliced.append(qp.Document(novel.id, "".join(text)))
    return spliced, copies


def measure_speed(bench):
    news = bench.data / "reuse/czech-news/documents"
    svdplag = bench.quillprint("reuse", news, "--recipe", "svdplag", "--json")
    default = bench.quillprint("reuse", news, "--json")
    dense = bench.peer("svdplag_dense.py", news)
    name = "scikit-learn and a dense SVD, without passages"
    yield speed("`svdplag`, 1,500 Czech news", svdplag, dense, name, "10×")
    yield speed("`reuse`, 1,500 Czech news", default, svdplag, "our `svdplag`", "0.67×")
    minhash = bench.peer("minhash_pairs.py", news)
    name = f"datasketch (F1 {_f1(minhash, news.parent):.3f}, no passages)"
    job = f"`reuse`, 1,500 Czech news (F1 {_f1(default, news.parent):.3f})"
    yield speed(job, default, minhash, name, "2×")
    pan = bench.quillprint("reuse", "--pairs", bench.data / "reuse/pan13-alignment", "--json")
    yield Row("`reuse --pairs`, PAN's 5,185", "whole process", _cost(pan))


def measure_profile(bench):
    """Say where the time goes beside datasketch, which finds pairs and aligns nothing."""
    news, align, aligning = bench.data / "reuse/czech-news/documents", aligning_detector._align, []

    def timed(*given):
        started = time.process_time()
        alignments = align(*given)
        aligning.append(time.process_time() - started)
        return alignments

    qp.reuse(sorted(news.iterdir())[:100])  # for the imports
    started = time.process_time()
    documents = qp.read(news)
    read = time.process_time()
    with patch.object(aligning_detector, "_align", timed):
        pairs = qp.reuse(documents, workers=qp.Workers(1))
    steps = read - started, time.process_time() - read - sum(aligning), sum(aligning)
    yield Row(
        f"`reuse` from Python, 1,500 Czech news, {len(pairs):,} pairs",
        "CPU time to read the files; to find likely pairs; to align them",
        "; ".join(f"{seconds:.2f} s" for seconds in steps),
    )


def _f1(run, corpus):
    """Score a run's pairs. Two copies of one source count neither way."""
    with (corpus / "truth.csv").open() as file:
        truth = {frozenset((row["a"], row["b"])): row["relation"] for row in csv.DictReader(file)}
    found = {frozenset(Path(line[side]).name for side in "ab") for line in run.lines}
    found = {pair for pair in found if truth.get(pair) != "shared-source"}
    copies = {pair for pair, relation in truth.items() if relation == "copied"}
    return 2 * len(found & copies) / (len(found) + len(copies))


def measure_scale(bench):
    runs = {}
    for size in 10_000, 100_000:
        corpus = bench.scratch / f"{size}.jsonl"
        texts = invent(bench.data, size)
        corpus.write_text(
            "".join(json.dumps({"id": str(n), "text": t}) + "\n" for n, t in enumerate(texts))
        )
        run = runs[size] = bench.quillprint("reuse", corpus, "--json", "--jobs", 1)
        found = {frozenset((int(line["a"]), int(line["b"]))) for line in run.lines}
        right = len(found & {frozenset((n, n + 1)) for n in range(0, size, 100)})
        outcome = f"{_cost(run)}; {right} of {size // 100} copies, {len(found) - right} other pairs"
        yield Row(f"{size:,} documents", "one process", outcome, "", "3 GB" * (size > 10_000))
    growth = runs[100_000].cpu_seconds / runs[10_000].cpu_seconds
    yield Row("ten times the documents", "times the CPU time", growth, "", "15")

    index, query = bench.scratch / "index", bench.scratch / "query.txt"
    build = bench.quillprint("index", index, corpus, "--jobs", 1)
    size = sum(path.stat().st_size for path in index.iterdir()) / 1e6
    yield Row("index of 100,000 documents", "one process", f"{_cost(build)}; {size:.0f} MB on disk")
    query.write_text(texts[777])
    search = bench.quillprint("reuse", query, "--index", index, "--json")
    assert [line["b"] for line in search.lines] == ["777"]
    share = _share(search.cpu_seconds, build)
    yield Row("one query against it", "whole process", share, "", "1/100")
    qp.reuse(texts[888], index=index)
    started = time.process_time()
    qp.reuse(texts[777], index=index)
    share = _share(time.process_time() - started, build)
    yield Row("one query against it", "from Python", share, "", "1/100")


def _share(seconds, build):
    return f"{seconds:.2f} s of CPU: 1/{build.cpu_seconds / seconds:.0f} of the build"


def _cost(run):
    return f"{run.seconds:.2f} s ({run.cpu_seconds:.2f} s of CPU), {run.megabytes:.0f} MB"


def invent(data, documents, length=400):
    """Each word is drawn from those that follow the one before it somewhere in the novels."""
    words = " ".join(novel.text for novel in qp.read(data / "authors/en")).split()
    types, ids = np.unique(np.array(words, object), return_inverse=True)
    order = np.argsort(ids, kind="stable")
    starts, counts = np.searchsorted(ids[order], np.arange(len(types))), np.bincount(ids)
    random = np.random.default_rng(documents)
    drawn = np.empty((length, documents), np.int32)
    drawn[0] = random.choice(ids, documents)
    for place in range(1, length):
        last = drawn[place - 1]
        drawn[place] = ids[(order[starts[last] + random.integers(counts[last])] + 1) % len(ids)]
    drawn[100:200, 1::100] = drawn[250:350, ::100]
    return [" ".join(types[column]) for column in drawn.T]
