"""Reports.

Each command is run with `--json`, with and without `--report`. The page is then opened in headless
Chromium, and each action is timed until the next frame is drawn.
"""

import shutil
import time

from benchmarks.harness import Row

DRAWN = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def _cost(bench, job, *words, targets=("", "")):
    path = bench.scratch / "report.html"
    without = bench.quillprint(*words, "--json")
    run = bench.quillprint(*words, "--json", "--report", path)
    ratios = run.seconds / without.seconds, run.cpu_seconds / without.cpu_seconds
    job = f"{job}, {len(run.lines):,} {'line' if len(run.lines) == 1 else 'lines'} of JSON"
    times = f"{without.seconds:.2f} s, then {run.seconds:.2f} s"
    times += f": {ratios[0]:.2f}× ({ratios[1]:.2f}× in CPU time)"
    yield Row(job, "without and with the report", times, target=targets[0])
    yield Row(job, "size", f"{path.stat().st_size / 1e6:.2f} MB", target=targets[1])


def _browse(bench, job, clicks):
    if not (chromium := shutil.which("chromium")):
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        for action, selector in {"open": None, **clicks}.items():
            target = selector and page.query_selector(selector)
            started = time.perf_counter()
            if target:
                target.evaluate("(element) => element.click()")
            else:
                page.goto((bench.scratch / "report.html").resolve().as_uri())
            page.evaluate(DRAWN)
            yield Row(job, action, f"{time.perf_counter() - started:.2f} s")


def measure_speed_reuse(bench):
    documents = bench.data / "reuse" / "czech-news" / "documents"
    targets = "at most 2×", "under 20 MB"
    yield from _cost(bench, "reuse, czech-news", "reuse", documents, targets=targets)
    clicks = {"sort the pairs": "th:text-is('Passages')", "show a pair": "#next-pair"}
    yield from _browse(bench, "its page", clicks)


def measure_speed_others(bench):
    federalist, news = bench.data / "federalist", bench.data / "authors" / "en-news"
    yield from _cost(
        bench,
        "attribute, one Federalist paper",
        *("attribute", federalist / "joint" / "18.txt", "--candidates", federalist / "known"),
    )
    yield from _cost(bench, "explore, Chinese novels", "explore", bench.data / "authors" / "zh")
    authors = sorted(path for path in news.iterdir() if path.is_dir())
    reference = bench.scratch / "reference"
    for author in authors[-15:]:
        shutil.copytree(author, reference / author.name, dirs_exist_ok=True)
    known = sorted(authors[0].iterdir())[:5]
    words = "verify", *authors[1:7], "--known", *known, "--reference", reference
    yield from _cost(bench, "verify, news articles", *words)
    yield from _browse(bench, "its page", {"open a result": "#evidence a"})
