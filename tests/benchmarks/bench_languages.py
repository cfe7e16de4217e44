"""Languages

Words and sentences are scored on the test files of Universal Dependencies. A file's sentences are
joined as its spacing says, with a blank line where it marks a paragraph or a document. A word is a
token with a letter in it and counts if both its ends are right; a sentence counts by where it
ends. The rules were written with these files in view. Languages are found in the middle of each
text of the novels and of PAN's Dutch, Spanish and Greek problems. Speeds are the best of five
runs over the novels, in processor time, with dictionaries loaded; for Turkish, over its treebank.
"""

import time
from importlib import metadata, util
from importlib.util import cache_from_source
from pathlib import Path

from packaging.requirements import Requirement

import quillprint as qp
from benchmarks.harness import Row
from quillprint.text.detection import detect_language, installed_languages
from quillprint_plugins.languages.generic import Generic
from treebanks import TARGETS, f1, scores, sentence_ends, treebank


def measure_treebanks(bench):
    for name, (least_words, least_sentences) in TARGETS.items():
        gold, code = treebank(bench.data, name), name[:2]
        words, sentences = scores(installed_languages()[code], gold)
        yield Row(name, "words, F1", f"{words:.3f}", target=f"≥ {least_words}")
        peer = "" if code == "zh" else _peer(bench, gold, gold.text, code)
        yield Row(name, "sentences, F1", f"{sentences:.3f}", peer, f"≥ {least_sentences}")
        if code == "en":
            text = gold.text.replace("\n", " ")
            sentences = scores(installed_languages()[code], gold, text)[1]
            peer = _peer(bench, gold, text, code)
            yield Row(name, "sentences with no paragraph marked, F1", f"{sentences:.3f}", peer)


def measure_annotations(bench):
    for name in ("cs_pud", "ru_gsd", "tr_boun", "en_ewt", "zh_gsdsimp"):
        gold, tokenizer = treebank(bench.data, name), installed_languages()[name[:2]]
        (ours,) = tokenizer.tokenize([gold])
        (theirs,) = type(tokenizer)(annotated=True).tokenize([gold])
        layers = {"zh": ["class"], "ru": ["lemma", "class"]}.get(name[:2], ["lemma"])
        for layer in layers:
            found, right = (_by_span(t[t.is_word], t.words(layer)) for t in (ours, theirs))
            shared = found.keys() & right.keys()
            accuracy = sum(found[span] == right[span] for span in shared) / len(shared)
            yield Row(name, f"{layer} of words cut alike, accuracy", f"{accuracy:.3f}")
        if name == "ru_gsd" and util.find_spec("natasha"):
            for relation in ("nsubj", "amod"):
                arcs = (_by_span(t, t.syntax.relations).items() for t in (ours, theirs))
                found, right = ([s for s, r in a if r.startswith(relation)] for a in arcs)
                yield Row(name, f"relation {relation}, F1", f"{f1(found, right):.3f}")


def measure_detection(bench):
    served = [(code, d) for code in ("cs", "en", "ru", "zh") for d in _novels(bench, code)]
    others = [(None, document) for document in _novels(bench, "de")]
    for corpus in ("nl-essays", "es-articles", "el-articles"):
        paths = (bench.data / "verify" / f"pan14-{corpus}").glob("*/unknown.txt")
        others += [(None, qp.Document("", path.read_text("utf-8-sig"))) for path in paths]
    for job, texts in (("cs, en, ru, zh", served), ("de, nl, es, el", others)):
        for size in (100, 300, 3000):
            excerpts = [(c, d.text[max(len(d.text) - size, 0) // 2 :][:size]) for c, d in texts]
            right = sum(detect_language(qp.Document("", t)).code == c for c, t in excerpts)
            yield Row(job, f"right tokenizer from {size} characters", f"{right} of {len(texts)}")


def measure_speed(bench):
    for code, tokenizer in installed_languages().items():
        texts = [treebank(bench.data, "tr_boun")] * 20 if code == "tr" else _novels(bench, code)
        own, generic = _seconds(_words, tokenizer, texts), _seconds(_words, Generic(), texts)
        rate = sum(len(text.text.encode()) for text in texts) / own / 1e6
        if code == "zh":
            yield Row(code, "words", f"{rate:.1f} MB/s", target="≥ 5 MB/s")
        else:
            ours = f"{rate:.0f} MB/s: {own / generic:.2f}× the generic tokenizer's time"
            yield Row(code, "words", ours, target="≤ 1.5×")
        each = _seconds(lambda texts: list(map(detect_language, texts)), texts) / len(texts)
        yield Row(code, "finding a text's language", f"{each * 1e3:.2f} ms")


def measure_speed_of_a_job(bench):
    for code in ("en", "ru", "zh"):
        job = ("features", bench.data / "authors" / code, "--jobs", "1")
        found, given = bench.quillprint(*job), bench.quillprint(*job, "--language", code)
        ratio = f"{found.cpu_seconds / given.cpu_seconds:.2f}× the processor time"
        yield Row(code, "`features` with the language found, against given", ratio)


def measure_size(bench):
    names, files = ["quillprint"], set()
    for name in names:
        package = metadata.distribution(name)
        files |= {path.locate() for path in package.files}
        needs = map(Requirement, package.requires or ())
        wanted = {n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})}
        names += sorted(wanted - set(names))
    # pip compiles bytecode as it installs, and bitig's 865 MB include theirs.
    files |= {Path(cache_from_source(path)) for path in files if path.suffix == ".py"}
    sizes = {path: path.stat().st_size / 1e6 for path in files if path.is_file()}
    sources = sum(size for path, size in sizes.items() if path.suffix != ".pyc")
    figures = f"{sum(sizes.values()):.0f} MB; {sources:.0f} MB without bytecode"
    yield Row("install without extras", "size", figures, target="< 432 MB")


def _novels(bench, code):
    paths = sorted((bench.data / "authors" / code).glob("*/*"))
    return [qp.Document(str(path), path.read_text("utf-8")) for path in paths]


def _peer(bench, gold, text, code):
    (bench.scratch / "text.txt").write_text(text, "utf-8")
    (ends,) = bench.peer("sentence_ends.py", bench.scratch / "text.txt", code).lines
    return f"{'razdel' if code == 'ru' else 'simplemma'} {f1(ends, sentence_ends(gold)):.3f}"


def _by_span(tokens, symbols):
    spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    return dict(zip(spans, symbols.strings(), strict=True))


def _words(tokenizer, texts):
    return [tokens.words() for tokens in tokenizer.tokenize(texts)]


def _seconds(work, *arguments):
    times = []
    for _ in range(5):
        started = time.process_time()
        work(*arguments)
        times.append(time.process_time() - started)
    return min(times)
