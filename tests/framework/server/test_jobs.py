import http.client
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from serving import Server, keys_in, until

WAITING = ("waiting.unruly", b"wait for me.\n\nAnd then go on.")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        (b"crash", 500, "ended early"),
        pytest.param(
            *(b"grow", 413, "memory"),
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the cap"),
        ),
    ],
)
def test_a_job_that_crashes_or_fills_its_memory_harms_no_other(server, gate, text, status, said):
    gate.close()
    with ThreadPoolExecutor() as threads:
        other = threads.submit(server.ask, "tokens", [("texts", WAITING)])
        gate.worker()
        try:
            answer = server.ask("tokens", [("texts", ("bad.unruly", text))])
        finally:
            gate.open()
    assert answer.status_code == status and said in answer.json()["message"]
    assert other.result().json()[0]["id"] == "waiting.unruly"


def test_a_file_that_crashes_its_reader_can_be_removed(server):
    case = server.new_case("segment")
    shown = server.http.post(f"{case}/files/texts", files=[("files", ("bad.unruly", b"crash"))])
    assert "could not be read" in shown.text
    key = keys_in(shown.text)["bad.unruly"]
    left = server.http.post(f"{case}/files/texts/remove", data={"key": key})
    assert "bad.unruly" not in left.raise_for_status().text


def test_a_job_ends_when_its_client_leaves(server, gate):
    gate.close()
    request = server.http.build_request("POST", "/api/tokens", files=[("texts", WAITING)])
    connection = http.client.HTTPConnection(request.url.netloc.decode())
    connection.request("POST", "/api/tokens", request.read(), dict(request.headers))
    worker = gate.worker()
    connection.close()
    until(lambda: has_ended(worker))
    until(lambda: not any((server.home / "scratch").iterdir()))


def test_pages_and_uploads_are_served_while_every_worker_is_busy(server, gate):
    gate.close()
    with ThreadPoolExecutor(6) as threads:
        waiting = [threads.submit(server.ask, "tokens", [("texts", WAITING)]) for _ in range(6)]
        try:
            gate.worker()
            case = server.new_case("segment", texts=[("files", ("a.txt", b"Three plain words."))])
            assert "3 words" in server.http.get(case).text
            assert not any(one.done() for one in waiting)
        finally:
            gate.open()
    assert [one.result().status_code for one in waiting] == [200] * 6


def test_a_cancelled_run_is_ended_and_not_kept(server, gate):
    case = server.new_case("segment", texts=[("files", WAITING)])
    gate.close()
    server.http.post(f"{case}/run")
    worker = gate.worker()
    assert server.http.post(f"{case}/run").status_code == 409
    server.http.post(f"{case}/cancel")
    assert has_ended(worker) and "cancelled" in server.http.get(case).text
    gate.open()
    assert server.finish(case) == f"{case}/runs/1"


def test_killing_the_server_during_a_run_loses_no_case(tmp_path, unruly, gate):
    with Server(tmp_path, **unruly) as server:
        case = server.new_case("segment", texts=[("files", WAITING)])
        report = server.http.get(f"{server.finish(case)}/report").text
        gate.close()
        server.http.post(f"{case}/run")
        worker = gate.worker()
        server.process.kill()
        until(lambda: has_ended(worker))
    gate.open()
    with Server(tmp_path, **unruly) as server:
        assert case in server.http.get("/").text
        assert "cut short" in server.http.get(case).text
        assert server.http.get(f"{case}/runs/1/report").text == report
        assert server.finish(case) == f"{case}/runs/2"
        server.finish(case, "check")
        assert server.http.get(case).text.count("with the same results") == 2


def test_a_run_that_ends_before_its_page_is_loaded_leads_to_its_answer(server):
    case = server.new_case("segment", texts=[("files", ("a.txt", b"Three plain words."))])
    page = server.http.post(f"{case}/run").json()["go"]
    until(lambda: server.http.get(f"{case}/progress").json().get("go"))
    assert server.http.get(page).headers["location"] == f"{case}/runs/1"
