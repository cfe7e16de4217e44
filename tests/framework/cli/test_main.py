import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from invented import corpus, write
from quillprint.cli.main import COMMANDS
from quillprint.cli.terminal import Terminal
from quillprint.output.labels import short_ids

CASE = ["questioned.txt", "--known", "known", "--reference", "others", "--recipe", "impostors"]


@pytest.fixture(autouse=True)
def among_the_letters(examples, monkeypatch):
    monkeypatch.chdir(examples / "letters")
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--set", "verifier.iteratons=5"], 'Did you mean "iterations"?'),
        (["--set", "verifier.iterations=many"], 'must be a whole number, not "many"'),
        (["--set", "verifier.similarity=cosin"], 'Did you mean "cosine"?'),
        (["--set", "verifier=os:system"], "import path"),
        (["--set", "verifier.similarity=minmax"], "such as z-scores"),
        (["--set", "verifier"], "KEY=VALUE"),
        (["--recipe", "unmasking"], "too few chunks"),
        (["--recipe", "burrows-delta"], 'is for "attribute"'),
        (["--jobs", "1", "--recipe", "verify"], "got both impostors and verify"),
        (["--language", "cz"], 'Did you mean "cs"?'),
        (["--set", "language=cz"], 'Did you mean "cs"?'),
        (["--jobs", "0"], "jobs: must be at least 1"),
        (["--jobs", "two"], "--jobs: invalid int value"),
        (["--refrence", "others"], 'no option --refrence. Did you mean "--reference"?'),
        (["--reference", "a", "b"], "Repeat it, as in --reference b."),
        (["--json", "b.txt"], "b.txt is one argument too many"),
        (["--author", "Ann"], "These files name no authors."),
        (["--report", "letter.PDF"], "Name it letter.html"),
    ],
)
def test_a_wrong_call_gets_one_message(cli, words, message):
    ran = cli("verify", *(CASE[:-2] if words[0] == "--recipe" else CASE), *words)
    assert (ran.code, ran.out) == (2, "")
    assert [message in line for line in ran.err.splitlines() if "warning" not in line] == [True]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "give a command"),
        ("--json verify", "give a command"),
        ("verfy a.txt", 'Did you mean "verify"?'),
        ("segment", "required: PATH"),
        ("verify --known known questioned.txt", "give the questioned texts first"),
        ("features known -o words.xlsx", "Name it words.csv"),
    ],
)
def test_a_beginners_slip_gets_one_line(cli, words, message):
    ran = cli(*words.split())
    assert (ran.code, ran.out) == (2, "")
    assert [message in line for line in ran.err.splitlines()] == [True]


@pytest.mark.parametrize("text", ["", " \n", "... 12"])
def test_a_text_without_words_is_named_and_the_rest_is_done(cli, tmp_path, text):
    (tmp_path / "empty.txt").write_text(text)
    ran = cli("verify", tmp_path / "empty.txt", *CASE, "--json")
    assert ran.code == 2
    assert [line["id"] for line in ran.lines] == ["questioned.txt"]
    assert ran.err.count("empty.txt: ") == 1


def test_a_note_on_a_table_is_given_once_and_not_for_each_row(cli, tmp_path):
    rows = (f'{one.author},"{one.text}"' for one in corpus(range(4), 2, 200))
    (tmp_path / "table.csv").write_text("\n".join(["who,essay", *rows]))
    ran = cli("verify", *CASE[:3], "--reference", tmp_path / "table.csv", *CASE[5:])
    assert 'read from the column "essay".\n' in ran.err


def test_a_file_name_cannot_act_on_the_terminal(cli):
    ran = cli("verify", "\x1b[2J.txt", *CASE[1:])
    assert "\\x1b[2J.txt" in ran.err
    assert "\x1b" not in ran.err


@pytest.mark.parametrize("command", COMMANDS)
def test_help_gives_an_example_and_imports_no_numpy(command):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "quillprint", command, "--help"],
        capture_output=True,
        text=True,
    )
    assert f"example:\n  quillprint {command}" in ran.stdout
    assert "numpy" not in ran.stderr


@pytest.mark.parametrize("words", [["plugins"], ["recipes"], ["plugins", "impostors"]])
def test_listings_fit_80_columns(cli, words):
    ran = cli(*words)
    assert "impostors" in ran.out
    assert max(map(len, ran.out.splitlines())) <= 80


def test_listings_as_json(cli):
    assert ("words", "feature_extractor", "quillprint") in {
        (line["name"], line["kind"], line["plugin"]) for line in cli("plugins", "--json").lines
    }
    (line,) = cli("recipes", "unmasking", "--json").lines
    assert (line["task"], line["recipe"]["verifier"]["eliminate"]) == ("verify", 3)


def test_a_table_counts_wide_characters_and_loses_nothing(capsys):
    Terminal().table(("text", "n"), [("红楼梦" * 30, 1.0), ("b", None)])
    lines = capsys.readouterr().out.splitlines()
    assert "".join(lines).count("红") == 30
    assert max(len(line) + sum(c in "红楼梦" for c in line) for line in lines) <= 80


def test_short_ids():
    assert short_ids(["a/b/1.txt", "a/bc/1.txt"]) == ["b/1.txt", "bc/1.txt"]
    assert short_ids(["a/1.txt", "x//y"]) == ["a/1.txt", "x//y"]


@pytest.mark.parametrize(("interrupt", "code"), [(True, 130), (False, 141)])
def test_ctrl_c_and_a_closed_pipe_end_quietly(tmp_path, interrupt, code):
    folder = write(corpus(range(100), words=60), tmp_path)
    command = [sys.executable, "-m", "quillprint", "verify", folder, *CASE[1:], "--json"]
    # A background job inherits an ignored SIGINT; a command typed in a terminal does not.
    as_typed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, preexec_fn=as_typed, **pipes) as process:
        assert process.stdout.readline().startswith(b"{")
        if interrupt:
            os.kill(process.pid, signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()
        assert process.wait() == code


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("tokens known --json >/dev/full", "No space left on device"),
        ("features known >/dev/full", "No space left on device"),
        ("recipes >/dev/full", "No space left on device"),
        ("--help >/dev/full", "No space left on device"),
        ("tokens known >&-", "it is closed"),
    ],
)
def test_a_full_or_closed_standard_output_gets_one_message(words, cause):
    command = ["sh", "-c", f'"$0" -m quillprint {words}', sys.executable]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    ran = subprocess.run(command, capture_output=True, text=True, env=buffered)
    assert (ran.returncode, ran.stderr) == (1, f"standard output: cannot be written: {cause}.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_a_closed_error_stream_leaves_the_results_alone():
    words = '"$0" -m quillprint tokens questioned.txt absent.txt --json 2>&-'
    ran = subprocess.run(["sh", "-c", words, sys.executable], capture_output=True, text=True)
    assert (ran.returncode, len(ran.stdout.splitlines())) == (2, 1)
