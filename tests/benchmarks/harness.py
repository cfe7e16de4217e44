"""What a benchmark has to work with: the data, the peers, a clock, and rows to report."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

HERE = Path(__file__).parent
# The most trials of a command; the fastest counts. A slow command is run once.
_REPEATS, _SECONDS_WORTH_REPEATING = 3, 5
# A child's peak memory starts from its parent's, so a small process of its own starts each command.
_STOPWATCH = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
cost = time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000
print("\\n", os.waitstatus_to_exitcode(status), *cost, file=sys.stderr)
"""


@dataclass(frozen=True)
class Row:
    job: str
    measure: str
    ours: object
    peer: object = ""
    target: str = ""


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    out: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def speed(job, ours, peer, name, target=""):
    """A row with both runs' times and their ratio, by the clock and by the processor."""
    ratios = peer.seconds / ours.seconds, peer.cpu_seconds / ours.cpu_seconds
    mine = f"{ours.seconds:.2f} s: {ratios[0]:.1f}× ({ratios[1]:.1f}× in CPU time)"
    return Row(job, "whole process", mine, f"{name} {peer.seconds:.2f} s", target)


@dataclass
class Bench:
    data: Path
    scratch: Path

    def quillprint(self, *words, once=False):
        return self.run(Path(sys.executable).with_name("quillprint"), *words, once=once)

    def python(self, *words, once=False):
        return self.run(sys.executable, *words, once=once)

    def peer(self, script, *words):
        """Run tests/benchmarks/peers/SCRIPT in the peers' environment."""
        return self.run(self.peers / "bin" / "python", HERE / "peers" / script, *words)

    def run(self, *words, once=False):
        runs = [_timed(words)]
        while not once and len(runs) < _REPEATS and runs[0].seconds < _SECONDS_WORTH_REPEATING:
            runs.append(_timed(words))
        return min(runs, key=lambda run: run.seconds)

    @cached_property
    def peers(self):
        """An environment of their own, made on first use unless QUILLPRINT_PEERS names one."""
        if named := os.environ.get("QUILLPRINT_PEERS"):
            return Path(named)
        folder, wanted = HERE.parents[1] / ".venv-peers", HERE / "peers" / "requirements.txt"
        stamp = folder / wanted.name
        if not stamp.exists() or stamp.read_text() != wanted.read_text():
            venv.create(folder, with_pip=True)
            subprocess.run([folder / "bin" / "pip", "install", "-q", "-r", wanted], check=True)
            stamp.write_text(wanted.read_text())
        return folder


def _timed(words):
    with tempfile.TemporaryFile("w+") as out:
        command = [sys.executable, "-S", "-c", _STOPWATCH, *map(str, words)]
        ran = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True)
        said, _, figures = ran.stderr.rstrip().rpartition("\n")
        code, *cost = map(float, figures.split())
        if code:
            raise RuntimeError(f"{words} ended with {code:.0f}:\n{said[-3000:]}")
        out.seek(0)
        return Run(*cost, out.read())
