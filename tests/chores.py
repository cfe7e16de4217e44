"""Work for other processes, which must be able to import it."""

import os
import pickle
import time
from pathlib import Path

import quillprint as qp


def where(shared, batch):
    time.sleep(0.01)
    return shared + batch, os.getpid()


def refuse(shared, batch):
    raise qp.InputError(f"{batch}: unusable")


def die_once(mark, batch):
    if batch == 5 and not mark.exists():
        mark.touch()
        os._exit(1)
    return batch


def process_of(*_):
    return os.getpid()


def die_elsewhere(home, batch):
    if os.getpid() != home:
        os._exit(1)
    return batch


def die_answering(home, batch):
    def send_half(message, line, _):
        line.write(pickle.dumps(message)[: len(message) // 2])
        line.flush()
        os._exit(1)

    if os.getpid() == home:
        return b""
    pickle.dump = send_half
    return bytes(1_000_000)


def working_folder(*_):
    return Path.cwd()
