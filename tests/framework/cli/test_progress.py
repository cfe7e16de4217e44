import io
import sys
import time

import pytest

from quillprint.cli import progress
from quillprint.cli.terminal import Terminal


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_OF_SILENCE", 0.01)
    monkeypatch.setenv("TERM", "xterm")


def wait_for(text, screen):
    deadline = time.monotonic() + 30
    while text not in screen.getvalue():
        assert time.monotonic() < deadline, screen.getvalue()
        time.sleep(0.01)


def test_long_work_shows_a_bar_before_any_batch_and_then_its_share(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    with Terminal() as terminal:
        wait_for("Working", screen)
        terminal.bar.count(1, 4)
        wait_for("25%", screen)
        terminal.warn("a warning")
    assert "a warning\n" in screen.getvalue()
    assert screen.getvalue().count("\x1b[?25l") == screen.getvalue().count("\x1b[?25h")


def test_a_pipe_gets_no_bar(capsys):
    with Terminal() as terminal:
        terminal.bar.count(1, 4)
        time.sleep(0.1)
    assert capsys.readouterr().err == ""
