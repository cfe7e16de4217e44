import shutil
from pathlib import Path

import psutil
import pytest

from serving import Server, until
from wheels import install


class Gate:
    """While it is closed, a job that reads `waiting.unruly` stands still."""

    def __init__(self, folder):
        self.folder = folder

    def close(self):
        self.folder.mkdir()

    def open(self):
        shutil.rmtree(self.folder, ignore_errors=True)

    def worker(self):
        """Return the process that has come to the gate."""
        return psutil.Process(int(until(lambda: next(self.folder.iterdir(), None)).name))


@pytest.fixture(scope="session")
def unruly(tmp_path_factory):
    """The environment of a server that has the unruly reader."""
    site = install(Path(__file__).with_name("unruly"), tmp_path_factory.mktemp("site"))
    return {"PYTHONPATH": site, "UNRULY_GATE": site / "gate"}


@pytest.fixture
def gate(unruly):
    yield (gate := Gate(unruly["UNRULY_GATE"]))
    gate.open()


@pytest.fixture(scope="module")
def server(tmp_path_factory, unruly):
    with Server(tmp_path_factory.mktemp("home"), "--memory", "2", **unruly) as server:
        yield server
