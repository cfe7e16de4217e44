"""No option drops a path for a later one."""

import argparse
import shutil

import pytest

import quillprint as qp
from invented import corpus, prose, write
from quillprint.cli import command_module
from quillprint.cli.main import COMMANDS


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, authors in {"one": (1, 2), "two": (3, 4), "both": (1, 2, 3, 4)}.items():
        write(corpus(authors, 2, 400), tmp_path / name)
    for number, name in enumerate(("q", "k1", "k2")):
        (tmp_path / f"{name}.txt").write_text(prose(0, number, 400))


def test_known_and_reference_add_up(cli):
    def answer(options):
        (line,) = cli("verify", "q.txt", "--recipe", "impostors", "--json", *options.split()).lines
        return line["score"], line["provenance"]["inputs"]

    repeated = answer("--known k1.txt --reference one --known k2.txt --reference two")
    assert repeated == answer("--known k1.txt k2.txt --reference both")


def test_candidates_add_up(cli):
    def ranking(*options):
        return cli("attribute", *options, "q.txt", "--json").lines[0]["ranking"]

    repeated = ranking("--candidates", "one", "--candidates", "two")
    assert len(repeated) == 4 and repeated == ranking("--candidates", "both")


def test_authors_folders_given_one_by_one_are_those_authors(cli, tmp_path):
    folders = sorted((tmp_path / "both").iterdir())

    def answer(command, option, paths):
        words = [word for path in paths for word in (option, path)]
        (line,) = cli(*command.split(), *words, "--json").lines
        return line | {"provenance": None}

    verify = "verify q.txt --known k1.txt k2.txt"
    for call in ((verify, "--reference"), ("attribute q.txt", "--candidates")):
        assert answer(*call, folders) == answer(*call, [tmp_path / "both"])
    # Four files by two people are too few authors for a ratio.
    assert "it has 2" in answer(verify, "--reference", folders[:2])["reason"]
    assert "it has 2" in qp.verify(tmp_path / "q.txt", tmp_path / "k1.txt", folders[:2]).reason


def test_problems_add_up_and_those_of_one_name_stay_apart(cli, tmp_path):
    for name in ("x/p1", "x/p2", "y/p1"):
        (tmp_path / name).mkdir(parents=True)
        shutil.copy("q.txt", f"{name}/unknown.txt")
        shutil.copy("k1.txt", f"{name}/known01.txt")
    options = "--problems x --problems y --reference both --recipe impostors --json"
    ids = [line["id"].replace("\\", "/") for line in cli("verify", *options.split()).lines]
    assert ids == ["x/p1", "p2", "y/p1"]


def test_test_data_adds_up(cli, tmp_path):
    write([d for n, d in enumerate(corpus((1, 2, 3, 4), 4, 400)) if n % 4 > 1], tmp_path / "new")

    def answer(options):
        (line,) = cli("evaluate", "new", "--recipe", "cosine-delta", "--json", *options).lines
        return line["metrics"], line["provenance"]["inputs"]

    assert answer(["--test", "one", "--test", "two"]) == answer(["--test", "both"])


def test_an_option_that_takes_one_path_refuses_two(cli, tmp_path):
    ran = cli("segment", "q.txt", "--report", "a.html", "--report", "b.html")
    assert ran.code == 2 and "both a.html and b.html" in ran.err
    assert not list(tmp_path.glob("*.html"))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_for_texts_is_declared_to_add_up(command):
    parser = argparse.ArgumentParser()
    command_module(command).configure(parser)
    options = [action for action in parser._actions if action.option_strings]
    for_texts = [action for action in options if action.metavar in ("PATH", "AUTHORS", "DATA")]
    assert all(isinstance(action, argparse._AppendAction) for action in for_texts)
