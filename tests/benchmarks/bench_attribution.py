"""Attribution.

Errors are shares of 1,000-word texts from works that the candidates lack. In each of three rounds
one work of every author who has several is held out (for the news, a third of the articles,
joined). "Unequal" is one round in which each author keeps one or two works at random, and two in
five only 3,000 words. The SVM is scikit-learn's, with balanced classes, on sublinear tf-idf of
character 3- and 4-grams of 1,000-word slices. The default's settings were chosen on these same
sets, and these errors take the set as closed. For the open set, every other author is a candidate
and the rest are outsiders, both ways round; with a reference, half of those are the reference
instead. The novels' rates are the mean of five languages.
"""

import shutil

import numpy as np

import quillprint as qp
from benchmarks.harness import Row, speed
from benchmarks.peers.attribution_svm import svm
from quillprint.reading.texts import by_author
from quillprint.recipes.language import choose_language
from quillprint_plugins.features.sentence_parameters import PER_TOKEN
from quillprint_plugins.languages.russian import Russian

SETS = ("en", "de", "ru", "cs", "zh", "en-news")
WORDS = 1000
DELTAS = ("burrows-delta", "cosine-delta", "eder-delta", "quadratic-delta")
OPEN_RATES = {
    "outsiders_named": ("outsiders named", "at most 0.25"),
    "insiders_right": ("insiders named rightly", "0.70"),
    "confident_right": ("right of those named at 90% or more", "0.90"),
}
RULES = [f"marusenko-{rule}" for rule in ("t-test", "euclidean", "probabilistic", "fisher")]


def works_of(bench, name):
    """Each author's works, a work being a list of documents."""
    authors = by_author(qp.read(bench.data / "authors" / name))
    size = 17 if name == "en-news" else 1
    return {a: [own[i : i + size] for i in range(0, len(own), size)] for a, own in authors.items()}


def cut(works):
    """The 1,000-word texts of these works."""
    whole = [qp.Document(w[0].id, "\n\n".join(d.text for d in w), w[0].author) for w in works]
    tokens = choose_language(qp.load_recipe("attribute"), whole).tokenizer.tokenize(whole)
    return [
        qp.Document(f"{text.document.id}#{n}", chunk.text, text.document.author)
        for text in tokens
        for n, chunk in enumerate(text.chunks(WORDS))
    ]


def rounds(authors):
    for held in range(3):
        tested = [own[held] for own in authors.values() if len(own) > max(held, 1)]
        yield [work for own in authors.values() for work in own if work not in tested], tested


def unequal_rounds(authors):
    random, known, tested = np.random.default_rng(0), [], []
    for own in authors.values():
        works = [own[i] for i in random.permutation(len(own))]
        kept = random.integers(1, max(min(len(own), 3), 2))
        known += [cut(works[:1])[:3]] if random.random() < 0.4 else works[:kept]
        tested += works[kept:]
    yield known, tested


def by_recipe(recipe, **overrides):
    def attribute(known, texts):
        fitted = qp.load_recipe(recipe, overrides).fit([d for work in known for d in work])
        return [result.author for result in fitted.solve(texts, qp.Workers(jobs=1), closed=True)]

    return attribute


def by_svm(known, texts):
    slices = cut(known)
    model = svm().fit([d.text for d in slices], [d.author for d in slices])
    return model.predict([d.text for d in texts])


def errors(splits, methods):
    wrong = []
    for known, tested in splits:
        texts = cut(tested)
        true = np.array([text.author for text in texts])
        wrong.append([np.array(method(known, texts)) != true for method in methods])
    return np.hstack(wrong).mean(axis=1)


def error_rows(bench, split, label, targets):
    methods = by_recipe("attribute"), by_recipe("cosine-delta"), by_svm
    table = [errors(split(works_of(bench, name)), methods) for name in SETS]
    ours, delta, peer = mean = np.mean(table, axis=0)
    for name, row in zip((*SETS, "mean of six"), (*table, mean), strict=True):
        yield Row(f"{name}{label}", "error", row[0], f"cosine Delta {row[1]:.3f}, SVM {row[2]:.3f}")
    yield Row(f"mean of six{label}", "error over cosine Delta's", ours / delta, "", targets[0])
    yield Row(f"mean of six{label}", "error over the SVM's", ours / peer, "", targets[1])


def measure_accuracy(bench):
    yield from error_rows(bench, rounds, "", ("at most 0.5", "at most 0.65"))


def measure_unequal(bench):
    *_, mean, _, _ = error_rows(bench, unequal_rounds, ", unequal", ("", ""))
    yield mean


def measure_federalist(bench):
    papers = bench.data / "federalist"
    for recipe in ("attribute", "cosine-delta"):
        fitted = qp.load_recipe(recipe).fit(papers / "known")
        madison = sum(result.author == "madison" for result in fitted.solve(papers / "disputed"))
        yield Row(f"Federalist, `{recipe}`", "disputed papers to Madison", madison, "", "11 of 12")


def measure_two_suspects(bench):
    papers = bench.data / "federalist"
    fitted = qp.load_recipe("attribute").fit(
        {a: papers / "known" / a for a in ("hamilton", "madison")}
    )
    job = "Hamilton and Madison alone"
    named = [result.author for result in fitted.solve(papers / "disputed")]
    yield Row(job, "disputed papers to Madison", named.count("madison"), "", "10 of 12")
    for label, texts, target in (
        ("Jay's 5 papers", papers / "known/jay", "at most 1"),
        ("42 novels", bench.data / "authors/en", "0"),
    ):
        count = sum(result.author is not None for result in fitted.solve(texts))
        yield Row(job, f"{label} given to either", count, "", target)


def measure_pan(bench):
    (closed,), (opened,) = (qp.evaluate(bench.data / "attribute" / y) for y in ("pan18", "pan19"))
    yield Row(
        "pan18", "macro F1 of the first-ranked", closed.metrics["closed_macro_f1"], "", "0.77"
    )
    yield Row("pan19", "open-set macro F1", opened.metrics["macro_f1"], "", "0.70")
    yield from open_rows("pan19", [opened.metrics[key] for key in OPEN_RATES])


def open_rows(job, rates):
    for (measure, target), rate in zip(OPEN_RATES.values(), rates, strict=True):
        yield Row(job, measure, float(rate), "", target)


def open_rates(authors, has_reference):
    answers = []
    for turn in (0, 1):
        candidates, others = authors[turn::2], authors[1 - turn :: 2]
        verifier = qp.load_recipe("verify").fit(others[1::2]) if has_reference else None
        fitted = qp.load_recipe("attribute").fit([own[1:] or own for own in candidates])
        held = [own for own in candidates if len(own) > 1] + others[:: 1 + has_reference]
        for r in fitted.solve(cut([own[0] for own in held]), qp.Workers(1), verifier=verifier):
            is_sure = r.author is not None and r.ranking[0].probability >= 0.9
            author = r.document.author
            answers.append((author in fitted.authors, bool(r.author), r.author == author, is_sure))
    inside, named, right, sure = np.array(answers).T
    return named[~inside].mean(), right[inside].mean(), right[sure].sum(), sure.sum()


def measure_open_set(bench):
    for job, names in (("novels", SETS[:-1]), ("en-news", SETS[-1:])):
        for label, has_reference in ((", open", False), (", open, `--reference`", True)):
            rates = [open_rates([*works_of(bench, name).values()], has_reference) for name in names]
            named, right, sure_right, sure = np.mean(rates, axis=0)
            yield from open_rows(job + label, (named, right, sure_right / sure))


def measure_own_texts(bench):
    folder, command = held_out(bench, "de", 3)
    for name, source in (("own", "known"), ("new", "test")):
        texts = cut([[work] for work in qp.read(folder / source)])[:200]
        (folder / name).mkdir()
        for number, text in enumerate(texts):
            (folder / name / f"{number}.txt").write_text(text.text, "utf-8")
    own, new = (bench.quillprint("attribute", folder / n, *command[2:]) for n in ("own", "new"))
    job = "200 slices of the candidates' own works, de"
    yield Row(job, "CPU time over other texts'", own.cpu_seconds / new.cpu_seconds, "", "at most 3")


def measure_marusenko(bench):
    (gold,) = Russian(annotated=True).tokenize(
        qp.read(bench.data / "treebanks/ru_gsd-ud-test.conllu")
    )
    (parsed,) = Russian().tokenize([qp.Document("plain", gold.document.text)])
    for name, target in (("subjects", "0.83"), ("agreed-attributes", "0.92")):
        true, found = (set(text.starts[PER_TOKEN[name](text)].tolist()) for text in (gold, parsed))
        f1 = 2 * len(true & found) / (len(true) + len(found))
        yield Row("Russian treebank, from plain text", f"{name}, F1", f1, "", target)
    three = {"attributor.features.parameters": ["words", "graphemes", "content-words"]}
    for result in qp.evaluate(bench.data / "authors/ru", RULES, overrides=three):
        shown = ", ".join(f"{result.metrics[key]:.3f}" for key in ("accuracy", "declined"))
        yield Row(f"ru, `{result.recipe}`, three parameters", "accuracy, declined", shown)


def measure_deltas(bench):
    papers = bench.data / "federalist"
    questioned, gaps = qp.read(papers / "disputed"), []
    fits = [
        qp.load_recipe(name, {"attributor.features.top": 500}).fit(papers / "known")
        for name in DELTAS
    ]
    known, asked = (
        fits[0].ranker.vectorizer.transform(fits[0].language.tokenizer.tokenize(texts)).dense()
        for texts in (fits[0].corpus.documents, questioned)
    )
    np.savez(bench.scratch / "z.npz", known=known, authors=fits[0].corpus.authors, questioned=asked)
    theirs = bench.peer("attribution_deltas.py", bench.scratch / "z.npz").lines
    for fitted, distances in zip(fits, theirs, strict=True):
        rankings = [sorted(r.ranking, key=lambda e: e.author) for r in fitted.solve(questioned)]
        scores = np.array([[entry.score for entry in ranking] for ranking in rankings])
        gaps.append(
            np.abs(fitted.recipe.attributor.similarity.identical - scores - distances).max()
        )
    yield Row("four Deltas, Federalist", "largest gap from bitig's distances", f"{max(gaps):.0e}")


def held_out(bench, name, every):
    """A set as two folders, and as the flat folder and the table that bitig reads."""
    folder, lines = bench.scratch / f"{name}-{every}", ["filename\tauthor\trole"]
    (folder / "flat").mkdir(parents=True)
    for author in sorted((bench.data / "authors" / name).iterdir()):
        for number, path in enumerate(sorted(author.iterdir()), 1):
            role = "known" if number % every else "test"
            (folder / role / author.name).mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / role / author.name)
            shutil.copy(path, folder / "flat" / f"{author.name}-{number}.txt")
            lines.append(f"{author.name}-{number}.txt\t{author.name}\t{role}")
    (folder / "authors.tsv").write_text("\n".join(lines) + "\n", "utf-8")
    return folder, ("attribute", folder / "test", "--candidates", folder / "known", "--json")


def measure_speed_delta(bench):
    for name in ("en", "ru", "zh", "en-news"):
        folder, command = held_out(bench, name, 10 if name == "en-news" else 2)
        ours = bench.quillprint(*command, "--recipe", "cosine-delta")
        options = "--method", "cosine", "-m", folder / "authors.tsv", "--test-filter", "role=test"
        peer = bench.run(bench.peers / "bin/bitig", "delta", folder / "flat", *options)
        yield speed(f"`cosine-delta`, {name}", ours, peer, "bitig", "5×")


def measure_speed_default(bench):
    for name, every in (("en-news", 10), ("en-news", 2), ("ru", 2), ("zh", 2)):
        folder, command = held_out(bench, name, every)
        peer = bench.peer("attribution_svm.py", folder / "test", folder / "known")
        job = f"`attribute`, {name}, 1 in {every} questioned"
        yield speed(job, bench.quillprint(*command), peer, "SVM", "2×" * (name == "en-news"))


def measure_scale(bench):
    """The slices are real news text, shuffled by sentence; only their authors are made up."""
    texts = [document.text for document in qp.read(bench.data / "authors/en-news")]
    lines = np.array([line for text in texts for line in text.splitlines() if line], object)
    random = np.random.default_rng(0)
    for candidates in (10, 100, 1000):
        folder = bench.scratch / str(candidates)
        for author in range(candidates):
            (folder / f"a{author}").mkdir(parents=True)
            for work in range(2):
                text = "\n".join(random.choice(lines, 202))
                (folder / f"a{author}/{work}.txt").write_text(text, "utf-8")
        questioned = min((bench.data / "federalist/disputed").iterdir())
        run = bench.quillprint("attribute", questioned, "--candidates", folder, "--json")
        slices = run.lines[0]["details"]["cross_validation"]["slices"]
        shown = f"{run.megabytes / 1000:.1f} GB, {run.cpu_seconds:.0f} s"
        job = f"{candidates:,} candidates, {slices:,} slices"
        yield Row(job, "peak memory, CPU time", shown, "", "8 GB" * (candidates == 1000))
