"""Choose the weights of the segmenter `cohesion`: python -m benchmarks.tune_segment DATA

A logistic regression on single cuts gives a start. The weights are then moved so that each
document's best set of cuts is more often the true one. Every language is first held out in turn.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

import attrs
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

import quillprint as qp
from benchmarks.spliced import LANGUAGES, Case, Shelf, paragraphs
from quillprint.segmentation.measures import match_changes
from quillprint.segmentation.truth import Truth
from quillprint.segmentation.units import lay_out
from quillprint_plugins.segmenters import boundaries
from quillprint_plugins.segmenters.cohesion import Cohesion
from quillprint_plugins.segmenters.self_similarity import FEWEST_BLOCKS
from quillprint_plugins.segmenters.views import Presence

# How much a document of each kind counts. False cuts in one work cost most. The join of two books
# by one author is a change of source, so a cut there is hardly an error.
COSTS = {"mixed": 2, "one-book": 3, "two-books": 0.3, "whole": 3, "insertion": 1.2}
COSTS |= {"joined": 0.7, "excerpt": 1.5, "essay": 1}
NAMELESS = ", without names"
COSTS |= {kind + NAMELESS: cost for kind, cost in COSTS.items()}


@dataclass
class Sample:
    language: str
    kind: str
    truth: np.ndarray  # for each bound between blocks
    proposed: list[int]
    measure: object

    def stages(self, weights):
        return list(
            boundaries.eliminate(self.proposed, lambda *c: weights.evidence(self.measure(*c)))
        )

    def tally(self, cuts):
        found = np.isin(np.arange(len(self.truth)), list(cuts))
        return match_changes(self.truth, found, 1), self.truth.sum(), len(cuts)

    def triples(self, cuts):
        bounds = [0, *cuts, len(self.truth) - 1]
        return list(zip(bounds, bounds[1:], bounds[2:], strict=False))


def cases(data, language):
    for line in (data / "style" / f"spliced-{language}.jsonl").read_text("utf-8").split("\n")[:-1]:
        record = json.loads(line)
        cuts = (np.flatnonzero(record["changes"]) + 1).tolist()
        yield Case(language, record["kind"], record["text"].split("\n"), cuts)
    shelf = Shelf(data, language, "tuning")
    for work, units in shelf.works.items():
        yield shelf.case("whole", units)
        yield shelf.insertion(work)
        yield shelf.insertion(work, shelf.random.choice([800, 1500, 2500]))
    for _ in range(50):
        sizes = shelf.random.choices([300, 500, 800, 1500, 3000, 4000], k=3)
        yield shelf.joined(sizes[: shelf.random.choice([2, 2, 3])])
        yield shelf.joined([shelf.random.choice([500, 800, 1200, 2500, 5000])])
    if language == "en":
        for essay in sorted((data / "federalist" / "known").glob("*/*")):
            yield Case(language, "essay", paragraphs(essay), [])


def sample(case, profile, truth, suffix):
    window = profile.window(np.arange(len(profile.blocks)))
    proposed = boundaries.propose(window, profile.blocks.starts >= 0)
    return Sample(case.language, case.kind + suffix, truth, proposed, cache(window.measure))


def samples(data, language):
    chosen = list(cases(data, language))
    documents = [qp.Document(case.kind, case.text) for case in chosen]
    recipe = qp.load_recipe("segment", {"language": language})
    texts = recipe.language_of(documents).tokenizer.tokenize(documents)
    for case, text in zip(chosen, texts, strict=True):
        known = Truth(text.document, np.array(case.changes, bool)).labelled(lay_out(text, "line"))
        blocks = Cohesion().blocks(known.units)
        if len(blocks) >= FEWEST_BLOCKS and len(list(boundaries.windows(len(blocks)))) == 1:
            (profile,) = Cohesion().profiles([blocks])
            truth = np.zeros(len(blocks) + 1, bool)
            for bound in known.units.bounds[1:-1][known.changes]:
                truth[np.abs(blocks.bounds - bound).argmin()] = True
            yield sample(case, profile, truth, "")
            # Essays and reports have no cast, so some documents come again without their names.
            if len(text) % 3 == 0 and case.kind not in ("two-books", "essay"):
                nobody = Presence(np.zeros(0, int), np.zeros(len(blocks) + 1, int))
                features = attrs.evolve(profile.features, names=nobody)
                yield sample(case, attrs.evolve(profile, features=features), truth, NAMELESS)


def by_single_cuts(chosen, weights):
    rows, labels, costs = [], [], []
    for sample in chosen:
        triples = sorted({t for cuts in sample.stages(weights) for t in sample.triples(cuts)})
        repeats = Counter(cut for _, cut, _ in triples)
        for start, cut, end in triples:
            is_true = sample.truth[cut - 1 : cut + 2].any()
            if is_true or not sample.truth[start + 2 : end - 1].any():
                rows.append(sample.measure(start, cut, end))
                labels.append(is_true)
                costs.append(COSTS[sample.kind] / repeats[cut] ** 0.5)
    model = LogisticRegression(C=2, solver="newton-cholesky").fit(rows, labels, costs)
    return boundaries.CutWeights(*model.coef_[0], model.intercept_[0] + 1.2, -2.5, 0), np.std(
        rows, axis=0
    )


def by_documents(chosen, start, spread):
    """Raise the expected F1 of a set drawn by the softmax of its evidence, staying near `start`."""
    rows, gains, sizes = [], [], []
    for sample in chosen:
        sets = sample.stages(start)[-8:]
        rows.append(np.zeros(len(spread) + 3))
        gains.append(not sample.truth.any())
        for cuts in sets:
            sums = np.sum([sample.measure(*t) for t in sample.triples(cuts)], axis=0)
            rows.append([*sums, len(cuts), 1, np.log((len(sample.truth) - 1) / boundaries.USUAL)])
            matched, true, found = sample.tally(cuts)
            gains.append(2 * matched / (true + found))
        sizes.append(len(sets) + 1)
    rows, gains, firsts = np.array(rows), np.array(gains), [0, *accumulate(sizes)][:-1]
    owner = np.repeat(np.arange(len(sizes)), sizes)
    costs = np.array([COSTS[sample.kind] for sample in chosen])
    origin, scale = np.array(attrs.astuple(start)), np.append(spread, [1, 1, 1])

    def loss(step):
        scores = rows @ (origin + step / scale)
        chances = np.exp(scores - np.logaddexp.reduceat(scores, firsts)[owner])
        expected = np.add.reduceat(chances * gains, firsts)
        pull = (costs / (expected + 0.2))[owner] * chances * (gains - expected[owner])
        return 2 * step @ step - costs @ np.log(expected + 0.2), 4 * step - rows.T @ pull / scale

    step = minimize(loss, np.zeros(len(origin)), jac=True, method="L-BFGS-B").x
    return boundaries.CutWeights(*(origin + step / scale).round(2).tolist())


def tune(chosen):
    return by_documents(chosen, *by_single_cuts(chosen, boundaries.CutWeights()))


def report(title, chosen, weights_for):
    totals = defaultdict(lambda: np.zeros(6))
    for sample in chosen:
        weights = weights_for[sample.language]
        cuts = boundaries.best(sample.stages(weights), weights.threshold(len(sample.truth) - 1))
        matched, true, found = sample.tally(cuts)
        totals[sample.kind] += matched, true, found, 1, found > 0, matched == true
    print(title)
    for kind, (matched, true, found, count, cut, whole) in totals.items():
        line = f"  {kind}: {count:.0f} documents, cut {cut / count:.3f}"
        if true:
            line += f", F1 {2 * matched / (true + found):.3f}, all found {whole / count:.3f}"
        print(line)


def main(data):
    chosen = [sample for language in LANGUAGES for sample in samples(data, language)]
    held_out = {out: tune([s for s in chosen if s.language != out]) for out in LANGUAGES}
    report("Each language held out:", chosen, held_out)
    weights = tune(chosen)
    report("All together:", chosen, dict.fromkeys(LANGUAGES, weights))
    print(weights)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
