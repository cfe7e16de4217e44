"""The example plugin is built into a wheel, and found and run with no change to quillprint."""

import os
import subprocess
import sys


def test_it_passes_its_own_tests_once_installed(examples, plugin_site, tmp_path):
    plugin = examples / "plugin"
    ran = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", plugin],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(plugin_site)},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout[-3000:]


def test_the_guide_shows_its_files_as_they_are(examples):
    guide = (examples.parent / "guides" / "plugins.md").read_text("utf-8")
    for name in ("__init__.py", "polish.py", "diminutives.py", "polish-delta.toml"):
        assert (examples / "plugin" / "quillprint_polish" / name).read_text("utf-8") in guide, name
