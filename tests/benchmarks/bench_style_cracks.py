"""The style-crack paper's recipes.

Spliced Chinese novels: F1 of changes, exact and within one paragraph. "K given" is the true number
of authors, on the 60 documents that have several; "K chosen" is on all 120, of which 30 come from
one book. Searched weights come from 3-fold cross-validation over documents, which share their 11
authors. The way families are scaled was chosen on 40 of these documents and 40 English ones.
Hongloumeng: 120 chapters in two clusters; the figure is the share of chapters on their
own side of 80/81, as the median and range over 10 seeds. One cluster for all would score 0.667.
The bundled thesaurus was written by a model that knows this novel, so its row is no blind test;
the row for the full Cilin is made where QUILLPRINT_CILIN names that file.
"""

import json
import os

import attrs
import numpy as np

import quillprint as qp
from benchmarks.harness import Row
from quillprint.segmentation.measures import f1, match_changes
from quillprint.segmentation.segmenter import Labelled, Training
from quillprint.segmentation.units import lay_out
from quillprint_plugins.languages.chinese import Chinese
from quillprint_plugins.segmenters.fusion import fuse
from quillprint_plugins.segmenters.kmeans import FamilyWeights

FAMILIES = [field.name for field in attrs.fields(FamilyWeights)]
FOLDS, SEEDS, FIRST_HAND = 3, 10, 80
F1 = "F1, exact / within one"


def spliced(bench):
    lines = (bench.data / "style" / "spliced-zh.jsonl").read_text("utf-8").strip().split("\n")
    records = list(map(json.loads, lines))
    texts = Chinese().tokenize([qp.Document(record["id"], record["text"]) for record in records])
    return [
        (record, Labelled(lay_out(text, "line").units, np.array(record["changes"], bool)))
        for record, text in zip(records, texts, strict=True)
    ]


def scores(documents, found):
    pairs = [(labelled.changes, cuts) for (_, labelled), cuts in zip(documents, found, strict=True)]
    true, given = (sum(side.sum() for side in sides) for sides in zip(*pairs, strict=True))
    matched = (sum(match_changes(*pair, within) for pair in pairs) for within in (0, 1))
    return " / ".join(f"{f1(count, true, given):.2f}" for count in matched)


def cracks(finder, record, labelled, k_given):
    k = len(set(record["authors"])) if k_given else None
    if hasattr(finder, "segmenter"):
        finder = attrs.evolve(finder, segmenter=attrs.evolve(finder.segmenter, k=k))
    else:
        finder = attrs.evolve(finder, k=k)
    return finder.segment([labelled.units])[0].found


def measure_chance(bench):
    mixed = [document for document in spliced(bench) if document[0]["kind"] == "mixed"]
    random = np.random.default_rng(0)
    labels = [random.integers(len(set(r["authors"])), size=len(d.units)) for r, d in mixed]
    found = [np.diff(drawn) != 0 for drawn in labels]
    yield Row("spliced-zh, K given, random clusters", F1, scores(mixed, found))


def measure_families(bench):
    mixed = [document for document in spliced(bench) if document[0]["kind"] == "mixed"]
    for chosen in [*([family] for family in FAMILIES), FAMILIES]:
        cells = []
        for name in ("style-cracks", "style-cracks-window"):
            left_out = dict.fromkeys(set(FAMILIES) - set(chosen))
            segmenter = attrs.evolve(qp.load_recipe(name).segmenter, **left_out)
            cells.append(scores(mixed, [cracks(segmenter, *document, True) for document in mixed]))
        job = f"spliced-zh, K given, {label(chosen)}"
        yield Row(job, F1, f"paragraphs {cells[0]}; windows {cells[1]}")


def measure_fusion(bench):
    documents = spliced(bench)
    mixed = [n for n, (record, _) in enumerate(documents) if record["kind"] == "mixed"]
    alone = [n for n, (record, _) in enumerate(documents) if record["kind"] == "one-book"]
    for name in ("style-cracks", "style-cracks-window"):
        segmenter = qp.load_recipe(name).segmenter
        fitted = [
            segmenter.fit(Training([d for n, (_, d) in enumerate(documents) if n % FOLDS != fold]))
            for fold in range(FOLDS)
        ]
        found = [cracks(fitted[n % FOLDS], *documents[n], True) for n in mixed]
        job = f"spliced-zh, `{name}`"
        yield Row(
            f"{job}, K given, searched weights", F1, scores([documents[n] for n in mixed], found)
        )
        for weights, finders in (("equal", [segmenter] * FOLDS), ("searched", fitted)):
            found = [cracks(finders[n % FOLDS], *d, False) for n, d in enumerate(documents)]
            cut = np.mean([found[n].any() for n in alone])
            result = f"{scores(documents, found)}; {cut:.0%}"
            yield Row(f"{job}, K chosen, {weights} weights", f"{F1}; one-book cut", result)
    means = (np.mean([finder.weights.get(family, 0) for finder in fitted]) for family in FAMILIES)
    weights = (f"{label([f])} {mean:.2f}" for f, mean in zip(FAMILIES, means, strict=True))
    yield Row("spliced-zh, the searched weights", "mean over the folds", ", ".join(weights))


def measure_hongloumeng(bench):
    segmenter = qp.load_recipe("hongloumeng").segmenter
    chapters = Chinese().tokenize(qp.read(bench.data / "hongloumeng"))
    features = {name: family.fit(chapters)[1] for name, family in segmenter.families.items()}
    later = np.arange(len(chapters)) >= FIRST_HAND
    unmarked = [family for family in FAMILIES if family != "punctuation"]
    choices = [*([family] for family in FAMILIES), FAMILIES, unmarked]
    if cilin := os.environ.get("QUILLPRINT_CILIN"):
        name = "synonyms of the full Cilin"
        features[name] = attrs.evolve(segmenter.synonyms, thesaurus=cilin).fit(chapters)[1]
        choices.append([name])
    for chosen in choices:
        rows = fuse([features[name] for name in chosen], [1] * len(chosen))
        runs = [attrs.evolve(segmenter, seed=seed).cluster(rows).labels for seed in range(SEEDS)]
        yield Row(f"Hongloumeng, {label(chosen)}", "chapters on their side", sides(runs, later))
    windows = qp.segment(
        qp.read(bench.data / "hongloumeng"),
        recipe="hongloumeng",
        overrides={"segmenter.window": 5, "segmenter.restarts": 10},
    )
    groups = np.concatenate([[part.group] * (part.end - part.start) for part in windows.segments])
    yield Row("Hongloumeng, all seven, windows", "the same, for one seed", sides([groups], later))


def sides(runs, later):
    shares = [max(np.mean(labels == later), np.mean(labels != later)) for labels in runs]
    spread = f" ({min(shares):.2f} to {max(shares):.2f})" if len(runs) > 1 else ""
    return f"{np.median(shares):.2f}{spread}"


def label(families):
    if len(families) == 1:
        return families[0].replace("_", " ")
    return "all seven" if families == FAMILIES else "all but punctuation"
