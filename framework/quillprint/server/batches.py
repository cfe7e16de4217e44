"""What was put into a field, and the paths that a command would be given for it.

A name may say who wrote a text, so nothing is ever renamed. What cannot lie in the field's folder
`texts` goes into a further batch beside it, such as `texts (2)`, whose name is never an author's.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path, PurePath

import attrs

from quillprint.cases.corrections import Correction
from quillprint.reading.files import visible
from quillprint.reading.names import author_in, natural_order
from quillprint.server.questions import Field

# Moves, copies or links a file or a folder to a new place.
Put = Callable[[Path, Path], object]


@attrs.frozen
class Batches:
    """Its methods name files by their paths from `home`, as `texts (2)/ann.txt`."""

    home: Path
    name: str
    field: Field | None = None

    def folders(self) -> list[Path]:
        found = (path for path in self.home.glob(f"{self.name}*") if self.holds(path.name))
        return sorted(found, key=lambda path: natural_order(path.name))

    def holds(self, file: str) -> bool:
        return file.partition(os.sep)[0].partition(" (")[0] == self.name

    def entries(self) -> list[str]:
        """List the top files and folders, without those that a desktop leaves there."""
        return [str(path.relative_to(self.home)) for b in self.folders() for path in _within(b)]

    def add(self, source: Path, put: Put) -> str:
        """Put a file or a folder into the first batch that suits it, and return its place."""
        kind = self._may_be_an_author(source)
        for batch in numbered(self.home / self.name):
            if os.path.lexists(place := batch / source.name):
                continue
            batch.mkdir(exist_ok=True)
            # Authors' folders are read through the batch around them, so they keep to themselves.
            with os.scandir(batch) as held:
                first = Path(next(held, source))
            if self._may_be_an_author(first) == kind:
                break
        put(source, place)
        return str(place.relative_to(self.home))

    def take(self, other: "Batches", put: Put) -> dict[str, str]:
        """Add all that others hold, and return the new place of each entry."""
        return {entry: self.add(other.home / entry, put) for entry in other.entries()}

    def paths(self) -> list[str]:
        """Name each entry as on the command line, but authors' folders by their batch."""
        entries = self.entries()
        folders = [path for entry in entries if (path := self.home / entry).is_dir()]
        authors = self._authors_among(folders)
        whole = {one.parent.name for one in authors} - {
            one.parent.name for one in set(folders) - set(authors)
        }
        tops = (entry.partition(os.sep)[0] for entry in entries)
        named = (top if top in whole else entry for top, entry in zip(tops, entries, strict=True))
        return list(dict.fromkeys(named))

    def _may_be_an_author(self, path: Path) -> bool:
        """A corpus has its files in subfolders, and at most a note or two beside those."""
        if not (self.field and self.field.authors and path.is_dir()):
            return False
        files = len(_files_in(path))
        return len(visible(path)) - files <= 2 * files

    def _authors_among(self, folders: list[Path]) -> list[Path]:
        found = list(filter(self._may_be_an_author, folders))
        if not self.field or len(folders) < 2:
            return []
        files = [name for folder in found for name in _files_in(folder)]
        # A few folders with many new essays each are classes.
        is_new = self.field.authors == "students" and self.field.required
        if is_new and len(files) > len({folder.name for folder in folders}) ** 2:
            return []
        # Beside corpora, a folder of Austen_Emma.txt and Eliot_Romola.txt is one more.
        named = set(map(author_in, files))
        return [] if len(found) == 1 and len(named) > 1 and None not in named else found


def numbered(folder: Path) -> Iterator[Path]:
    yield folder
    yield from (folder.with_name(f"{folder.name} ({number})") for number in count(2))


def moved(file: str, places: Mapping[str, str]) -> str | None:
    """Return a file's new path, if it or a folder around it has a new place."""
    path = PurePath(file)
    around = next((one for one in (path, *path.parents) if str(one) in places), None)
    return str(places[str(around)] / path.relative_to(around)) if around else None


def following(corrections: Iterable[Correction], places: Mapping[str, str]) -> list[Correction]:
    """Return the corrections of the files that have new places, for them there."""
    return [attrs.evolve(one, file=new) for one in corrections if (new := moved(one.file, places))]


def copy(source: Path, target: Path) -> None:
    """Hard links would save space, but a run takes two for one file, and its replay would not."""
    if source.is_dir():
        shutil.copytree(source, target, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(source, target)


def _within(folder: Path) -> list[Path]:
    return [folder / entry.name for entry in visible(folder)]


def _files_in(folder: Path) -> list[str]:
    return [entry.name for entry in visible(folder) if entry.is_file()]
