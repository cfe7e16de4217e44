"""Counting.

Against scikit-learn's `CountVectorizer`, in one process, on texts that are in memory. Both are
given the text with its typesetting undone, and the counts are checked to be the same. Our time is
given twice: from the strings, and from tokens, which a job makes once for all of its features.
"""

import timeit

from sklearn.feature_extraction.text import CountVectorizer

import quillprint as qp
from benchmarks.harness import Row
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.words import Words
from quillprint_plugins.languages.generic import Generic

LETTERS = r"[^\W\d_]"
JOBS = {
    "words": (Words(), {"token_pattern": rf"{LETTERS}+(?:'{LETTERS}+)*"}, "5×"),
    "character 4-grams": (
        Characters(),
        {"analyzer": "char", "ngram_range": (4, 4), "lowercase": False},
        "10×",
    ),
}
LARGE = """
import sys, quillprint as qp
recipe = qp.load_recipe("impostors", {"verifier.features.use": sys.argv[4]})
print(qp.verify(*map(qp.read, sys.argv[1:4]), recipe=recipe).score)
"""


def best(work):
    return min(timeit.repeat(work, number=1, repeat=3))


def compare(name, corpus, documents):
    extractor, options, target = JOBS[name]
    texts, vectorizer = [document.text for document in documents], CountVectorizer(**options)
    features, counts = (
        extractor.measure(Generic().tokenize(documents)),
        vectorizer.fit_transform(texts),
    )
    assert list(features.names) == vectorizer.get_feature_names_out().tolist()
    assert (features.sparse() != counts).nnz == 0
    theirs = best(lambda: CountVectorizer(**options).fit_transform(texts))
    whole = best(lambda: extractor.measure(Generic().tokenize(documents)))
    counting = whole - best(lambda: Generic().tokenize(documents))
    ours = f"{whole:.3f} s: {theirs / whole:.1f}×; from tokens {theirs / counting:.1f}×"
    return Row(f"{name}, {corpus}", "time", ours, f"scikit-learn {theirs:.2f} s", target)


def measure_speed(bench):
    digits = dict.fromkeys(map(ord, "0123456789¼½¾"), "")
    for corpus in ("en", "en-news", "ru"):
        read = qp.read(bench.data / "authors" / corpus)
        documents = [qp.Document(d.id, d.text.translate(digits)) for d in read]
        for _ in range(3):  # Dashes that come to stand together are one dash the next time.
            texts = Generic().tokenize(documents)
            documents = [qp.Document("", "".join(text.characters().strings())) for text in texts]
        for name in JOBS:
            yield compare(name, corpus, documents)


def measure_memory(bench):
    novels = "\n\n".join(d.text for d in qp.read(bench.data / "authors" / "en"))
    (large := bench.scratch / "large.txt").write_text((novels * 25)[:50_000_000], "utf-8")
    known = bench.data / "federalist" / "known"
    for features in ("words", "characters"):
        run = bench.python("-c", LARGE, large, known / "madison", known, features)
        figures = f"{run.megabytes:.0f} MB, {run.seconds:.1f} s"
        yield Row(f"a 50 MB text, {features}", "peak memory", figures, "", "1,000 MB")
