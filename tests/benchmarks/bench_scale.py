"""Scale.

The documents are drawn from the word bigrams of English novels, 400 words each, in one JSON Lines
file. `verify` and `attribute` hold them against the novels' 16 authors. Growth and the gain of a
second core are whole-process times with `--json`, and the outputs are checked to be the same. The
gain is also given for a batch four or five times as large, where starting weighs less. The estimate
for ten million documents extends the cost of each further document, on one core; no run of that
size was made. A run holds its input in memory, so split such a job into runs; for reuse, add each
part to an index and search it. Each such part rewrites most of the index, which the estimate leaves
out. `explore` compares every two documents, and takes 15,000 at most.
"""

import json
import shutil

from benchmarks.bench_reuse import invent
from benchmarks.harness import Row

# Each command's usual batch, and one in which starting weighs little.
USUAL = {"verify": 500, "attribute": 1000, "segment": 500, "reuse": 5000}
USUAL |= {"index": 5000, "tokens": 1000, "features": 1000, "explore": 250}
LONG = {"attribute": 50_000, "segment": 20_000, "reuse": 200_000, "index": 200_000}
LONG |= {"verify": 20_000, "tokens": 50_000}
# One table is made from all the documents, so only reading them is shared out.
ONE_TABLE = ("features", "explore")
CALLS = """
import resource, sys, time, pathlib, quillprint as qp
task, authors, calls = sys.argv[1], qp.read(sys.argv[2]), int(sys.argv[3])
known = [d for d in authors if d.author == authors[0].author]
words = " ".join(d.text for d in qp.read(sys.argv[4])).split()
if task == "verify":
    fitted = qp.load_recipe(task).fit(authors[len(known):])
    own = " ".join(known[0].text.split()[:1500])
    ask = lambda text: fitted.verify(text, own)
else:
    recipe = qp.load_recipe(task)
    ask = getattr(recipe.fit(authors) if task == "attribute" else recipe, task)
peaks, started = [], 0
for call in range(-calls // 10, calls):
    start = call * 37 % (len(words) - 400)
    ask("\\n\\n".join(" ".join(words[at : at + 50]) for at in range(start, start + 400, 50)))
    if call in (-1, calls - 1):
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
        started = started or time.process_time()
print((time.process_time() - started) / calls * 1000, *peaks)
"""


def corpus(bench, size):
    path = bench.scratch / f"{size}.jsonl"
    if not path.exists():
        with path.open("w") as file:
            for number, text in enumerate(invent(bench.data, size)):
                words = text.split()
                paragraphs = (" ".join(words[at : at + 50]) for at in range(0, len(words), 50))
                print(json.dumps({"id": str(number), "text": "\n\n".join(paragraphs)}), file=file)
    return path


def run(bench, task, size, jobs):
    authors = bench.data / "authors" / "en"
    against = {
        "verify": ("--known", min(min(authors.iterdir()).iterdir()), "--reference", authors),
        "attribute": ("--candidates", authors),
    }
    index = [bench.scratch / "index"] * (task == "index")
    shutil.rmtree(bench.scratch / "index", ignore_errors=True)
    words = task, *index, corpus(bench, size), *against.get(task, ()), "--json", "--jobs", jobs
    return bench.quillprint(*words, once=True)


def second_core(bench, task, size, alone):
    shared = run(bench, task, size, 2)
    assert shared.out == alone.out
    gain = f"{shared.seconds:.1f} s: {alone.seconds / shared.seconds:.2f}×"
    return Row(f"`{task}`, {size:,} documents", "two cores against one", gain, "", "1.6×")


def measure_speed_growth(bench):
    for task, size in USUAL.items():
        usual, tenfold = (run(bench, task, n, 1) for n in (size, 10 * size))
        time, memory = tenfold.seconds / usual.seconds, tenfold.megabytes / usual.megabytes
        figures = f"{tenfold.seconds:.1f} s: {time:.1f}×; {tenfold.megabytes:.0f} MB: {memory:.1f}×"
        yield Row(
            f"`{task}`, {10 * size:,} documents", f"against {size:,}", figures, "", "12× at most"
        )
        if task in ONE_TABLE:
            continue
        yield second_core(bench, task, 10 * size, tenfold)
        if task in LONG:
            yield second_core(bench, task, LONG[task], run(bench, task, LONG[task], 1))
        further = 10_000_000 / (9 * size)
        hours = (tenfold.seconds - usual.seconds) * further / 3600
        gigabytes = max(tenfold.megabytes - usual.megabytes, 0) * further / 1000
        estimate = f"{hours:.1f} core-hours; {gigabytes:.0f} GB if given as one run"
        yield Row(f"`{task}`, 10 million documents", "estimate", estimate)


def measure_speed_calls(bench):
    authors, other = bench.data / "authors" / "en", bench.data / "federalist"
    for task in ("verify", "attribute", "segment"):
        ran = bench.python("-c", CALLS, task, authors, 10_000, other, once=True)
        each, before, after = map(float, ran.out.split())
        figures = f"{each:.1f} ms a call; {before:.0f} MB before, {after:.0f} MB after"
        yield Row(f"`{task}`, 10,000 calls from Python", "time, peak memory", figures, "", "flat")
