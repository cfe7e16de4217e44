"""A case as a ZIP archive, to send to somebody else."""

import shutil
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from quillprint.cases.folder import HASHES, RUNS, Case
from quillprint.errors import InputError

# Far above the cases that people make, and below what would fill a disk.
MOST_UNPACKED_BYTES, MOST_FILES = 4_000_000_000, 200_000


def pack(case: Case, target: Path, title: str, extras: Mapping[str, Path]) -> None:
    """Write the case into a folder named `title`, with other files that are no part of it."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(f"{title}/{HASHES}", case.listing)
        for name, path in ({name: case.path(name) for name in case.hashes} | {**extras}).items():
            archive.write(path, f"{title}/{name}")


def unpack(source: Path, folder: Path, name: str) -> str:
    """Unpack the case in an archive that messages call `name`, and return its folder's name.

    Only the list of hashes and the runs are taken, as plain files.
    """
    try:
        with zipfile.ZipFile(source) as archive:
            lists = [one for one in archive.namelist() if one.rpartition("/")[2] == HASHES]
            if not lists:
                raise InputError(f"holds no case, as there is no {HASHES} in it.")
            top = min(lists, key=len).removesuffix(HASHES)
            members = {
                member.filename.removeprefix(top): member
                for member in archive.infolist()
                if member.filename == top + HASHES
                or (member.filename.startswith(f"{top}{RUNS}/") and not member.is_dir())
            }
            size = sum(member.file_size for member in members.values())
            if size > MOST_UNPACKED_BYTES or len(members) > MOST_FILES:
                raise InputError(
                    f"unpacks to more than the limit of {MOST_UNPACKED_BYTES:,} bytes or "
                    f"{MOST_FILES:,} files.",
                    code="too-large",
                )
            for inner, member in members.items():
                if not (path := folder / inner).resolve().is_relative_to(folder.resolve()):
                    raise InputError(f"is damaged: {inner} would lie outside the case.")
                path.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as packed, path.open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except InputError as error:
        raise error.about(code="bad-folder").within(name) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be unpacked: {cause}.", code="unreadable").within(name) from error
    return top.rstrip("/").rpartition("/")[2]
