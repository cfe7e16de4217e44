"""Reading files

Novel excerpts are written in each format and read back. For speed, a process reads a folder of one
excerpt or of sixty (a third each in English, Russian and Chinese; twenty English for PDF), against
the usual Python library for that format. For accuracy, Typst sets excerpts as hyphenated books
with running heads and footnotes, and the measure is words lost or added in each 1,000.

A row for each format gives CPU time for a small file (2,000 characters) and a large one (ten
excerpts; for CoNLL-U, 20 sentences and a treebank). `read` is `quillprint.read` in a process that
has read before; M/s is million characters of text a second. `tokens` is the whole command.
"""

import gzip
import re
import time
import unicodedata
from bisect import bisect
from collections import Counter
from html import escape
from itertools import accumulate

import made_files
import quillprint as qp
from benchmarks.harness import Row, speed
from made_workbooks import xlsx
from office_files import pptx, shape, slide_run
from quillprint.discovery import catalogue
from quillprint.reading.source import Source

PEERS = {
    "docx": "python-docx",
    "odt": "odfpy",
    "rtf": "striprtf",
    "html": "Beautiful Soup",
    "pdf": "pypdf",
}
READ = "import sys, quillprint as qp; print(sum(len(d.text.split()) for d in qp.read(sys.argv[1])))"
TREEBANKS = {"en": "en_ewt", "ru": "ru_gsd", "zh": "zh_gsdsimp"}
ENCODINGS = {
    "en": ["utf-8", "utf-16", "cp1252"],
    "cs": ["utf-8-sig", "cp1250", "iso8859-2"],
    "ru": ["utf-8", "cp1251", "koi8-r", "cp866"],
    "zh": ["utf-8", "gb18030"],
}


def excerpts(bench, language, count):
    paths = sorted((bench.data / "authors" / language).glob("*/*.txt"))[::-1]
    for path in (paths * count)[:count]:
        paragraphs = (" ".join(part.split()) for part in path.read_text("utf-8").split("\n\n"))
        yield [re.sub("[\x00-\x1f]", "", paragraph) for paragraph in paragraphs if paragraph]


def written(bench, count):
    """For each suffix, that many files from each language."""
    files = {}
    for language in ("en", "ru", "zh"):
        for paragraphs in excerpts(bench, language, count):
            if language == "en":
                paragraphs = [p.encode("cp1252", "ignore").decode("cp1252") for p in paragraphs]
            for suffix, data in made_files.in_every_format(paragraphs).items():
                files.setdefault(suffix, []).append(data)
    return files


def measure_speed(bench):
    files = written(bench, 20)
    for suffix, peer in PEERS.items():
        for chosen in (files[suffix][:1], files[suffix]):
            folder = bench.scratch / f"{suffix}-{len(chosen)}"
            folder.mkdir()
            for number, data in enumerate(chosen):
                (folder / f"{number}.{suffix}").write_bytes(data)
            ours, theirs = (
                bench.python("-c", READ, folder),
                bench.peer("read_files.py", suffix, folder),
            )
            yield speed(f"{len(chosen)} × {suffix.upper()}", ours, theirs, peer)


def in_other_formats(paragraphs):
    """The formats that do not give a text's paragraphs back exactly."""
    text = "\n\n".join(paragraphs)
    cues = (f"{n}\n00:00:01,000 --> 00:00:02,000\n{cue}\n\n" for n, cue in enumerate(paragraphs, 1))
    body = "\\begin{document}\n" + re.sub(r"[\\{}$&#^_%~]", "", text) + "\n\\end{document}"
    return {
        "gz": gzip.compress(text.encode()),
        "srt": "".join(cues).encode(),
        "tex": f"\\documentclass{{article}}{body}".encode(),
        "xlsx": xlsx({"Texts": [["id", "text"], ["one", text]]}),
        "pptx": pptx([shape(slide_run(escape(paragraph))) for paragraph in paragraphs]),
    }


def small_and_large(bench, language):
    """Two tables from a suffix to a file's bytes."""
    whole = [paragraph for excerpt in excerpts(bench, language, 10) for paragraph in excerpt]
    start = whole[: bisect(list(accumulate(map(len, whole))), 2000) + 1]
    treebank = bench.data / "treebanks" / f"{TREEBANKS[language]}-ud-test.conllu"
    sentences = treebank.read_bytes().split(b"\n\n")
    for paragraphs, parsed in ((start, sentences[:20]), (whole, sentences)):
        files = made_files.in_every_format(paragraphs)
        files["json"] = b"[%s]" % files["jsonl"]
        files["conllu"] = b"\n\n".join(parsed)
        files |= in_other_formats(paragraphs)
        if "pdf" not in files:
            files["pdf"] = made_files.pdf(made_files.typeset(paragraphs), wide=True)
        yield files


def read_in_process(path):
    """The least CPU seconds of three readings, and the characters read."""
    times = []
    for _ in range(3):
        started = time.process_time()
        (document,) = qp.read(path)
        times.append(time.process_time() - started)
    return min(times), len(document.text)


def measure_each_format(bench):
    small, large = zip(*(small_and_large(bench, language) for language in TREEBANKS), strict=True)
    readers = {entry.name: entry.target for entry in catalogue().of_kind("reader")}
    del readers["mbox"], readers["mbx"], readers["msg"]  # bench_messages.py times mailboxes.
    if untimed := set(readers.values()) - {readers[suffix] for suffix in small[0]}:
        raise RuntimeError(f"No file is made for {untimed}.")
    for suffix in small[0]:
        python, command = [], []
        for size in (small, large):
            paths = [bench.scratch / f"{language}.{suffix}" for language in TREEBANKS]
            for path, files in zip(paths, size, strict=True):
                path.write_bytes(files[suffix])
            python.append([read_in_process(path) for path in paths])
            runs = (bench.quillprint("tokens", path, "--json", once=True) for path in paths)
            command.append(" / ".join(f"{run.cpu_seconds:.2f}" for run in runs))
        times = " / ".join(f"{1000 * seconds:.1f}" for seconds, _ in python[0])
        rates = " / ".join(f"{length / seconds / 1e6:.1f}" for seconds, length in python[1])
        figures = f"`read`: {times} ms; {rates} M/s. `tokens`: {command[0]} s; {command[1]} s"
        yield Row(suffix.upper(), "en / ru / zh: small; large", figures)


def measure_pdf(bench):
    def words(text):
        return Counter(re.findall(r"\w+(?:-\w+)*", unicodedata.normalize("NFKC", text)))

    for language in ("en", "cs", "ru"):
        total, wrong = 0, Counter()
        for number, paragraphs in enumerate(excerpts(bench, language, 2)):
            source = bench.scratch / f"{language}-{number}.txt"
            # PDFium reads two touching hyphens as one, which would make a compound of a dash.
            text = re.sub("--+", "—", "\n\n".join(paragraphs))
            source.write_text(text, "utf-8")
            theirs = bench.peer("typeset_pdf.py", source, language, 1 + number).out
            ours = made_files.text_of("a.pdf", source.with_suffix(".pdf").read_bytes())
            truth = words(text)
            total += truth.total()
            for name, found in (("ours", words(ours)), ("peer", words(theirs))):
                wrong[name] += (truth - found).total() + (found - truth).total()
        ours, theirs = (f"{1000 * wrong[name] / total:.1f}" for name in ("ours", "peer"))
        yield Row(f"typeset PDF, {language}", "wrong words in 1,000", ours, f"pypdf {theirs}")


def measure_encodings(bench):
    for length in (200, 5000):
        samples = [
            (" ".join(paragraphs)[:length].encode(encoding, "ignore"), encoding)
            for language, encodings in ENCODINGS.items()
            for paragraphs in excerpts(bench, language, 20)
            for encoding in encodings
        ]
        right = sum(Source("a", data).text() == data.decode(name) for data, name in samples)
        yield Row(
            f"{length:,} characters, 9 encodings", "decoded exactly", f"{right}/{len(samples)}"
        )
