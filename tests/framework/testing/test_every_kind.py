"""A third party's component of every kind passes the kit and works in every command."""

import json
import os
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from wheels import install

# One interpreter for many commands, which stops at the first that fails.
RUNNER = """
import sys
from quillprint.cli.main import main
for line in sys.argv[1:]:
    assert main([*line.split(), "--json"]) == 0, line
"""
VERIFY = "--set verifier=overlap --set calibrator=normal --set guards.add=['brackets']"
FEATURES = "--set features=initials --set features.scale=log"
REPORT = "--report page.html"


@pytest.fixture(scope="module")
def python(examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("every-kind")
    install(examples / "every-kind", folder / "site")
    for name in ("letters/known", "letters/others", "mixed.txt"):
        (folder / name.removeprefix("letters/")).symlink_to(examples / name)
    letter = (examples / "letters" / "questioned.txt").read_text("utf-8")
    (folder / "q.note").write_text(f"# not hers\n{letter}", "utf-8")
    (folder / "copies").mkdir()
    for name, text in {"a.txt": letter, "b.txt": letter, "truth.csv": "a,b\na.txt,b.txt"}.items():
        (folder / "copies" / name).write_text(text, "utf-8")

    def run(*words, path="site"):
        settings = os.environ | {"PYTHONPATH": path}
        command = [sys.executable, "-B", *words]
        ran = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr[-3000:]
        return ran.stdout.splitlines()

    run.folder = folder
    return run


def test_the_schema_of_recipes_covers_them(python):
    schema = json.loads("".join(python("-m", "quillprint", "schema", "recipe")))
    recipe = {"task": "verify", "verifier": {"use": "overlap"}, "calibrator": "plain/normal"}
    assert Draft202012Validator(schema).is_valid(recipe)
    assert not Draft202012Validator(schema).is_valid(recipe | {"calibrator": "plain/abnormal"})


def test_each_passes_the_kit(python):
    assert len(python("-m", "quillprint.testing", "plain")) == 11


def test_each_does_its_job_and_its_fit_outlives_a_rival_plugin(python):
    jobs = [
        f"verify q.note --known known --reference others {VERIFY} {REPORT}",
        f"attribute q.note --candidates others --set attributor=vocabulary {REPORT}",
        f"reuse copies/a.txt copies/b.txt --set detector=triples {REPORT}",
        f"segment mixed.txt --set segmenter=sharpest {REPORT}",
        f"evaluate others --recipe verify {VERIFY} --folds 2 --trials 3",
        "evaluate others --recipe attribute --set attributor=vocabulary --words 100",
        "evaluate others --recipe segment --set segmenter=sharpest --words 50",
        "evaluate copies --set detector=triples",
        f"fit others --recipe verify {VERIFY} -o v",
        "fit others --recipe attribute --set attributor=vocabulary -o a",
        f"fit others --recipe features {FEATURES} --language la -o f",
        f"explore others {FEATURES} --set similarity=chebyshev {REPORT}",
    ]
    lines = list(map(json.loads, python("-c", RUNNER, *jobs)))
    verified, attributed, reused, segmented = lines[:4]
    assert verified["verdict"] == "same"
    assert (reused["score"], sum(segmented["changes"])) == (1, 1)
    assert lines[7]["metrics"]["f1"] == 1
    assert all(line["provenance"]["versions"]["plain"] for line in lines if "path" not in line)

    # A later plugin offers the same names, which makes the bare ones ambiguous.
    (info := python.folder / "later" / "rival-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: rival\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[quillprint]\nrival = rival\n")
    (info.parent / "rival.py").write_text(
        "from quillprint import hookimpl\n"
        "quillprint_verifiers = hookimpl(lambda: {'overlap': 'rival:Overlap'})\n"
        "quillprint_transforms = hookimpl(lambda: {'log': 'rival:Log'})\n"
    )
    jobs = ["verify q.note --known known --recipe v", "attribute q.note --recipe a"]
    jobs.append("features q.note --recipe f")
    again = python("-c", RUNNER, *jobs, path=f"site{os.pathsep}later")
    verified_again, attributed_again, measured = map(json.loads, again)
    assert verified_again["log10_lr"] == pytest.approx(verified["log10_lr"])
    assert attributed_again["ranking"] == attributed["ranking"]
    assert (measured["tokenizer"], len(measured["features"])) == ("latin", 12)
