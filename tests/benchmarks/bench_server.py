"""The HTTP API beside Python.

A text of 1,000 or 5,000 words, another for each request, is checked against one author of
authors/en with the other 15 as a saved reference, or attributed among all 16. The sample letters
are the smallest case. The peer is the same call on a recipe that is fitted already, from the same
files to a line of JSON. Requests and calls take turns, and the medians of 20 count. The server's
CPU time includes its workers'.
"""

import json
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import quillprint as qp
from benchmarks.harness import HERE, Row
from serving import Server, parts

CALLS = 20


def laid_out(bench, words):
    """Return the questioned files, and the folders of the known texts and of the reference."""
    folder = bench.scratch / str(words)
    reference = shutil.copytree(bench.data / "authors" / "en", folder / "reference")
    known = min(reference.iterdir()).rename(folder / "known")
    text = (work := min(known.iterdir())).read_text("utf-8").split(" ")
    work.unlink()
    files = [folder / f"{number}.txt" for number in range(CALLS + 1)]
    for number, file in enumerate(files):
        file.write_text(" ".join(text[50 * number :][:words]), "utf-8")
    return files, known, reference


def timed(call, processor):
    before, started = processor(), time.perf_counter()
    answer = call()
    return time.perf_counter() - started, processor() - before, answer


def rows(job, server, files, request, call):
    def served():
        return sum(sum(process.cpu_times()[:2]) for process in server.processes())

    first = timed(lambda: request(files[0]), served)[0]
    call(files[0])
    ours, theirs = [], []
    for file in files[1:]:
        ours.append(timed(lambda file=file: request(file).json()[0], served))
        theirs.append(timed(lambda file=file: json.dumps(call(file).to_dict()), time.process_time))
        line, own = ours[-1][2], json.loads(theirs[-1][2])
        assert all(line.get(key) == own.get(key) for key in ("score", "log10_lr", "ranking"))
    a, b = (statistics.median(run[0] for run in runs) for runs in (ours, theirs))
    cpu = sum(run[1] for run in ours) / sum(run[1] for run in theirs)
    said = f"{1000 * a:.0f} ms: {a / b:.2f}× ({cpu:.2f}× in CPU time); the first {first:.1f} s"
    yield Row(job, "a request", said, f"Python {1000 * b:.0f} ms", "at most 1.5×")


def verifying(server, files, known, reference):
    saved, fitted = server.save(reference), qp.load_recipe("verify").fit(reference)

    def request(file):
        return server.ask(
            "verify", parts("questioned", file) + parts("known", known), reference=saved
        )

    return files, request, lambda file: fitted.verify(file, known)


def measure_verify(bench):
    with Server(bench.scratch / "home") as server:
        for words in (1000, 5000):
            calls = verifying(server, *laid_out(bench, words))
            yield from rows(f"verify, {words:,} words", server, *calls)
        letters = HERE.parents[1] / "docs" / "examples" / "letters"
        files = [letters / "questioned.txt"] * (CALLS + 1)
        calls = verifying(server, files, letters / "known", letters / "others")
        yield from rows("verify, the sample letters", server, *calls)


def measure_attribute(bench):
    files, authors = laid_out(bench, 1000)[0], bench.data / "authors" / "en"
    with Server(bench.scratch / "home") as server:
        saved, fitted = server.save(authors), qp.load_recipe("attribute").fit(authors)

        def request(file):
            return server.ask("attribute", parts("questioned", file), candidates=saved)

        yield from rows("attribute, 1,000 words", server, files, request, fitted.attribute)


def measure_crowd(bench):
    with Server(bench.scratch / "home") as server, ThreadPoolExecutor(CALLS) as threads:
        (_, *files), request, call = verifying(server, *laid_out(bench, 1000))
        server.http.get("/")
        asked, waits = [threads.submit(request, file) for file in files], []
        while not all(one.done() for one in asked):
            waits.append(timed(lambda: server.http.get("/").raise_for_status(), float)[0])
            time.sleep(0.1)
    scores = [one.result().json()[0]["score"] for one in asked]
    right = sum(s == call(f).to_dict()["score"] for s, f in zip(scores, files, strict=True))
    job = f"{CALLS} at once, on a new server"
    yield Row(job, "right answers", right, target=str(CALLS))
    said = f"{1000 * statistics.median(waits):.0f} ms; at worst {1000 * max(waits):.0f} ms"
    yield Row(job, "the start page meanwhile", said)
