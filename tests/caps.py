"""Running one part of a script in a process whose memory and time are capped."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import quillprint as qp

MEMORY, SECONDS = 1_500_000_000, 60


def passes(script, part):
    """For a test: the script's part must end well."""
    import pytest

    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on address space")
    settings = os.environ | {"PYTHONPATH": str(Path(__file__).parent), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, script, part]
    ran = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=300)
    assert ran.returncode == 0, f"exit {ran.returncode}: {ran.stderr[-3000:]}"


def run_part(*parts):
    """For the script: run the part that its command line names, in a folder of its own."""
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        {part.__name__: part for part in parts}[sys.argv[1]](*map(int, sys.argv[2:]))


def refusal(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except qp.QuillprintError as error:
        return str(error)
    raise AssertionError(f"not refused: {arguments!r:.200}")
