import hashlib
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from quillprint.cases.agreement import differences
from quillprint.cases.folder import Case
from quillprint.cases.hashes import format_hashes, parse_hashes
from quillprint.cli.parameters import parameters_of
from quillprint.tasks import TASKS

VERIFY = ["verify", "letters/questioned.txt", "--known", "letters/known"]
VERIFY += ["--reference", "letters/others"]
REUSE = ["reuse", "essays/class", "--ignore", "essays/prompt.txt"]


@pytest.fixture(autouse=True)
def desk(examples, tmp_path, monkeypatch):
    """The working folder, with a copy of the sample texts."""
    shutil.copytree(examples, tmp_path / "desk")
    monkeypatch.chdir(tmp_path / "desk")
    return tmp_path / "desk"


@pytest.fixture
def elsewhere(desk, monkeypatch):
    """Move the case away, and remove all that it was made from."""

    def move():
        moved = Path(shutil.move(desk / "case", desk.parent / "moved"))
        monkeypatch.chdir(desk.parent)
        shutil.rmtree(desk)
        return moved

    return move


def forge(name, change):
    """Change one of the case's files and its hash alike, as its sender could."""
    path = Path("case", name)
    path.write_text(change(path.read_text()))
    hashes = parse_hashes(Path("case/SHA256SUMS").read_bytes())
    hashes[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    Path("case/SHA256SUMS").write_bytes(format_hashes(hashes))


def forge_record(**changes):
    forge("runs/0001/run.json", lambda text: json.dumps(json.loads(text) | changes))


def test_every_task_replays_at_another_path(cli, desk, elsewhere):
    lexicon = f"features={{use='sentiment', lexicon='{desk}/word-lists/lexicon.csv'}}"
    commands = [
        [*VERIFY, "--seed", "7"],
        ["attribute", desk / "letters/questioned.txt", "--candidates", "letters/others"],
        ["reuse", "../desk/essays/class", "--sources", desk / "essays/archive"],
        ["segment", "mixed.txt", "--unit", "line"],
        ["explore", "letters/others", "--zeta", "cook", "poet", "--export", "tables"],
        ["features", "letters/known", "--set", lexicon],
        ["tokens", "languages/most.txt", "--language", "cs"],
        [
            *("screen", desk / "class/essay-3", "--earlier", "class/essay-1", "class/essay-2"),
            *("--sources", "class/readings", "--ignore", "class/prompt.txt", "--sheets", "sheets"),
        ],
    ]
    assert {command[0] for command in commands} == set(TASKS)
    for command in commands:
        assert cli(*command, "--case", "case").code == 0
    ran = cli("replay", elsewhere(), "--json")
    assert [(line["command"], line["agrees"]) for line in ran.lines] == [
        (command[0], True) for command in commands
    ]
    assert ran.code == 0
    assert all((run / "results.jsonl").read_text() for run in Path("moved/runs").iterdir())


def test_a_case_keeps_the_bytes_the_lines_and_a_list_that_sha256sum_accepts(cli):
    Path("essays/class/odd \\ na\nme é.txt").write_bytes("Žluťoučký kůň\r\n".encode("utf-16") * 40)
    ran = cli(*REUSE, "--json", "--case", "case", "--report", "report.html")
    assert Path("case/runs/0001/results.jsonl").read_text() == ran.out != ""
    for original in Path("essays/class").iterdir():
        kept = Path("case/runs/0001/inputs/texts/class", original.name)
        assert kept.read_bytes() == original.read_bytes()
    if shutil.which("sha256sum"):
        subprocess.run(["sha256sum", "-c", "--strict", "SHA256SUMS"], cwd="case", check=True)
    digest = hashlib.sha256(Path("case/SHA256SUMS").read_bytes()).hexdigest()
    assert digest in Path("report.html").read_text()
    assert cli("replay", "case", "--report", "again.html").code == 0
    assert digest in Path("again.html").read_text()


def test_runs_are_added_and_an_unchanged_input_is_kept_once(cli):
    cli(*REUSE, "--case", "case")
    first = {path: path.read_bytes() for path in Path("case/runs").rglob("*") if path.is_file()}
    digest = Case(Path("case")).digest()
    Path("essays/prompt.txt").write_text("Another prompt, which shares nothing with any essay.")
    cli(*REUSE, "--case", "case")
    assert all(path.read_bytes() == data for path, data in first.items())
    assert len(list(Path("case").rglob("ada.txt"))) == 1
    assert len(list(Path("case").rglob("prompt.txt"))) == 2
    lines = cli("replay", "case", "--json").lines
    assert [line["agrees"] for line in lines] == [True, True]
    assert lines[0]["digest"] == digest != lines[1]["digest"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes() + b" "),
        Path.unlink,
        lambda path: (path.unlink(), path.symlink_to(Path("essays/class/ben.txt").resolve())),
        lambda path: shutil.copy(path, path.with_name("ben.txt.txt")),
    ],
)
def test_an_altered_file_is_named_and_spoils_only_its_own_run(cli, damage):
    cli(*REUSE, "--case", "case")
    cli("tokens", "mixed.txt", "--case", "case")
    damage(Path("case/runs/0001/inputs/texts/class/ben.txt"))
    ran = cli("replay", "case", "--json")
    assert ran.code == 2
    assert "class/ben.txt" in ran.err
    assert [line["agrees"] for line in ran.lines] == [False, True]


def test_a_forged_result_does_not_agree(cli):
    cli(*VERIFY, "--case", "case")
    forge("runs/0001/results.jsonl", lambda text: text.replace('"same"', '"different"'))
    ran = cli("replay", "case")
    assert ran.code == 2
    assert "results[0].verdict was 'different' and is now 'same'" in ran.out


def test_rounding_and_new_keys_are_no_differences():
    kept = [{"score": 0.5, "n": 3, "warnings": ["old"]}]
    assert not list(differences(kept, [{"score": 0.500001, "n": 3, "warnings": [], "x": 1}], str))
    for found in ([{"score": 0.501, "n": 3, "warnings": []}], [{"score": 0.5, "warnings": []}], []):
        assert list(differences(kept, found, str))


def test_fitted_folders_and_indexes_are_kept_too(cli, desk, elsewhere):
    cli("fit", "letters/others", "--recipe", "verify", "-o", "fitted")
    assert cli(*VERIFY[:4], "--recipe", desk / "fitted", "--case", "case").code == 0
    # The essays are in the index themselves, and none may become a copy of itself.
    cli("index", "index", "essays/archive", "essays/class")
    assert cli("reuse", "essays/class", "--index", "index", "--case", "case").code == 0
    assert cli("reuse", "essays/class", desk / "essays/class/ada.txt", "--case", "case").code == 0
    assert [line["agrees"] for line in cli("replay", elsewhere(), "--json").lines] == [True] * 3


def test_a_run_with_bad_files_is_kept_and_a_refused_one_is_not(cli):
    assert cli(*REUSE, "--set", "nonsense=1", "--case", "case").code == 2
    assert cli("reuse", "absent", "--case", "case").code == 2
    assert not Path("case").exists()
    Path("essays/class/broken.docx").write_bytes(b"PK broken")
    assert cli("reuse", "essays/class", "absent.txt", "--case", "case").code == 2
    assert cli("replay", "case").code == 0


def test_a_case_goes_into_no_folder_of_the_users_and_no_input(cli):
    assert "holds other things" in cli(*REUSE, "--case", "letters").err
    assert "lies within" in cli(*REUSE, "--case", "essays/class/case").err
    assert "is no case" in cli("replay", "letters").err


@pytest.mark.parametrize("earlier", [0, 1])
@pytest.mark.parametrize("step", range(4))
def test_a_writer_that_is_stopped_leaves_a_whole_case(cli, monkeypatch, earlier, step):
    for _ in range(earlier):
        cli("tokens", "languages/most.txt", "--case", "case")
    moves = iter(range(step))

    def counted(move):
        def stop_or_move(*paths):
            if next(moves, None) is None:
                raise KeyboardInterrupt
            return move(*paths)

        return stop_or_move

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", counted(Path.rename))
        patch.setattr(Path, "replace", counted(Path.replace))
        cli("tokens", "mixed.txt", "--case", "case")
    if earlier:
        assert cli("replay", "case").code == 0
    assert cli("tokens", "essays/prompt.txt", "--case", "case").code == 0
    ran = cli("replay", "case", "--json")
    assert ran.code == 0
    assert len(ran.lines) in (earlier + 1, earlier + 2)


@pytest.mark.parametrize(
    "arguments",
    [
        {"texts": ["mixed.txt"], "output": "written.csv"},
        {"texts": ["mixed.txt"], "jobs": 2},
        {"texts": ["DESK/letters/questioned.txt"]},
        {"texts": 5},
    ],
)
def test_a_strangers_run_gets_only_what_the_case_holds(cli, desk, arguments):
    cli("features", "mixed.txt", "--case", "case")
    forge_record(arguments=json.loads(json.dumps(arguments).replace("DESK", str(desk))))
    (line,) = cli("replay", "case", "--json").lines
    assert line["reason"]
    assert not list(desk.parent.rglob("written.csv"))


def test_a_strangers_recipe_cannot_name_a_file_outside_the_case(cli, desk):
    lexicon = "word-lists/lexicon.csv"
    setting = f"features={{use='sentiment', lexicon='{lexicon}'}}"
    cli("features", "mixed.txt", "--set", setting, "--case", "case")
    forge("runs/0001/recipe.toml", lambda text: text.replace(lexicon, f"{desk}/{lexicon}"))
    assert "which the case does not hold" in cli("replay", "case", "--json").lines[0]["reason"]


def test_a_list_or_an_archive_cannot_lead_out_of_the_case(cli):
    cli("tokens", "mixed.txt", "--case", "case")
    shutil.make_archive("sent", "zip", ".", "case")
    assert cli("replay", "sent.zip").code == 0
    with zipfile.ZipFile("sent.zip", "a") as archive:
        archive.writestr("case/runs/../../escaped.txt", "x")
    assert "outside the case" in cli("replay", "sent.zip").err
    with Path("case/SHA256SUMS").open("a") as listing:
        listing.write(f"{'0' * 64}  runs/0001/../../../mixed.txt\n")
    assert "is damaged" in cli("replay", "case").err


def test_a_later_format_is_refused_with_the_reason(cli):
    cli("tokens", "mixed.txt", "--case", "case")
    forge_record(format=2)
    assert "needs a newer quillprint" in cli("replay", "case", "--json").lines[0]["reason"]


def test_every_option_that_a_case_drops_only_says_where_to_write_or_work():
    dropped = {n for task in TASKS for n, p in parameters_of(task).items() if p.kind == "local"}
    assert dropped <= {
        "json",
        "report",
        "jobs",
        "scheduler",
        "common",
        "export",
        "output",
        "sheets",
    }
