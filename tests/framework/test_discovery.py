"""Plugins are laid out as pip installs them, and found by a fresh interpreter."""

import json
import os
import subprocess
import sys

import pytest

HOOK = """
from quillprint import hookimpl

@hookimpl
def quillprint_similarity_measures():
    return {{"cosine": "{0}_parts:Flat", "flat": "{0}_parts:Flat", "lost": "nowhere:Lost",
            "vague": "{0}_parts:Vague", "partial": "{0}_parts:Partial"}}
"""
PARTS = '''
import attrs
from quillprint.features.similarity import Similarity

@attrs.frozen
class Flat(Similarity):
    """Everything is alike."""

    def between(self, a, b):
        return (a * b).sum(axis=-1) * 0

@attrs.frozen
class Vague(Flat):
    size: "Undefined" = 1

@attrs.frozen
class Partial(Similarity):
    pass
'''
PLUGINS = {
    "first": HOOK.format("first"),
    "second": HOOK.format("second"),
    "unmarked": "def quillprint_readers(): return {'a': 'a:A'}",
    "misnamed": HOOK.replace('"flat"', "1").format("misnamed"),
    "quillprint": HOOK.format("first"),
    "cracked": "raise ImportError('no such library')",
    "raising": HOOK.replace("return", "return 1 / 0,").format("raising"),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory, examples):
    site = tmp_path_factory.mktemp("site")
    for point, source in PLUGINS.items():
        name = point.replace("quillprint", "stranger")
        (site / f"{name}.py").write_text(source)
        (site / f"{name}_parts.py").write_text(PARTS)
        (info := site / f"{name}-2.5.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 2.5\n")
        (info / "entry_points.txt").write_text(f"[quillprint]\n{point} = {name}\n")

    def run(*words):
        command = [sys.executable, "-m", "quillprint", *words, "--json"]
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(
            command, cwd=examples / "letters", env=environment, capture_output=True, text=True
        )

    return run


def verify_with(run, similarity):
    case = "verify questioned.txt --known known --reference others --recipe impostors"
    return run(*case.split(), "--set", f"verifier.similarity={similarity}")


def test_a_bare_name_stays_the_bundled_component_and_broken_plugins_do_no_harm(run):
    ran = verify_with(run, "cosine")
    assert (ran.returncode, ran.stderr) == (0, "")
    assert json.loads(ran.stdout)["score"] > 0.8


def test_a_full_name_picks_the_plugins_own(run):
    line = json.loads(verify_with(run, "first/cosine").stdout)
    assert line["score"] == 0  # Every round is a tie, and a tie is a loss.
    assert line["provenance"]["versions"]["first"] == "2.5"


@pytest.mark.parametrize(
    ("name", "message"),
    [("flat", '"first/flat" or "second/flat"'), ("first/lost", "No module named 'nowhere'")],
)
def test_a_name_that_cannot_be_used_says_why(run, name, message):
    ran = verify_with(run, name)
    assert ran.returncode == 2
    assert message in ran.stderr


def test_broken_plugins_are_listed_with_their_errors(run):
    errors = {
        line["name"]: line["error"] for line in map(json.loads, run("plugins").stdout.splitlines())
    }
    assert "no such library" in errors["cracked"]
    assert "ZeroDivisionError" in errors["raising"]
    assert "Undefined" in errors["vague"]
    assert "does not define between" in errors["partial"]
    assert "@hookimpl" in errors["unmarked"]
    assert "1 cannot be a name" in errors["misnamed"]
    assert "a name of its own" in errors["quillprint"]
    assert errors["impostors"] is None
