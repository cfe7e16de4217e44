import json
import os
import shutil
from pathlib import Path

import attrs
import pytest
from hypothesis import settings

from quillprint.cli.main import main
from wheels import install

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The research corpora, which are not part of the project."""
    folder = os.environ.get("QUILLPRINT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("QUILLPRINT_DATA does not name the folder of corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "docs" / "examples"


@pytest.fixture(scope="session")
def plugin_site(examples, tmp_path_factory):
    """A folder in which the example plugin is installed from its wheel."""
    return install(examples / "plugin", tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@attrs.frozen
class Ran:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*words):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        return Ran(code, *capsys.readouterr())

    return run
