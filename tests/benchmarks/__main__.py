"""Print accuracy and time beside the peers': python -m benchmarks [TOPIC...], from tests/.

A topic is a module `bench_<topic>.py`. Its docstring gives a title and the method, and each of
its functions `measure_<part>(bench)` yields rows. `TOPIC.PART` runs one of them.
"""

import argparse
import compileall
import inspect
import os
import tempfile
from dataclasses import astuple
from importlib import import_module
from pathlib import Path

from benchmarks.harness import HERE, Bench

TOPICS = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))


def report(name, data):
    topic, _, part = name.partition(".")
    module = import_module(f"benchmarks.bench_{topic}")
    title, _, method = inspect.cleandoc(module.__doc__).partition("\n\n")
    print(f"## {title.rstrip('.')}\n\n`make bench TOPICS={topic}`\n\n{method}\n")
    print("| job | measure | quillprint | peer | target |\n| --- | --- | --- | --- | --- |")
    for function_name, function in vars(module).items():
        if function_name == f"measure_{part}" or (
            not part and function_name.startswith("measure_")
        ):
            with tempfile.TemporaryDirectory() as scratch:
                for row in function(Bench(data, Path(scratch))):
                    cells = (f"{c:.3f}" if isinstance(c, float) else str(c) for c in astuple(row))
                    print(f"| {' | '.join(cells)} |", flush=True)
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    topics = parser.parse_args().topics or TOPICS
    if not Path(os.environ.get("QUILLPRINT_DATA", "?")).is_dir():
        parser.error("set QUILLPRINT_DATA to the folder of corpora")
    # As an install leaves it, and as the peers are.
    for package in ("framework", "plugins", "registry"):
        compileall.compile_dir(HERE.parents[1] / package, quiet=1)
    for topic in topics:
        report(topic, Path(os.environ["QUILLPRINT_DATA"]).resolve())


if __name__ == "__main__":
    main()
