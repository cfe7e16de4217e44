"""PAN's problems and measures, and the further verifiers.

The PAN 2014 training sets are run through `evaluate` with the default recipe: five folds, with no
text on both sides of one, and a withheld ratio counted as 1. The further verifiers get
`evaluate`'s trials of 1,000 words against 3,000, four of each kind an author, and are compared by
the AUC of their bare scores. The package lambdag is given the sentences that quillprint masked,
and the same draws of reference sentences; its time includes no reading or masking.
"""

import json
import time
from statistics import mean

import quillprint as qp
from benchmarks.harness import Row, speed
from quillprint.verification.verifier import Case
from quillprint_plugins.languages.english import English

_PUBLISHED = {"auc": 0.877568, "c_at_1": 0.796195, "f1": 0.806912, "f05u": 0.820444}
_VERIFIERS = ("impostors", "rank-impostors", "generalised-unmasking", "lambdag")


def measure_measures(bench):
    (result,) = qp.evaluate(bench.data / "verify" / "pan20-scores")
    for name, value in _PUBLISHED.items():
        yield Row("pan20-scores", name, f"{result.metrics[name]:.6f}", f"PAN {value}", "equal")


def measure_pan(bench):
    found = []
    for folder in sorted((bench.data / "verify").glob("pan14-*")):
        found.append(metrics := qp.evaluate(folder, "verify")[0].metrics)
        figures = "{auc:.3f}, {cllr:.3f}, {false_same:.1%}, {unanswered:.1%}".format(**metrics)
        yield Row(folder.name, "AUC, Cllr, false `same`, withheld", figures)
    for name, target in (("auc", "0.87 or more"), ("cllr", "0.65 or less")):
        yield Row("pan14, mean of six", name, mean(m[name] for m in found), target=target)


def measure_verifiers(bench):
    for name in ("en", "ru", "zh"):
        folder, bare = bench.data / "authors" / name, {"calibrator": None}
        for result in qp.evaluate(folder, _VERIFIERS, overrides=bare, trials=4):
            figures = "{:.2f} ({:.2f}–{:.2f})".format(
                result.metrics["auc"], *result.intervals["auc"]
            )
            yield Row(f"{result.recipe}, authors/{name}", "AUC", figures)


def measure_speed_lambdag(bench):
    authors = sorted((bench.data / "authors" / "en").iterdir())
    own, other = English().tokenize(qp.read(authors[0])), English().tokenize(qp.read(authors[1]))
    known = own[0].chunks(3000)[1]
    questioned = [text.chunks(1000)[1] for text in (own[1], other[0], other[1])]
    reference = English().tokenize(qp.read(*authors[2:]))
    method = qp.load_recipe("lambdag").verifier
    scorer, cases = method.fit(reference), [Case(text, (known,)) for text in questioned]
    scorer.score(cases[:1])
    started = time.process_time()
    scores = [score.value for score in scorer.score(cases)]
    seconds = (time.process_time() - started) / len(cases)

    def masked(text):
        return [
            method.masking.symbols(sentence).strings() for sentence in text.split(text.sentences)
        ]

    given = {
        "seed": method.seed,
        "problems": [[masked(text), masked(known)] for text in questioned],
        "reference": [sentence for text in reference for sentence in masked(text)],
    }
    (bench.scratch / "masked.json").write_text(json.dumps(given))
    peer = bench.peer("lambdag_scores.py", bench.scratch / "masked.json")
    gap = max(abs(ours - line["score"]) for ours, line in zip(scores, peer.lines, strict=True))
    yield Row("LambdaG", "largest difference in score", f"{gap:.0e}", "lambdag", "agrees")
    theirs = mean(line["cpu_seconds"] for line in peer.lines)
    ours = f"{seconds:.3f} s: {theirs / seconds:.0f}×"
    yield Row("LambdaG, one problem", "CPU time", ours, f"lambdag {theirs:.1f} s", "50×")

    paths = [bench.scratch / f"{number}.txt" for number in range(len(cases) + 1)]
    for path, text in zip(paths, [known, *questioned], strict=True):
        path.write_text(text.text, "utf-8")
    for author in authors[2:]:
        (bench.scratch / "others").mkdir(exist_ok=True)
        (bench.scratch / "others" / author.name).symlink_to(author)
    command = "verify", *paths[1:], "--known", paths[0], "--recipe", "lambdag"
    command += "--reference", bench.scratch / "others"
    run = bench.quillprint(*command, "--set", "calibrator=none")
    yield speed("LambdaG, three problems", run, peer, "lambdag")
    run = bench.quillprint(*command)
    yield speed("the same, calibrated on 200 trials or more", run, peer, "lambdag, uncalibrated,")
