"""A reader that does what a library may do on a bad file: crash, fill the memory, or hang."""

import os
import signal
import time
from pathlib import Path

import attrs

from quillprint import Document, hookimpl
from quillprint.reading.source import Reader


@attrs.frozen
class Unruly(Reader):
    """Plain text whose first word says what goes wrong."""

    def read(self, source):
        text, gate = source.text(), Path(os.environ["UNRULY_GATE"])
        if text.startswith("crash"):
            os.kill(os.getpid(), signal.SIGKILL)
        if text.startswith("grow"):
            bytes(3 * 10**9)
        if text.startswith("wait") and gate.exists():
            (gate / str(os.getpid())).touch()
            while gate.exists():
                time.sleep(0.02)
        yield Document(source.name, text)


@hookimpl
def quillprint_readers():
    return {"unruly": "quillprint_unruly:Unruly"}
