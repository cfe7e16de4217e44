"""Each task gives the same results on a cluster of two workers when one is killed midway."""

import os
import time

import attrs
import pytest

import loopback
import quillprint as qp
from invented import corpus

OTHERS = corpus(range(10, 16), words=400)


def padded(documents, characters):
    """Batches are cut by characters, and spaces fill them at little cost."""
    return [attrs.evolve(d, text=d.text + " " * characters) for d in documents]


def verify(workers):
    asked, known = padded(corpus(range(4), 2, 400), 4_000_000), tuple(corpus([0], 4, 400)[2:])
    problems = [qp.Problem(document.id, document, known) for document in asked]
    return qp.load_recipe("verify").fit(OTHERS).solve(problems, workers)


def attribute(workers):
    asked = padded(corpus(range(8, 16), 4, 400)[3::4], 4_000_000)
    return qp.load_recipe("attribute").fit(OTHERS).solve(asked, workers)


def evaluate(workers):
    return qp.evaluate(corpus(range(4), 8, 400), "cosine-delta", folds=8, workers=workers)


def segment(workers):
    halves = zip(corpus(range(8), 1, 400), OTHERS, strict=False)
    mixed = [attrs.evolve(first, text=f"{first.text}\n{second.text}") for first, second in halves]
    return qp.load_recipe("segment").segment_each(padded(mixed, 1_000_000), workers=workers)


def reuse(workers):
    halves = zip(corpus(range(8), 1, 400), OTHERS, strict=False)
    copies = [attrs.evolve(own, text=own.text + source.text[:900]) for own, source in halves]
    return qp.reuse(padded(copies, 2_000_000), OTHERS, workers=workers).pairs


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with loopback.running(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.mark.parametrize("task", [verify, attribute, evaluate, segment, reuse])
def test_a_killed_worker_changes_no_result(cluster, task):
    cluster.fill()
    client, kills = cluster.client, []
    pids = client.run(os.getpid)

    def kill_the_busier(done, total):
        if not kills and done < total - 1:
            running, held = client.processing(), client.has_what()
            loads = {worker: len(running[worker]) + len(held[worker]) for worker in pids}
            victim = max(loads, key=loads.get)
            cluster.kill(pids[victim])
            kills.append((loads[victim], time.time()))

    with loopback.distributed.get_task_stream(client) as stream:
        workers = qp.Workers(scheduler=client, progress=kill_the_busier)
        results = [result.to_dict() for result in task(workers)]

    ((lost, killed_at),) = kills
    assert lost, "the worker had no part in the job"
    starts = [step["start"] for record in stream.data for step in record["startstops"]]
    assert min(starts) < killed_at < max(starts), "the kill did not fall between batches"
    assert results
    assert results == [result.to_dict() for result in task(qp.Workers(jobs=1))]
