"""A gzip file is read as the file inside it, under its own name."""

import gzip
import hashlib
import io
import tarfile

from made_files import in_every_format, outcomes, refusal, text_of

PARAGRAPHS = [
    "The café was shut, so we walked on and on, down to the river and back.",
    "It rained.",
]


def test_every_format_reads_the_same_compressed():
    for suffix, data in in_every_format(PARAGRAPHS).items():
        assert text_of(f"a.{suffix}.GZ", gzip.compress(data)) == text_of(f"a.{suffix}", data)


def test_the_id_author_and_hash_are_those_of_the_compressed_file():
    data = gzip.compress(b"One. ") + gzip.compress(b"Two.")
    for name in ("Ann_essay.txt.gz", "Ann_essay.gz", "Ann_essay"):
        (document,) = outcomes(name, data)
        assert (document.id, document.author, document.text) == (name, "Ann", "One. Two.")
        assert document.file.sha256 == hashlib.sha256(data).hexdigest()


def test_what_cannot_be_read():
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    assert "tar archive" in refusal("a.tgz", tar.getvalue())
    assert "cut short" in refusal("a.txt.gz", gzip.compress(b"Some words.")[:-6])
    assert "cut short" in refusal("a.txt.gz", b"Some words.")
