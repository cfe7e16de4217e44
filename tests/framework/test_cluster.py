"""A scheduler and two workers on loopback, started as the manual says."""

import pytest

import loopback
import quillprint as qp
from chores import where
from invented import corpus, write
from quillprint import cluster
from quillprint.workers import Workers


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


def test_a_worker_that_lacks_a_plugin_is_named(client):
    with pytest.raises(
        qp.PluginError, match=r'worker tcp://127.0.0.1:\d+ needs the plugin "polish"'
    ):
        cluster._check_workers(client, {"polish": "1.0"})


@pytest.mark.filterwarnings("error:Sending large graph")
def test_large_shared_data_brings_no_warning(client):
    shared = "a" * 12_000_000
    assert [text for text, _ in Workers(scheduler=client).map(where, shared, "x")] == [shared + "x"]
