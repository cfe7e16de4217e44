"""Languages

Words and sentences are scored on the test files of Universal Dependencies. A file's sentences are
joined as its spacing says, with a blank line where it marks a paragraph or a document. A word is a
token with a letter in it and counts if both its ends are right; a sentence counts by where it
ends. The rules were written with these files in view. Languages are found in the middle of each
text of the novels and of PAN's Dutch, Spanish and Greek problems. Speeds are the best of five
runs over the novels, in processor time, with dictionaries loaded; for Turkish, Japanese and Thai,
over their treebanks. The detection thresholds were chosen with the news and the messages in view.
"""

import time
from importlib import util
from itertools import combinations, product

import quillprint as qp
from benchmarks.harness import Row
from parallel import corpora, spliced_copies_found
from quillprint.text.detection import detect_language, installed_languages
from quillprint_plugins.languages.generic import Generic
from treebanks import GENERIC_TARGETS, TARGETS, f1, scores, sentence_ends, treebank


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


def measure_scripts_without_spaces(bench):
    for name, least in GENERIC_TARGETS.items():
        gold = treebank(bench.data, name)
        yield Row(name, "words, F1", f"{scores(Generic(), gold)[0]:.3f}", target=f"≥ {least}")
        rate = 10 * len(gold.text.encode()) / _seconds(_words, Generic(), [gold] * 10) / 1e6
        yield Row(name, "words", f"{rate:.1f} MB/s", target="≥ 5 MB/s")


def measure_parallel_news(bench):
    languages, job = corpora(bench.data), "news in 25 languages"
    guesses = [list(map(detect_language, texts)) for texts in languages.values()]
    same = [a.differs_from(b) for own in guesses for a, b in combinations(own, 2)]
    yield Row(job, "pairs in one language called different", f"{sum(same)} of {len(same):,}")
    others = [
        a.differs_from(b)
        for ours, theirs in combinations(guesses, 2)
        for a, b in product(ours[::4], theirs[::4])
    ]
    yield Row(job, "pairs in two languages called different", f"{sum(others) / len(others):.1%}")
    found = sum(spliced_copies_found(texts, 20) for texts in languages.values())
    yield Row(job, "spliced copies of three sentences found", f"{found} of {20 * len(languages)}")


def measure_messages(bench):
    senders = {}
    for message in qp.read(bench.data / "messages" / "en-sms.jsonl"):
        senders.setdefault(message.author, []).extend(message.text.split())
    texts = [" ".join(w[i : i + 300]) for w in senders.values() for i in range(0, len(w), 300)]
    english = detect_language(_novels(bench, "en")[0])
    foreign = sum(detect_language(qp.Document("", text)).differs_from(english) for text in texts)
    yield Row("300 words of text messages", "called another language", f"{foreign} of {len(texts)}")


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
