"""Every task reports progress and can be cancelled, through its `workers`."""

import time
from pathlib import Path
from threading import Event, Timer

import psutil
import pytest

import quillprint as qp

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
TEXT, KNOWN, OTHERS = (EXAMPLES / "letters" / n for n in ("questioned.txt", "known", "others"))
CALLS = {
    "verify": lambda **options: qp.verify(TEXT, KNOWN, OTHERS, **options).to_dict(),
    "attribute": lambda **options: qp.attribute(TEXT, OTHERS, **options).to_dict(),
    "reuse": lambda **options: qp.reuse(EXAMPLES / "essays", **options).to_dict(),
    "segment": lambda **options: qp.segment(TEXT, **options).to_dict(),
    "explore": lambda **options: qp.explore(OTHERS, **options).to_dict(),
    "features": lambda **options: qp.extract_features(OTHERS, **options).to_dict(),
    "tokens": lambda **options: qp.tokenize(TEXT, **options)[0].to_dict(),
    "evaluate": lambda **options: qp.evaluate(OTHERS, "cosine-delta", **options)[0].to_dict(),
    "fit": lambda **options: qp.fit(OTHERS, "cosine-delta", **options).to_dict(),
}


@pytest.mark.parametrize("task", CALLS)
def test_a_task_reports_progress_and_answers_as_it_does_unwatched(task):
    seen = []
    workers = qp.Workers(jobs=1, progress=lambda *counts: seen.append(counts), cancel=Event())
    assert CALLS[task](workers=workers) == CALLS[task]()
    done, total = seen[-1]
    assert total in (done, None)


@pytest.mark.parametrize("task", CALLS)
def test_a_task_can_be_cancelled(task):
    (cancel := Event()).set()
    with pytest.raises(qp.CancelledError):
        CALLS[task](workers=qp.Workers(jobs=1, cancel=cancel))


def test_a_job_stops_within_a_step_and_leaves_no_trace():
    cancel, seen = Event(), []

    def progress(done, total):
        seen.append(done)
        if done == 2:  # The verifier is fitted, and calibrates itself in the last step.
            cancel.set()

    with pytest.raises(qp.CancelledError):
        CALLS["verify"](workers=qp.Workers(progress=progress, cancel=cancel))
    assert seen == [1, 2]
    assert CALLS["segment"]()["changes"]


def test_a_call_without_workers_can_be_cancelled_by_a_block():
    verifier, cancel = qp.load_recipe("verify").fit(OTHERS), Event()
    with pytest.raises(qp.CancelledError), qp.Workers(cancel=cancel).running():
        cancel.set()
        verifier.verify(TEXT, KNOWN)
    assert verifier.verify(TEXT, KNOWN).to_dict() == CALLS["verify"]()


def test_cancelling_ends_the_processes_in_the_middle_of_their_batches():
    def sleep(_, seconds):
        time.sleep(seconds)

    before, cancel = set(psutil.Process().children()), Event()
    Timer(0.3, cancel.set).start()
    with pytest.raises(qp.CancelledError):
        list(qp.Workers(jobs=2, cancel=cancel).map(sleep, None, [3600, 3600]))
    assert set(psutil.Process().children()) <= before
