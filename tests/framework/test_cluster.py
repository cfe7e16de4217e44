"""A scheduler and two workers on loopback, started as the manual says."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import quillprint as qp
from chores import where
from invented import corpus, write
from quillprint import cluster
from quillprint.workers import Workers

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    shared += ["--scheduler-file", str(folder / "address.json")]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *shared],
            env=environment,
            stderr=subprocess.DEVNULL,
        )
        for words in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=folder / "address.json", set_as_default=False) as c:
            c.wait_for_workers(2, timeout=120)
            yield c
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def jobs(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("texts")
    asked = write(corpus(range(3), works=2, words=600), folder / "asked")
    others = write(corpus(range(10, 20), words=600), folder / "others")
    return {
        "verify": [asked, "--known", others / "a10", "--reference", others],
        "attribute": [asked, "--candidates", others],
        "segment": [asked],
        "reuse": [examples / "essays"],
        "evaluate": [others, "--recipe", "cosine-delta"],
    }


@pytest.mark.parametrize("command", ["verify", "attribute", "segment", "reuse", "evaluate"])
def test_results_are_the_same_wherever_they_are_made(cli, client, jobs, command):
    here, *elsewhere = (
        cli(command, *jobs[command], "--json", *place)
        for place in (["--jobs", 1], ["--jobs", 2], ["--scheduler", client.scheduler.address])
    )
    assert (here.code, bool(here.lines)) == (0, True)
    assert [ran.lines for ran in elsewhere] == [here.lines] * 2


def test_a_worker_that_lacks_a_plugin_is_named(client):
    with pytest.raises(
        qp.PluginError, match=r'worker tcp://127.0.0.1:\d+ needs the plugin "polish"'
    ):
        cluster._check_workers(client, {"polish": "1.0"})


def test_a_worker_may_be_killed_midway(client):
    numbers, processes = [], set()
    for number, process in Workers(scheduler=client).map(where, 100, range(60)):
        numbers.append(number)
        processes.add(process)
        if number == 120:
            os.kill(process, 9)
    assert numbers == list(range(100, 160))
    assert len(processes) == 2
