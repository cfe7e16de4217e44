"""A place that cannot be written costs no work, and a failure costs no earlier file."""

from pathlib import Path

import pytest

RAIN = "It rained all week, and so we stayed in the house and read about {}."


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("class", "empty"):
        Path(folder).mkdir()
    for name in ("ann", "bob", "cy"):
        Path(f"class/{name}.txt").write_text(RAIN.format(f"{name} " * len(name)))
    Path("sums.txt").write_text("123 456")


def on_the_desk():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("screen --sheets sums.txt", "needs a folder"),
        ("screen --sheets sums.txt/sheets", "cannot be written"),
        ("screen --sheets=", "an empty name"),
        ("screen --case new --sheets new/sheets", "within the case"),
        ("screen --case new --sheets new", "within the case"),
        ("screen --sheets same --report same", "a file each"),
        ("explore --export sums.txt", "needs a folder"),
        ("explore --case empty --export empty/tables", "within the case"),
        ("reuse --case empty --common empty/common.jsonl", "within the case"),
        ("features --case empty -o empty/words.csv", "within the case"),
        ("segment --case new --report new", "within the case"),
        ("segment --case sums.txt", "needs a folder"),
    ],
)
def test_a_bad_place_is_refused_before_any_file_is_read(cli, words, message):
    (command, *options), before = words.split(), on_the_desk()
    ran = cli(command, "missing.txt", *options)
    assert (ran.code, ran.out) == (2, "")
    assert [message in line for line in ran.err.splitlines()] == [True]
    assert on_the_desk() == before


def test_a_case_may_hold_other_files_but_not_among_its_runs(cli):
    assert cli("screen", "class", "--case", "empty", "--report", "empty/a.html").code == 0
    assert cli("screen", "class", "--case", "empty", "--sheets", "empty/sheets").code == 0
    assert cli("screen", "class", "--case", "empty", "--sheets", "empty/runs/0001").code == 2
    assert cli("replay", "empty").code == 0


@pytest.mark.parametrize(
    ("words", "own"), [("screen --sheets", "ann.html"), ("explore --export", "distances.csv")]
)
def test_a_file_in_the_way_costs_neither_the_report_nor_the_case(cli, words, own):
    (command, option), file = words.split(), Path("empty", own)
    file.write_text("Mine.")
    ran = cli(command, "class", option, "empty", "--case", "case", "--report", "a.html")
    assert ran.code == 2 and own in ran.err and file.read_text() == "Mine."
    assert Path("a.html").exists() and cli("replay", "case").code == 0


def test_a_run_without_a_result_is_kept_as_such_and_leaves_the_report(cli):
    cli("segment", "class", "--report", "a.html")
    report = Path("a.html").read_bytes()
    ran = cli("segment", "sums.txt", "--report", "a.html", "--case", "case")
    assert ran.code == 2 and "a.html: was not written" in ran.err
    replay = cli("replay", "case", "--report", "a.html")
    assert replay.code == 0 and "It gave no answer." in replay.out
    assert Path("a.html").read_bytes() == report


def test_finding_nothing_beside_a_failure_is_an_answer(cli):
    Path("bad.docx").write_text("No document.")
    assert cli("reuse", "sums.txt", "class/ann.txt", "bad.docx", "--report", "a.html").code == 2
    assert "No pair" in Path("a.html").read_text("utf-8")


def test_two_files_of_one_name_by_one_student_get_a_row_name_each(cli):
    for folder in ("draft", "final"):
        Path(folder).mkdir()
        Path(folder, "dev.txt").write_text(RAIN.format(folder))
    shown = cli("screen", "class", "draft", "final").out.replace("\\", "/")
    assert "dev: draft/dev.txt" in shown and "dev: final/dev.txt" in shown
