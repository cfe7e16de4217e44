"""A worker process: it answers the batches that come on its input, until that input ends."""

import gc
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO, Any

# Imports and results make many objects and few cycles; collecting often costs a tenth of a run.
GC_THRESHOLD = 200_000
# It separates the answers from whatever the interpreter printed as it started.
READY = b"quillprint is ready\n"
# The first item of each answer.
ANSWERED, RAISED, UNABLE = "answered", "raised", "unable"

_serving = Event()


def is_worker() -> bool:
    return _serving.is_set()


def packed(value: object) -> bytes:
    """Pickle a value, with the classes and functions that a script or a notebook defines."""
    import cloudpickle

    parcel: bytes = cloudpickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return parcel


def send(message: object, line: IO[bytes]) -> None:
    pickle.dump(message, line, pickle.HIGHEST_PROTOCOL)
    line.flush()


def serve() -> None:
    """Answer requests: each is a packed batch, after the packed work if that is new."""
    _serving.set()
    requests: SimpleQueue[tuple[bytes, bytes]] = SimpleQueue()
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a plugin reads or prints must not get among the messages.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    Thread(target=_listen, args=(inbox, requests), daemon=True).start()
    gc.set_threshold(GC_THRESHOLD)
    work: list[Callable[[Any], Any]] = []
    with suppress(OSError):
        os.write(outbox.fileno(), READY)
        while True:
            send(_answer(work, *requests.get()), outbox)
    os._exit(1)


def _listen(inbox: IO[bytes], requests: SimpleQueue[tuple[bytes, bytes]]) -> None:
    """Queue requests, and end this process as soon as the caller's end of the pipe closes."""
    try:
        while True:
            requests.put(pickle.load(inbox))
    finally:
        os._exit(1)


def _answer(work: list[Callable[[Any], Any]], parcel: bytes, request: bytes) -> tuple[str, Any]:
    """Return the packed answer or error of the work, or why this process could not do it."""
    try:
        if parcel and work:
            work.clear()
            gc.collect()
        if parcel:
            folder, new = pickle.loads(parcel)
            os.chdir(folder)
            work.append(new)
        run, batch = work[0], pickle.loads(request)
        try:
            answer = run(batch)
        except MemoryError:
            raise
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            return RAISED, packed(error)
        return ANSWERED, packed(answer)
    except Exception as error:
        return UNABLE, repr(error)
