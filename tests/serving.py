"""`quillprint serve` as a process on loopback, started as the manual says."""

import html
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import psutil


class Server:
    def __init__(self, home, *options, **environment):
        self.home = home
        command = [Path(sys.executable).with_name("quillprint"), "serve", "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--port", "0", "--home", home, *options],
            env=os.environ | {name: str(value) for name, value in environment.items()},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        self.base, _, self.token = self.address.partition("/?token=")
        self.http = self.client(Authorization=f"Bearer {self.token}")

    def client(self, **headers):
        return httpx2.Client(base_url=self.base, headers=headers, timeout=300, trust_env=False)

    def ask(self, task, files=(), **fields):
        return self.http.post(f"/api/{task}", files=list(files) or None, data=fields)

    def save(self, folder, name="Saved"):
        """Upload a folder as a collection, and return its id."""
        return self.ask("collections", parts("files", folder), name=name).json()["id"]

    def new_case(self, task, **fields):
        """Begin a case in the app with these uploads, and return the path of its page."""
        case = self.http.post(f"/cases?task={task}").headers["location"]
        for field, files in fields.items():
            self.http.post(f"{case}/files/{field}", files=files).raise_for_status()
        return case

    def finish(self, case, action="run"):
        """Start a case's job, and return the page to which the browser then goes."""
        self.http.post(f"{case}/{action}").raise_for_status()
        return until(lambda: self.http.get(f"{case}/progress").json().get("go"))

    def processes(self):
        own = psutil.Process(self.process.pid)
        return [own, *own.children(recursive=True)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        with self.process:
            self.process.send_signal(signal.SIGINT)


def parts(field, path, within=None):
    """A form's parts for a file or a folder, named by their paths from `within`."""
    path = Path(path)
    files = sorted(one for one in path.rglob("*") if one.is_file()) if path.is_dir() else [path]
    names = (one.relative_to(within or path.parent).as_posix() for one in files)
    return [(field, (name, one.read_bytes())) for name, one in zip(names, files, strict=True)]


def keys_in(page):
    """The key of each row and package in a field's list, by its name."""
    found = re.findall(r'data-key="(\w+)"[^>]* aria-label="(?:Use|Remove) (.*?)"', page)
    return {html.unescape(name): key for key, name in found}


def until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it did not happen"
        time.sleep(0.05)
    return found
