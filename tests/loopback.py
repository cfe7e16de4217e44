"""A Dask scheduler and its workers as processes on loopback, started as the manual says."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

distributed = pytest.importorskip("distributed")


class Cluster:
    def __init__(self, folder):
        self.address_file = folder / "address.json"
        self.processes = []
        self.client = None
        self._folder = folder
        self._workers = {}

    def start(self, *words, site=None):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        options += ["--scheduler-file", str(self.address_file)]
        path = os.pathsep.join(str(folder) for folder in (Path(__file__).parent, site) if folder)
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *options],
            env=os.environ | {"PYTHONPATH": path},
            stderr=subprocess.DEVNULL,
        )
        self.processes.append(process)
        return process

    def fill(self, count=2, site=None):
        """Start workers, with the packages in `site`, until so many are at work."""
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(self._folder)]
        while len(self._workers) < count:
            process = self.start("worker", *options, site=site)
            self._workers[process.pid] = process
        self.client.wait_for_workers(count, timeout=120)

    def kill(self, pid):
        """End one of these workers without warning."""
        process = self._workers.pop(pid)
        process.kill()
        process.wait()


@contextmanager
def running(folder, workers=2):
    cluster = Cluster(folder)
    try:
        cluster.start("scheduler", "--port", "0")
        with distributed.Client(
            scheduler_file=cluster.address_file, set_as_default=False
        ) as client:
            cluster.client = client
            cluster.fill(workers)
            yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()
