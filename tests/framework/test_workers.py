import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import quillprint as qp
from chores import die_answering, die_elsewhere, die_once, process_of, refuse, where, working_folder
from quillprint import workers
from quillprint.workers import Workers, batched

pytestmark = pytest.mark.filterwarnings("ignore:A worker process died")


def test_small_work_stays_in_this_process_and_reports_progress():
    seen = []
    answers = Workers(progress=lambda *state: seen.append(state)).map(where, 10, [1, 2, 3])
    assert list(answers) == [(n, os.getpid()) for n in (11, 12, 13)]
    assert seen == [(1, 3), (2, 3), (3, 3)]


def test_long_work_moves_to_other_processes_and_keeps_its_order(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_WORTH_SHARING", 0.02)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    numbers, processes = zip(*Workers().map(where, 0, range(20)), strict=True)
    assert numbers == tuple(range(20))
    assert processes[0] == os.getpid() != processes[-1]


def test_a_workers_error_keeps_its_type():
    with pytest.raises(qp.InputError, match="a: unusable") as raised:
        list(Workers(2).map(refuse, None, ["a", "b"]))
    assert "in refuse" in raised.value.__notes__[0]


def test_kept_processes_serve_several_calls_and_then_end():
    with Workers(2).kept() as kept:
        first, second = (list(kept.map(where, shared, range(20))) for shared in (0, 100))
    assert [number for number, _ in second] == list(range(100, 120))
    processes = {process for _, process in first + second}
    assert len(processes) <= 2 and os.getpid() not in processes
    assert not any(map(psutil.pid_exists, processes))


def test_kept_processes_follow_the_working_folder(tmp_path, monkeypatch):
    with Workers(2).kept() as kept:
        for folder in (tmp_path, tmp_path.parent):
            monkeypatch.chdir(folder)
            assert set(kept.map(working_folder, None, [1, 2])) == {folder}


def test_large_shared_data_replaces_what_kept_processes_held():
    with Workers(2).kept() as kept:
        for shared in ("a" * 100_000, "b", "c" * 100_000):
            assert [text for text, _ in kept.map(where, shared, "xyz")] == [
                shared + letter for letter in "xyz"
            ]


@pytest.mark.parametrize("jobs", [2, 4])
def test_the_batches_of_a_killed_process_are_done_again(jobs, tmp_path):
    with pytest.warns(UserWarning, match="A worker process died"):
        assert list(Workers(jobs).map(die_once, tmp_path / "died", range(12))) == list(range(12))
    assert (tmp_path / "died").exists()


def test_no_batch_is_lost_to_a_process_that_died_between_calls():
    with Workers(2).kept() as kept:
        (_, process), _ = kept.map(where, 0, [0, 1])
        os.kill(process, signal.SIGTERM)
        while psutil.Process(process).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
        assert [number for number, _ in kept.map(where, 0, range(6))] == list(range(6))


def test_processes_that_always_die_leave_the_work_to_this_one():
    assert list(Workers(4).map(die_elsewhere, os.getpid(), range(6))) == list(range(6))


def test_workers_end_with_a_caller_that_is_killed():
    script = """
import operator, time, quillprint as qp
with qp.Workers(2).kept() as kept:
    print(*kept.map(operator.add, 1, [1, 2]), flush=True)
    time.sleep(100)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as caller:
        assert caller.stdout.readline().split() == [b"2", b"3"]
        caller.kill()
        # The workers inherit its error stream, which therefore ends only when they all have.
        assert caller.communicate(timeout=30) == (b"", b"")


def test_processes_that_die_while_starting_leave_the_work_to_this_one(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import os; os._exit(1)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    large = "a" * 1_000_000
    assert list(Workers(2).map(where, large, "xy")) == [(large + c, os.getpid()) for c in "xy"]


def test_no_process_runs_a_script_that_lies_in_the_working_folder(tmp_path, monkeypatch, capfd):
    for name in ("pickle", "queue", "random"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(filter(None, sys.path)))
    assert os.getpid() not in dict(Workers(2).map(where, 0, [1, 2])).values()
    assert not (tmp_path / "ran").exists()
    assert capfd.readouterr() == ("", "")


def test_a_process_that_is_killed_while_it_answers_is_missed():
    answers = Workers(2).map(die_answering, os.getpid(), range(3))
    assert [len(answer) for answer in answers] == [0, 0, 0]


def test_what_a_batch_prints_stays_out_of_the_results(capfd):
    assert list(Workers(2).map(print, "a", "xy")) == [None, None]
    out, err = capfd.readouterr()
    assert (out, sorted("".join(err.split()))) == ("", list("aaxy"))


def test_a_class_of_the_callers_script_goes_there_and_back():
    class Local:
        def __init__(self, *_):
            self.process = os.getpid()

    answers = list(Workers(2).map(Local, None, [1, 2]))
    assert all(type(answer) is Local and answer.process != os.getpid() for answer in answers)


def test_a_greeting_of_the_interpreter_is_no_answer(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Booting', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    answers = dict(Workers(2).map(where, 0, [1, 2]))
    assert list(answers) == [1, 2] and os.getpid() not in answers.values()


def test_what_cannot_be_sent_is_named_and_done_here():
    lock = threading.Lock()
    with pytest.warns(UserWarning, match="The work cannot be sent.*lock"):
        assert list(Workers(4).map(process_of, lock, range(4))) == [os.getpid()] * 4
    with pytest.warns(UserWarning, match="A batch cannot be sent.*lock"):
        sent, kept = Workers(2).map(process_of, None, [1, lock])
    assert sent != kept == os.getpid()


def test_where_no_process_can_be_started_the_work_is_done_here(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "none"))
    with pytest.warns(UserWarning, match="cannot be started"):
        assert list(Workers(4).map(process_of, None, range(4))) == [os.getpid()] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_fork_starts_processes_of_its_own():
    context = multiprocessing.get_context("fork")
    theirs = context.SimpleQueue()
    with Workers(2).kept() as kept:

        def processes():
            return set(kept.map(process_of, None, range(8)))

        ours = processes()
        fork = context.Process(target=lambda: theirs.put(processes()), daemon=True)
        fork.start()
        fork.join(60)
        assert fork.exitcode == 0
        assert not ours & theirs.get()


def test_a_call_that_outlasts_kept_processes_ends_them():
    with Workers(2).kept() as kept:
        answers = kept.map(where, 0, range(6))
        next(answers)
    processes = {process for _, process in answers}
    assert not any(map(psutil.pid_exists, processes))


@pytest.mark.parametrize("jobs", [0, 2.0, "2"])
def test_jobs_are_a_count(jobs):
    with pytest.raises(qp.InputError, match="jobs: must be at least 1 and a whole number"):
        Workers(jobs)


def test_items_are_finished_where_they_are_made():
    items = Workers(2).finishing(process_of).each(where, 0, range(3))
    assert len(processes := list(items)) == 6
    assert os.getpid() not in processes and all(process > 3 for process in processes)


def test_threads_keep_the_order():
    def slower_at_first(number):
        time.sleep(0.01 * (5 - number))
        return number, threading.get_ident()

    numbers, threads = zip(*Workers(2).on_threads(slower_at_first, range(5)), strict=True)
    assert numbers == tuple(range(5)) and len(set(threads)) == 2
    assert {t for _, t in Workers(1).on_threads(slower_at_first, [4, 5])} == {threading.get_ident()}


def test_answers_stream_before_the_input_ends():
    def batches():
        yield 1
        raise AssertionError("read too far")

    assert next(Workers(1).map(where, 0, batches()))[0] == 1


def test_batches():
    assert batched([3, 1, 1, 5, 1], lambda size: size, 4) == [[3, 1], [1, 5], [1]]


def test_a_batch_has_one_blas_thread_and_the_caller_gets_its_own_back(monkeypatch):
    def threads(*_):
        np.ones((2, 2)) @ np.ones(2)
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("this NumPy's threads cannot be set")
        assert list(Workers(1).map(threads, None, [1, 2])) == [{1}, {1}]
        assert threads() == {2}


def test_overlapping_calls_from_threads_give_blas_its_threads_back():
    script = """
import threading, numpy, quillprint as qp
from threadpoolctl import threadpool_info
threads = lambda: [pool["num_threads"] for pool in threadpool_info()]
first_in, second_in, first_out, end = (threading.Event() for _ in range(4))
def call(inside, leave):
    return next(qp.Workers(1).map(lambda *_: (inside.set(), leave.wait(), threads()), 0, [0]))[2]
def first():
    call(first_in, second_in), first_out.set(), end.wait()
before = threads()
threading.Thread(target=first, daemon=True).start()
first_in.wait()
assert call(second_in, first_out) == [1] * len(before)
assert threads() == before
"""
    environment = {k: v for k, v in os.environ.items() if not k.endswith("_THREADS")}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, timeout=60)
