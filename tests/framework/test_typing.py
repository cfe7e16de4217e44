"""What a type checker accepts of the package's public names, tested with mypy itself."""

import ast
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import quillprint as qp
from quillprint.tasks import TASKS, TaskName

ROOT = Path(__file__).parents[2]
LETTERS = ROOT / "docs/examples/letters"
# mypy must find a fault on each line that ends in "# wrong", and on no other.
PROGRAM = """
from pathlib import Path
from threading import Event
from typing import assert_type

import quillprint as qp

verifier = qp.load_recipe("fitted", task="verify")
assert_type(verifier.verify("a", known=["b"]).log10_lr, float | None)
assert_type(verifier.fit(Path("others")), qp.FittedVerifier)
assert_type(qp.fit("others", "verify", task="verify"), qp.FittedVerifier)
attributor = qp.load_recipe("attribute", {"seed": 1}, task="attribute")
assert_type(attributor.fit({"ann": ["a"], "bob": ["b"]}).attribute("c"), qp.Attribution)
assert_type(qp.load_recipe("fitted", task="attribute").attribute("c").author, str | None)
assert_type(qp.load_recipe("segment", task="segment").segment("a"), qp.Segmentation)
assert_type(qp.load_recipe("features", task="features").extract("a"), qp.FeatureTable)
qp.reuse(["a", "b"], recipe=qp.load_recipe("reuse", task="reuse"))
qp.explore(qp.read(b"a", name="a.txt"), workers=qp.Workers(cancel=Event()))
qp.load_recipe("verify").fit("others").save("as the first release allowed")
assert_type(qp.InputError("a").file, str | None)

qp.verfy("a", "b")  # wrong
qp.load_recipe("verify", task="verfy")  # wrong
qp.fit("others", "verify", task="verfy")  # wrong
verifier.verfy("a", known=["b"])  # wrong
verifier.verify("a", knwon=["b"])  # wrong
verifier.verify("a", known=["b"]).verdit  # wrong
verifier.attribute("a")  # wrong
verifier.fit(dta=["a"])  # wrong
attributor.attribute("a", windw=100)  # wrong
qp.fit("others", "verify", task="verify").segment("a")  # wrong
qp.InputError("a").code == "not-fund"  # wrong
"""


def test_mypy_accepts_right_calls_and_rejects_misspelt_ones(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", str(program)]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    found = {int(line) for line in re.findall(r"program\.py:(\d+): error", ran.stdout)}
    wrong = {n for n, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# wrong")}
    assert found == wrong, ran.stdout + ran.stderr


def test_the_names_that_mypy_sees_are_those_that_exist():
    tree = ast.parse(Path(qp.__file__).read_text("utf-8"))
    declared = [
        (node.module, name.asname)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("quillprint")
        for name in node.names
    ]
    assert sorted(name for _, name in declared) == dir(qp) == sorted(qp.__all__)
    # In a new process, where no other test has imported the modules.
    checks = "".join(
        f"quillprint.{module.split('.')[1]}; from {module} import {name}\n"
        f"assert {name} is quillprint.{name}\n"
        for module, name in declared
    )
    subprocess.run([sys.executable, "-c", f"import quillprint\n{checks}"], check=True)
    with pytest.raises(AttributeError):
        qp.verfy  # noqa: B018


def test_the_type_of_a_tasks_name_lists_the_tasks():
    assert set(get_args(TaskName)) == set(TASKS)


def test_a_recipe_for_another_task_is_refused():
    for call in (qp.load_recipe, lambda name, task: qp.fit(LETTERS / "others", name, task=task)):
        with pytest.raises(qp.RecipeError) as caught:
            call("attribute", task="verify")
        assert (caught.value.code, caught.value.key) == ("wrong-task", "task")


def test_a_recipe_and_its_fitted_form_answer_each_others_calls(tmp_path):
    case = LETTERS / "questioned.txt", LETTERS / "known"
    assert qp.load_recipe("verify", task="verify").verify(*case).score == qp.verify(*case).score
    recipe = qp.load_recipe("attribute", task="attribute")
    for call in (recipe.attribute, recipe.solve, recipe.save):
        with pytest.raises(qp.RecipeError, match="fitted first") as caught:
            call(tmp_path)
        assert caught.value.code == "not-fitted"
    fitted = qp.fit(LETTERS / "others", "features", task="features")
    assert fitted.to_dict() == qp.load_recipe("features").to_dict()
    with pytest.raises(qp.RecipeError, match="fitted already"):
        fitted.fit(LETTERS / "others")
