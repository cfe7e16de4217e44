"""Every `sh` and `python` block of the README and the manual runs, a page at a time, in order."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These set up an environment, which .ci/run does with the same commands.
SETUP = re.compile(r"^(make|pip install) .*\n", re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if BLOCK.search(page.read_text("utf-8"))
]


def as_script(page):
    """One Python program for a page, so that its snippets share their names."""
    lines = ["import pathlib as _pathlib, subprocess as _subprocess"]
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            lines.append(code)
        elif language == "sh":
            command = ["bash", "-e", "-c", SETUP.sub("", code)]
            lines.append(f"_subprocess.run({command!r}, check=True)")
        elif name := re.match(r"# (\S+\.toml)\n", code):
            lines.append(f"_pathlib.Path({name[1]!r}).write_text({code!r}, 'utf-8')")
    return "\n".join(lines)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    (tmp_path / "page.py").write_text(as_script(page), "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        [sys.executable, "page.py"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr[-3000:]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))], ids=lambda page: page.stem
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_guide_lists_the_modules_that_plugins_may_import():
    allowed = runpy.run_path(ROOT / "docs" / "reference" / "generate.py")["plugin_modules"]()
    guide = (ROOT / "docs" / "guides" / "plugin-api.md").read_text("utf-8").partition("\n## ")[0]
    listed = re.findall(r"^\| `([\w.]+)` \|", guide, re.MULTILINE)
    assert sorted(f"quillprint.{name}" for name in listed) == sorted(allowed)


def test_the_reference_pages_are_those_that_the_code_gives():
    pages = runpy.run_path(ROOT / "docs" / "reference" / "generate.py")["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text("utf-8") != text] == []
