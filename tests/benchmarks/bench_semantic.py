"""Translated and paraphrased copies.

The recipe `reuse-semantic`, which needs the extra `semantic`; the peer column has the default
recipe unless it names another. Its constants were chosen on these corpora, with cross-validation
over documents and languages. The further translations are made from the parallel news as the
translated corpus is. Honest answers are the pupils' own essays, without the near duplicates among
them, and the short answers that are labelled `non`; not all of their pairs share a prompt. For
speed, essays and sources are 1,000 words of Reuters news each, and every essay holds five sentences
of one source. The peer embeds a twentieth of the files, and that part of its time is scaled up.
The indexes are of news sentences with random vectors, which take no hours to make and are the
hardest case for the graph.
"""

import csv
import json
import random
import re
import shutil
import time
from pathlib import Path

import attrs
import numpy as np

import quillprint as qp
from benchmarks.harness import HERE, Row, Run, speed
from quillprint_plugins.features.sentence_units import units_of
from quillprint_plugins.reuse.semantic.detector import Semantic

_RECIPE = "reuse-semantic"
_LANGUAGES = "fra pol arb hin jpn hun ell vie tha kor heb ukr spa swe khm"
# The language of the sources, those of the copies, and a folder of further sources.
_FURTHER = {
    "15 further languages": ("eng", _LANGUAGES, None),
    "Italian into 3 unseen languages": ("ita", "nld por slk", None),
    "Russian into Czech, among 1,500 Czech sources": ("rus", "ces", "reuse/czech-news/documents"),
}
# Essays that one pupil handed in more than once.
_DUPLICATES = "polished-38", "polished-41", "polished-43"


def _metrics(bench, folder, recipe):
    run = bench.quillprint("evaluate", folder, "--recipe", recipe, "--json", once=True)
    return run.lines[0]["metrics"]


def _scores(bench, name, folder, targets):
    ours, default = (_metrics(bench, folder, recipe) for recipe in (_RECIPE, "reuse"))
    for (key, measure), target in zip(
        (("f1", "pair F1"), ("passage_f1", "F1 of characters")), targets, strict=False
    ):
        yield Row(name, measure, ours[key], default[key], target)


def measure_copies(bench):
    yield from _scores(bench, "translated", bench.data / "reuse/translated", ("0.98", "0.95"))
    for name, (original, languages, bystanders) in _FURTHER.items():
        folder = _translations(bench, bench.scratch / original, original, languages)
        if bystanders:
            for path in (bench.data / bystanders).iterdir():
                shutil.copyfile(path, folder / "sources" / path.name)
        yield from _scores(bench, name, folder, ("", ""))
    yield from _scores(bench, "rewritten", bench.data / "reuse/rewritten", ("0.94",))
    yield from _scores(bench, "short answers", bench.data / "reuse/short-answers", ("no lower",))


def measure_news(bench):
    yield from _scores(bench, "Czech news", bench.data / "reuse/czech-news", ("no lower",))


def _translations(bench, folder, original, languages):
    def articles(language):
        lines = (bench.data / f"parallel/{language}.jsonl").read_text("utf-8").splitlines()
        return {(record := json.loads(line))["id"]: record["text"].split("\n") for line in lines}

    originals, draw, truth = articles(original), random.Random(1), []
    ids = sorted(originals)
    draw.shuffle(ids)
    sources, hosts = ids[:30], ids[30:]
    texts = {f"sources/{id}.txt": " ".join(originals[id]) for id in sources}
    for language in languages.split():
        translated, space = articles(language), " " * (language != "jpn")
        for number, host in enumerate(draw.sample(hosts, 18)):
            own, name = translated[host][:12], f"{language}-{number}.txt"
            if number % 3:
                source = draw.choice([id for id in sources if len(originals[id]) > 4])
                size = min(draw.randint(3, 8), len(originals[source]))
                first, at = (
                    draw.randint(0, len(originals[source]) - size),
                    draw.randint(1, len(own)),
                )
                passage = {
                    "b": _span(originals[source], first, size, " "),
                    "a": _span(
                        own := own[:at] + translated[source][first : first + size] + own[at:],
                        at,
                        size,
                        space,
                    ),
                }
                truth.append({"a": name, "b": f"{source}.txt", "passages": [passage]})
            texts[f"documents/{name}"] = space.join(own)
    _write(folder, texts | {"truth.jsonl": "\n".join(map(json.dumps, truth))})
    return folder


def _span(sentences, first, size, space):
    start = len(space.join([*sentences[:first], ""]))
    return [start, start + len(space.join(sentences[first : first + size]))]


def _write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def measure_innocent(bench):
    with (bench.data / "reuse/short-answers/truth.csv").open() as file:
        honest = {row["file"] for row in csv.DictReader(file) if row["category"] == "non"}
    answers = qp.read(bench.data / "reuse/short-answers/answers")
    essays = qp.read(bench.data / "reuse/rewritten/sources")
    novels = [
        attrs.evolve(work, text=work.text[3000:15000])
        for language in ("en", "ru", "cs", "de")
        for author in sorted((bench.data / "authors" / language).iterdir())[:8]
        for work in qp.read(min(author.iterdir()))
    ]
    for name, texts, target in (
        ("pupils' essays", [t for t in essays if Path(t.id).name[:11] not in _DUPLICATES], "0.1%"),
        ("honest short answers", [t for t in answers if Path(t.id).name in honest], "0.1%"),
        ("12,000 characters of unrelated novels", novels, "0"),
    ):
        pairs = f"false pairs of {len(texts) * (len(texts) - 1) // 2:,}"
        yield Row(name, pairs, len(qp.reuse(texts, recipe=_RECIPE)), len(qp.reuse(texts)), target)


def _news(bench):
    """Lists of sentences of about 1,000 words, each journalist's in a row."""
    texts, words = [[]], 0
    for article in qp.read(bench.data / "authors/en-news"):
        for sentence in re.split(r"(?<=[.!?])\s+", article.text.strip()):
            if words >= 1000:
                texts, words = [*texts, []], 0
            texts[-1].append(sentence)
            words += len(sentence.split())
    return texts


def measure_paragraphs(bench):
    folder, news, pairs = bench.data / "reuse/rewritten", _news(bench), []
    for n, line in enumerate((folder / "truth.jsonl").read_text().splitlines()):
        if (pair := json.loads(line))["relation"] == "copied":
            sides = (f"documents/{pair['a']}", news[n]), (f"sources/{pair['b']}", news[-2 - n])
            pairs.append([_within(name, folder, host) for name, host in sides])
    true, (texts, sources) = {(a.id, b.id) for a, b in pairs}, map(list, zip(*pairs, strict=True))
    found = (
        sum((pair.a, pair.b) in true for pair in qp.reuse(texts, sources, recipe=recipe))
        for recipe in (_RECIPE, "reuse")
    )
    yield Row("rewritten, each side within 1,000 words of news", f"found of {len(pairs)}", *found)


def _within(name, folder, host):
    parts = " ".join(host[:20]), (folder / name).read_text("utf-8"), " ".join(host[20:])
    return qp.Document(name, "\n\n".join(parts))


def measure_speed(bench):
    news, draw = _news(bench), random.Random(0)
    essays, sources = news[:100], news[100:1100]
    copied = [draw.randrange(len(sources)) for _ in essays]
    texts = {f"sources/{n}.txt": " ".join(source) for n, source in enumerate(sources)}
    for n, (essay, source) in enumerate(zip(essays, copied, strict=True)):
        texts[f"essays/{n}.txt"] = " ".join(essay[:10] + sources[source][10:15] + essay[15:])
    _write(bench.scratch, texts)
    words = "reuse", bench.scratch / "essays", "--sources", bench.scratch / "sources"
    ours = bench.quillprint(*words, "--recipe", _RECIPE, "--json", once=True)
    sample = [bench.scratch / name for name in list(texts)[::20]]
    run = bench.python(HERE / "peers/embed_sentences.py", *sample, once=True)
    clock, processor = run.lines[0]
    peer = Run(run.seconds + 19 * clock, run.cpu_seconds + 19 * processor, run.megabytes, "")
    job = "100 essays, 1,000 sources"
    yield speed(job, ours, peer, "sentence-transformers", "3×")
    yield Row(job, "CPU time, memory", f"{ours.cpu_seconds:.0f} s, {ours.megabytes:,.0f} MB")
    found = {(Path(line["a"]).stem, Path(line["b"]).stem) for line in ours.lines}
    yield Row(job, "copies found", sum((str(n), str(s)) in found for n, s in enumerate(copied)))


@attrs.frozen
class _RandomVectors(Semantic):
    def embed(self, documents, tokenizer, workers):
        draw, texts = np.random.default_rng(len(documents[0].text)), tokenizer.tokenize(documents)
        return [draw.standard_normal((len(units_of(text)[1]), 384)) for text in texts]


def measure_index(bench):
    news, draw = _news(bench), random.Random(0)
    sentences = [sentence for text in news[100:] for sentence in text]
    query = bench.scratch / "essay.txt"
    query.write_text(" ".join(news[0]), "utf-8")
    recipe = attrs.evolve(qp.load_recipe(_RECIPE), detector=_RandomVectors())
    index, whole, inside = qp.Index(bench.scratch / "index", recipe), [], []
    for count in 1000, 9000:
        index.add([" ".join(draw.sample(sentences, 40)) for _ in range(count)])
        words = "reuse", query, "--index", index.path, "--recipe", _RECIPE
        whole.append(bench.quillprint(*words, once=True).cpu_seconds)
        for _ in range(2):
            started = time.process_time()
            qp.reuse(query, index=index, recipe=_RECIPE)
        inside.append(time.process_time() - started)
    for name, (small, large) in ("whole process", whole), ("a further call from Python", inside):
        times = f"{large:.1f} s against {small:.1f} s of CPU: {large / small:.1f}×"
        yield Row("one essay, an index of 10,000 against 1,000", name, times, "", "at most 3×")
