"""Cases that go from the app to the command line, and from a stranger to the app."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from made_files import packed
from serving import keys_in, parts
from wheels import install


@pytest.fixture
def sent(cli, examples, tmp_path, monkeypatch):
    """The files of a case that was made on the command line."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(examples / "essays/class", "class")
    assert cli("reuse", tmp_path / "class", "--case", "theirs").code == 0
    return dict(file for _, file in parts("", Path("theirs")))


def import_into(server, files):
    data = files if isinstance(files, bytes) else packed(files)
    return server.http.post("/import", files=[("files", ("sent.zip", data))])


def test_an_exported_case_replays_and_comes_back_with_its_corrections(
    server, examples, cli, tmp_path
):
    case = server.new_case("explore", texts=parts("files", examples / "letters/others"))
    first, second, *_ = keys_in(server.http.get(f"{case}/files/texts").text).values()
    server.http.post(f"{case}/files/texts/correct", data={"key": first, "author": "Zoe"})
    server.http.post(f"{case}/files/texts/correct", data={"key": second, "use": "false"})
    server.finish(case)
    (archive := tmp_path / "case.zip").write_bytes(server.http.get(f"{case}/export").content)
    ran = cli("replay", archive, "--json")
    assert (ran.code, len(ran.lines[0]["warnings"])) == (0, 2)
    assert ran.lines[0]["digest"] in server.http.get(f"{case}/runs/1/report").text
    again = import_into(server, archive.read_bytes()).json()["go"]
    shown = server.http.get(f"{again}/files/texts").text
    assert 'value="Zoe"' in shown and "23 texts by 9 authors" in shown
    assert server.finish(again) == f"{again}/runs/2"


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("segment mixed.txt --unit sentence", ""),
        ("verify mixed.txt letters/questioned.txt --join --known letters/others --author cook", ""),
        ("attribute mixed.txt --candidates letters/others --closed --window 400", ""),
        ("attribute mixed.txt --candidates letters/others --recipe burrows-delta", ""),
        ("segment mixed.txt --encoding utf-8 --seed=3", "--encoding, --seed"),
    ],
)
def test_an_imported_case_asks_the_same_question_or_says_what_it_lacks(
    server, cli, examples, tmp_path, monkeypatch, words, left
):
    monkeypatch.chdir(examples)
    assert cli(*words.split(), "--case", tmp_path / "theirs").code == 0
    case = import_into(server, dict(f for _, f in parts("", tmp_path / "theirs"))).json()["go"]
    page = server.http.get(case).text
    assert f"<code>{left}</code>" in page if left else "not-imported" not in page
    assert server.finish(case) == f"{case}/runs/2"

    def question(number):
        run = json.loads((server.home / case[1:] / f"case/runs/000{number}/run.json").read_text())
        files = dict.fromkeys(("texts", "questioned", "known", "candidates"))
        return run["arguments"] | files, run["recipes"]

    assert (question(1) == question(2)) == (not left)


def test_a_strangers_reports_are_never_shown_but_made_anew(server, sent):
    forged = {f"theirs/{place}.html": b"<title>Forged</title>" for place in ("reports/1", "../1")}
    case = import_into(server, sent | forged).json()["go"]
    assert server.http.get(f"{case}/runs/1/report").status_code == 404
    server.finish(case, "check")
    assert "with the same results" in server.http.get(case).text
    assert "ada.txt" in server.http.get(f"{case}/runs/1/report").text
    assert not any(b"Forged" in page.read_bytes() for page in server.home.rglob("*.html"))


def test_an_altered_file_is_named(server, sent):
    name = "theirs/runs/0001/inputs/texts/class/ada.txt"
    case = import_into(server, sent | {name: b"Other words."}).json()["go"]
    server.finish(case, "check")
    page = server.http.get(case).text
    assert "ada.txt: was altered" in page and "with the same results" not in page


def test_what_is_no_case_is_refused_and_leaves_nothing(server, sent):
    before = sorted(server.home.rglob("*"))
    for files in (
        b"no archive",
        {"essay.txt": b"Words."},
        sent | {"theirs/runs/../../../../out.txt": b"Words."},
        sent | {"theirs/runs/0001/run.json": b"[]"},
        sent | {"theirs/SHA256SUMS": b""},
    ):
        answer = import_into(server, files)
        assert answer.status_code == 422 and answer.json()["message"].startswith("sent.zip")
    assert sorted(server.home.rglob("*")) == before


def test_a_class_has_a_sheet_for_each_student(server):
    case = server.http.post("/cases?task=screen&example=true").headers["location"]
    server.http.post(f"{case}/cancel")
    sheets = server.http.get(f"{server.finish(case)}/sheets").content
    assert len(names := zipfile.ZipFile(io.BytesIO(sheets)).namelist()) == 9
    assert "amara.html" in names


def test_the_wheel_holds_every_example(examples, tmp_path):
    from quillprint.server.questions import QUESTIONS

    held = install(examples.parents[1], tmp_path) / "quillprint/server/examples"
    for question in QUESTIONS.values():
        names = [name for field in question.fields for name in field.example]
        assert names and all((held / name).exists() for name in names)
