"""Transactions on an index's database: waiting for its lock, and explaining SQLite's errors."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeAlias

from quillprint.errors import InputError
from quillprint.text_reuse.posting_pages import DamageError

FILE = "index.sqlite"
# A writer waits for other writers and for searches, and a search for a writer.
SECONDS_TO_WAIT = 600
_SECONDS_BETWEEN_TRIES, _SECONDS_OF_SILENCE = 0.02, 0.5
_BUSY = "SQLITE_BUSY", "SQLITE_LOCKED"
_UNWRITABLE = "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN"
# Called with a sentence when a call has to wait for another process.
OnWait: TypeAlias = Callable[[str], object] | None


class UnwritableError(InputError):
    """The index cannot be changed, as its disk is full or read-only."""


@contextmanager
def transaction(folder: Path, begin: str, on_wait: OnWait) -> Iterator[sqlite3.Connection]:
    """Yield a connection whose changes are committed if the block ends without an error."""

    def execute(statement: str) -> None:
        """Wait for a lock here, because SQLite's own waiting is silent and ignores Ctrl-C."""
        started, say = time.monotonic(), on_wait
        while True:
            try:
                connection.execute(statement).fetchall()
            except sqlite3.OperationalError as error:
                waited = time.monotonic() - started
                if not _has_code(error, _BUSY) or waited > SECONDS_TO_WAIT:
                    raise
            else:
                return
            if say and waited > _SECONDS_OF_SILENCE:
                say(f"{folder}: waiting for another process that is using the index.")
                say = None
            time.sleep(_SECONDS_BETWEEN_TRIES)

    try:
        connection = sqlite3.connect(folder / FILE, timeout=0, isolation_level=None)
        with closing(connection):  # Closing without a commit rolls back.
            execute("PRAGMA page_size = 16384")
            execute("PRAGMA trusted_schema = OFF")
            # A removed document's text must not linger in the file.
            execute("PRAGMA secure_delete = ON")
            execute(begin)
            execute("SELECT 1 FROM sqlite_master")  # A reader takes its lock at its first query.
            yield connection
            execute("COMMIT")
    # SQLite's own message can quote damaged bytes, and then fails to decode.
    except (sqlite3.DatabaseError, UnicodeDecodeError, DamageError) as error:
        raise _explained(error, folder) from error


def _has_code(error: Exception, codes: tuple[str, ...]) -> bool:
    return str(getattr(error, "sqlite_errorname", "")).startswith(codes)


def _explained(error: Exception, folder: Path) -> InputError:
    if _has_code(error, _BUSY):
        return InputError(
            f"{folder}: another process has kept the index busy for too long. Try again when it "
            "is done.",
            file=folder,
        )
    if _has_code(error, _UNWRITABLE):
        return UnwritableError(
            f"{folder}: the index is unchanged, as its disk may be full or read-only ({error})."
        )
    return InputError(
        f"{folder}: the index is damaged ({error}). Restore it from a copy, or build it again.",
        code="bad-folder",
        file=folder,
    )
