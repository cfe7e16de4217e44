"""Every output is atomic, and replaces only what quillprint wrote."""

import os
import subprocess
import sys

import pytest

import quillprint as qp
from invented import corpus, write
from quillprint.output.files import FileKind, replacing_folder, write_file, write_files

ANY = FileKind("file", lambda file: True)


@pytest.fixture
def texts(tmp_path):
    return write(corpus(range(3), 2, 1200), tmp_path / "texts")


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "own", ["My essay.", '\ufeff"id","text"\r\n"1","Dear Ann"\r\n', '\ufeff"id","mark"\n"ann",7\n']
)
def test_a_table_of_features_never_replaces_a_users_file(cli, texts, tmp_path, own):
    (path := tmp_path / "own.csv").write_bytes(own.encode())
    ran = cli("features", "-o", path, texts)
    assert ran.code == 2 and "not written over" in ran.err
    assert path.read_bytes() == own.encode()


def test_a_table_of_features_replaces_an_earlier_one_unless_it_was_edited(cli, texts, tmp_path):
    path = tmp_path / "words.csv"
    for top in (30, 5, 7):
        assert cli("features", texts, "-o", path, "--set", f"features.top={top}").code == 0
        assert path.read_text("utf-8-sig").splitlines()[1].count(",") == top
    path.write_bytes(path.read_bytes() + b"my note\n")
    assert cli("features", texts, "-o", path).code == 2


def test_an_export_replaces_the_last_one_as_a_whole_and_nothing_else(cli, texts, tmp_path):
    out = tmp_path / "out"
    assert cli("explore", texts, "--zeta", "a0", "a1", "--export", out).code == 0
    (out / "notes.txt").write_text("mine")
    first = contents(out)
    assert cli("explore", texts / "a0", texts / "a1", "--export", out).code == 0
    assert first.keys() - contents(out).keys() == {"zeta.csv"}
    assert contents(out)["distances.csv"] != first["distances.csv"]


@pytest.mark.parametrize("exported_before", [False, True])
def test_an_export_stops_at_a_users_own_or_edited_file(cli, texts, tmp_path, exported_before):
    (out := tmp_path / "out").mkdir()
    if exported_before:
        qp.explore([texts / "a0", texts / "a1"]).export(out)
    (out / "mds.csv").write_text("mine")
    before = contents(out)
    ran = cli("explore", texts, "--export", out)
    assert ran.code == 2 and "mds.csv: exists" in ran.err
    assert contents(out) == before


def test_only_unedited_files_of_the_same_group_go_stale(tmp_path):
    write_files(tmp_path, "svg", [("a", b"1"), ("b", b"1"), ("c", b"1")])
    write_files(tmp_path, "png", [("d", b"1")])
    (tmp_path / "b").write_bytes(b"edited")
    write_files(tmp_path, "svg", [("c", b"2")])
    left = {name: data for name, data in contents(tmp_path).items() if name[0] != "."}
    assert left == {"b": b"edited", "c": b"2", "d": b"1"}


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
@pytest.mark.parametrize(
    "command",
    [
        "features -o out/table.csv",
        "explore --export out",
        "reuse --report out/page.html",
        "fit --recipe features -o out",
    ],
)
def test_the_earlier_output_survives_a_full_disk(cli, texts, tmp_path, monkeypatch, command):
    import resource

    monkeypatch.chdir(tmp_path)
    (out := tmp_path / "out").mkdir()
    name, *options = command.split()
    assert cli(name, texts, *options).code == 0
    before = contents(out), contents(tmp_path)
    ran = subprocess.run(
        [sys.executable, "-B", "-m", "quillprint", name, texts, *options],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 2 and "cannot be written" in ran.stderr
    assert "Traceback" not in ran.stderr
    assert (contents(out), contents(tmp_path)) == before


@pytest.mark.parametrize("step", [0, 1])
def test_the_next_write_clears_up_after_a_killed_fit(texts, tmp_path, step):
    """The process dies before the earlier fit is moved aside, or just after."""
    (home := tmp_path / "home").mkdir()
    qp.fit(texts, "features").save(home / "fitted")
    before = contents(home / "fitted")
    script = f"""
import os, pathlib, sys, quillprint as qp
steps = [pathlib.Path.rename] * {step} + [lambda *_: os._exit(9)]
pathlib.Path.rename = lambda *paths: steps.pop(0)(*paths)
qp.fit(sys.argv[1], "cosine-delta").save(sys.argv[2])
"""
    assert subprocess.run([sys.executable, "-c", script, texts, home / "fitted"]).returncode == 9
    assert list(home.glob(".*/new/state.json"))
    qp.fit(texts, "features").save(home / "another")
    assert contents(home).keys() == {"fitted", "another"}
    assert contents(home / "fitted") == before


def test_a_write_under_way_is_left_alone(tmp_path):
    with replacing_folder(tmp_path / "slow") as new:
        (new / "part").write_bytes(b"1")
        write_file(tmp_path / "quick", ANY, b"2")
    assert contents(tmp_path / "slow") == {"part": b"1"}


@pytest.mark.skipif(sys.platform == "win32", reason="has links and modes")
def test_a_link_a_private_mode_and_a_device_are_kept(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_file(link, ANY, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, ANY, b"through")
        assert reader.read() == b"through"
