"""Segmentation

The default recipe is run as installed, with one threshold for all languages. Its weights were
chosen on these novels (`python -m benchmarks.tune_segment DATA`, which also holds each language
out); the insertions here are drawn afresh. F1 allows one unit of error. `segment-trained` is
fitted on four fifths of each PAN 2024 training set and measured on every fifth document. The peer
is ruptures' KernelCPD on scikit-learn's tf-idf of the 2,000 commonest character 3-grams.
"""

import json
import re
from collections import Counter

import numpy as np

import quillprint as qp
from benchmarks.harness import Row, speed
from benchmarks.spliced import LANGUAGES, Shelf, paragraphs
from quillprint.segmentation.measures import f1, match_changes


def _records(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def _each(texts, unit):
    return list(qp.load_recipe("segment").segment_each(texts, unit, qp.Workers(1)))


def _by_language(values, form):
    return ", ".join(f"{language} {value:{form}}" for language, value in values.items())


def measure_spliced(bench):
    counts = {}
    for language in LANGUAGES:
        records = _records(bench.data / "style" / f"spliced-{language}.jsonl")
        for record, result in zip(
            records, _each([r["text"] for r in records], "line"), strict=True
        ):
            truth, found = record["changes"], result.changes
            row = match_changes(truth, found, 1), sum(truth), sum(found), any(found), 1
            counts.setdefault((language, record["kind"]), []).append(row)

    def total(kinds, languages=LANGUAGES):
        return np.sum([row for a in languages for b in kinds for row in counts[a, b]], axis=0)

    fair = ["mixed", "one-book"]
    each = {language: f1(*total(fair, [language])[:3]) for language in LANGUAGES}
    yield Row("spliced, mixed and one-book", "F1", f1(*total(fair)[:3]), target="0.845; aim 0.90")
    yield Row("the same, by language", "F1", _by_language(each, ".3f"))
    yield Row("spliced, mixed alone", "F1", f1(*total(["mixed"])[:3]))
    yield Row("spliced, any cut in two-books an error", "F1", f1(*total([*fair, "two-books"])[:3]))
    for kind, target in (("one-book", "at most 0.10"), ("two-books", "")):
        yield Row(f"spliced, {kind}", "share cut", np.divide(*total([kind])[3:]), target=target)


def measure_insertions(bench):
    whole, found, errors = {}, {}, Counter()
    for language in LANGUAGES:
        shelf = Shelf(bench.data, language, "benchmark")
        whole[language] = [bool(r.cuts) for r in _each(list(shelf.works), "paragraph")]
        cases = [shelf.insertion(work) for work in shelf.works]
        found[language] = []
        for case, result in zip(cases, _each([case.text for case in cases], "line"), strict=True):
            ends = [match_changes(case.changes, result.changes, within) for within in (0, 1, 2)]
            found[language].append(ends[2] == 2)
            errors.update({within: ends[within] == 2 for within in (0, 1, 2)})
            errors["alone"] += ends[2] == len(result.cuts) == 2
            groups = [segment.group for segment in result.segments]
            errors["grouped"] += ends[2] == 2 and groups == [0, 1, 0]
    count = sum(map(len, whole.values()))
    job = f"{count} files of 10,000 words"
    yield Row(job, "share cut", sum(map(sum, whole.values())) / count, target="at most 0.15")
    shares = {language: np.mean(values) for language, values in whole.items()}
    yield Row("the same, by language", "share cut", _by_language(shares, ".2f"))
    job = "1,500 words put into each"
    yield Row(job, "both ends within 2 paragraphs", errors[2] / count, target="0.75")
    shares = {language: np.mean(values) for language, values in found.items()}
    yield Row("the same, by language", "both ends within 2", _by_language(shares, ".2f"))
    yield Row(job, "both ends within 1 paragraph", errors[1] / count)
    yield Row(job, "both ends exactly", errors[0] / count)
    yield Row(job, "within 2, and no other cut", errors["alone"] / count)
    yield Row(job, "that, and the two outer parts in one group", errors["grouped"] / count)


def measure_joins(bench):
    for words in (500, 1500, 5000):
        counts = []
        for language in LANGUAGES:
            shelf = Shelf(bench.data, language, "benchmark")
            cases = [shelf.joined([words, words]) for _ in range(12)]
            for case, result in zip(cases, _each([c.text for c in cases], "line"), strict=True):
                counts.append((match_changes(case.changes, result.changes, 2), len(result.cuts)))
        matched, cuts = np.sum(counts, axis=0).tolist()
        job = f"{len(counts)} pairs of authors, {words:,} words each"
        found = f"{matched / len(counts):.2f}; {(cuts - matched) / len(counts):.2f}"
        yield Row(job, "joins found within 2 paragraphs; other cuts a pair", found)


def measure_long(bench):
    chapters = [document.text for document in qp.read(bench.data / "hongloumeng")]
    bare = [re.sub(r"[^\w\n]", " ", chapter) for chapter in chapters]
    for name, texts in (("Hongloumeng", chapters), ("the same without punctuation", bare)):
        cuts = sorted(qp.segment(texts, "file").cuts, key=lambda cut: -cut.strength)
        after = ", ".join(f"{cut.at} ({cut.strength:.1f})" for cut in cuts)
        yield Row(name, "cuts after chapter (strength)", after, target="80 first; at most three")
    known = bench.data / "federalist" / "known"
    for name, folders in (
        ("Hamilton's 51 essays", ["hamilton"]),
        ("then Madison's 14", ["hamilton", "madison"]),
    ):
        cuts = qp.segment([known / folder for folder in folders], "file").cuts
        yield Row(name, "cuts after essay", ", ".join(str(cut.at) for cut in cuts) or "none")


def measure_trained(bench):
    for name, target in (("easy", "0.94"), ("medium", "0.80"), ("hard", "0.69")):
        lines = list(map(json.dumps, _records(bench.data / "style" / f"pan24-{name}.jsonl")))
        known, held = bench.scratch / f"{name}-known.jsonl", bench.scratch / f"{name}-held.jsonl"
        known.write_text("\n".join(line for n, line in enumerate(lines, 1) if n % 5))
        held.write_text("\n".join(lines[4::5]))
        (result,) = qp.evaluate(known, "segment-trained", test=held, workers=qp.Workers(1))
        yield Row(f"PAN 2024 {name}", "macro-F1", result.metrics["macro_f1"], target=target)


def _long_file(bench, language, count):
    """Paragraphs of the novels one after another; where they run out, they come again."""
    works = sorted((bench.data / "authors" / language).glob("*/*"))
    units = [unit for work in works for unit in paragraphs(work)]
    path = bench.scratch / f"{language}-{count}.txt"
    path.write_text("\n\n".join((units * (count // len(units) + 1))[:count]), "utf-8")
    return path


def measure_speed(bench):
    for language in ("en", "ru", "zh"):
        path = _long_file(bench, language, 5000)
        ours = bench.quillprint("segment", path, "--json")
        peer = bench.peer("kernel_cpd.py", path)
        yield speed(f"5,000 paragraphs, {language}", ours, peer, "ruptures", "2×")


def measure_speed_growth(bench):
    paths = [_long_file(bench, "en", count) for count in (5000, 50_000)]
    small, large = (bench.quillprint("segment", path, "--json") for path in paths)
    job = "50,000 paragraphs against 5,000"
    yield Row(job, "size", f"{paths[1].stat().st_size / paths[0].stat().st_size:.1f}×")
    yield Row(
        job, "CPU time", f"{large.cpu_seconds / small.cpu_seconds:.1f}×", target="12× at most"
    )
    memory = f"{large.megabytes / small.megabytes:.1f}× ({large.megabytes:.0f} MB)"
    yield Row(job, "memory", memory, target="12× at most")
