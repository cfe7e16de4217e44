"""A scheduler and two workers on loopback, started as the manual says."""

import os
import socket
import subprocess
import sys
import threading

import psutil
import pytest

import loopback
import quillprint as qp
from chores import where
from invented import corpus, write
from quillprint.workers import Workers, cluster


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with loopback.running(tmp_path_factory.mktemp("cluster")) as running:
        yield running.client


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


@pytest.mark.parametrize(
    "command", [["segment"], ["evaluate", "--recipe", "polish-delta", "--words", "100"]]
)
def test_a_worker_that_lacks_a_plugin_is_named(client, examples, plugin_site, command):
    texts, address = examples / "plugin" / "texts" / "known", client.scheduler.address
    ran = subprocess.run(
        [sys.executable, "-m", "quillprint", *command, texts, "--json", "--scheduler", address],
        env=os.environ | {"PYTHONPATH": str(plugin_site)},
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stdout) == (2, "")
    for worker in client.nthreads():
        assert f'the worker {worker} needs the plugin "polish"' in ran.stderr


def test_a_worker_that_joins_later_with_another_language_is_named(tmp_path, plugin_site):
    with loopback.running(tmp_path, workers=1) as running:
        (first,) = running.client.run(os.getpid).values()
        answers = Workers(scheduler=running.client).map(where, 0, range(10))
        next(answers)
        running.fill(2, plugin_site)
        running.kill(first)
        with pytest.raises(qp.PluginError, match=r'worker tcp.* has the language plugin "polish"'):
            list(answers)


@pytest.mark.parametrize(("lost", "message"), [(1, "has no workers"), (0, "scheduler has gone")])
def test_a_cluster_that_is_lost_midway_is_named(tmp_path, monkeypatch, lost, message):
    with loopback.running(tmp_path, workers=1) as running:
        answers = Workers(scheduler=running.client.scheduler.address).map(where, 0, range(10))
        next(answers)
        monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.5)
        running.processes[lost].kill()
        with pytest.raises(qp.InputError, match=message):
            list(answers)


def test_a_worker_that_dies_while_it_is_checked_is_not_blamed(tmp_path):
    with loopback.running(tmp_path) as running:
        victim = min(running.client.run(os.getpid).values())
        psutil.Process(victim).suspend()
        threading.Timer(0.5, running.kill, [victim]).start()
        answers = Workers(scheduler=running.client).map(where, 0, range(4))
        assert [number for number, _ in answers] == [0, 1, 2, 3]


def test_a_client_must_be_open(client):
    closed = loopback.distributed.Client(client.scheduler.address, set_as_default=False)
    closed.close()
    for scheduler in (closed, 8786):
        with pytest.raises(qp.InputError, match="must be an address or an open Client"):
            list(Workers(scheduler=scheduler).map(where, 0, [1]))


def test_an_address_that_is_no_schedulers_is_refused(client, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for address in (
            min(client.nthreads()),
            client.scheduler.address.replace("tcp:", "tls:"),
            f"127.0.0.1:{silent.getsockname()[1]}",
        ):
            with pytest.raises(qp.InputError, match="no Dask scheduler answers there"):
                list(Workers(scheduler=address).map(where, 0, [1]))


@pytest.mark.filterwarnings("error:Sending large graph")
def test_large_shared_data_brings_no_warning(client):
    shared = "a" * 12_000_000
    assert [text for text, _ in Workers(scheduler=client).map(where, shared, "x")] == [shared + "x"]
