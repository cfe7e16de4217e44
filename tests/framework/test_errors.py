"""What an application can learn from an error, and how the command line words it."""

import ast
import io
import pickle
import re
import zipfile
from pathlib import Path
from typing import get_args

import pytest

import quillprint as qp
from quillprint.cli.terminal import Terminal
from quillprint.errors import Code

ROOT = Path(__file__).parents[2]
LETTERS = ROOT / "docs/examples/letters"
TABLE = b"text,author\nOne word,Ann\nTwo words,Bob\n"


def zipped(name, data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


def facts(error):
    return error.code, error.file, error.key


FAULTS = [
    (lambda: qp.read("absent.txt"), "not-found", "absent.txt", None),
    (lambda: qp.read(b"no zip", name="a: b.docx"), "unreadable", "a: b.docx", None),
    (lambda: qp.read(io.StringIO("text"), name="notes"), "unreadable", "notes", None),
    (lambda: qp.read(io.BytesIO(b" "), name="a.txt"), "no-text", "a.txt", None),
    (lambda: qp.read(zipped("b.pdf", "x"), name="a.zip"), "unreadable", "a.zip/b.pdf", None),
    (lambda: qp.verify(qp.Document("q", "?"), "Some words"), "no-text", "q", None),
    (lambda: qp.segment(qp.Document("q", "?")), "no-text", "q", None),
    (lambda: qp.verify("Word", qp.read(TABLE, name="t.csv")), "which-author", None, "known"),
    (lambda: qp.attribute("Word", {"ann": "Word"}), "bad-input", None, "candidates"),
    (lambda: qp.Workers(jobs=0), "bad-input", None, "jobs"),
    (lambda: qp.evaluate("absent"), "not-found", "absent", None),
    (lambda: qp.fit(LETTERS, "reuse"), "bad-recipe", "reuse", None),
    (lambda: qp.load_recipe("absent.toml"), "not-found", "absent.toml", None),
    (lambda: qp.load_recipe("verfy"), "unknown-name", None, None),
    (lambda: qp.load_recipe("verify", {"verifier": "x"}), "unknown-name", "verify", "verifier"),
    (
        lambda: qp.load_recipe("explore", {"zeta.markers": 0}),
        "bad-recipe",
        "explore",
        "zeta.markers",
    ),
    (lambda: qp.load_recipe(LETTERS), "bad-folder", str(LETTERS), None),
    (lambda: qp.fit(LETTERS, "features").save(LETTERS), "cannot-write", str(LETTERS), None),
]


@pytest.mark.parametrize(("call", "code", "file", "key"), FAULTS)
def test_an_error_has_its_code_file_and_key_also_after_pickling(call, code, file, key):
    with pytest.raises(qp.QuillprintError) as caught:
        call()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert facts(caught.value) == facts(copy) == (code, file, key)
    assert copy.to_dict() == {"message": str(caught.value), "code": code, "file": file, "key": key}


def test_an_error_comes_back_whole_from_a_worker_process():
    def read(_, name):
        return qp.read(name)

    with pytest.raises(qp.InputError) as caught:
        list(qp.Workers(jobs=2).map(read, None, ["absent.txt", "absent too.txt"]))
    assert "In a worker process" in caught.value.__notes__[0]
    assert facts(caught.value) == ("not-found", "absent.txt", None)


def test_each_problem_of_a_recipe_has_its_own_key():
    with pytest.raises(qp.RecipeError) as caught:
        qp.load_recipe("explore", {"axis": 2, "neighbours": 0})
    found = [(problem.code, problem.key) for problem in caught.value.problems]
    assert found == [("unknown-name", "axis"), ("bad-recipe", "neighbours")]


def test_the_manual_lists_the_codes():
    page = (ROOT / "docs/guides/applications.md").read_text("utf-8")
    assert re.findall(r'^\| `"([a-z-]+)"` \|', page, re.MULTILINE) == list(get_args(Code))


def test_no_message_of_the_library_names_a_flag():
    flag = re.compile(r"(?<!xmllint )(?<![\w-])--[a-z]{3}")
    named = []
    for path in [*(ROOT / "framework").rglob("*.py"), *(ROOT / "plugins").rglob("*.py")]:
        if {"cli", "server", "testing"} & set(path.relative_to(ROOT).parts):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        strings = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        named += [(path.name, s) for s in strings if isinstance(s, str) and flag.search(s)]
    assert named == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Give one (`reference=`).", "Give one (--reference)."),
        ("Use `join=True`.", "Use --join."),
        ("Use `questioned_author=NAME`.", "Use --questioned-author NAME."),
        ("Use `chunk_words=1000`.", "Use --set chunk_words=1000."),
        ('Use `a.b=["c"]`.', "Use --set 'a.b=[\"c\"]'."),
        ("It has no column `reference`.", "It has no column `reference`."),
    ],
)
def test_the_terminal_spells_keywords_as_flags(message, shown):
    assert Terminal({"reference", "join", "questioned_author", "set"}).with_flags(message) == shown


def test_the_command_line_names_the_flag_that_the_library_does_not(cli):
    questioned, known = LETTERS / "questioned.txt", LETTERS / "known"
    assert "(`reference=`)" in qp.verify(questioned, known).reason
    assert "(--reference)" in cli("verify", questioned, "--known", known).out
    assert "--set chunk_words=1000" in cli("explore", questioned).err
