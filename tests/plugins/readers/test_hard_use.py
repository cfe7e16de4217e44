"""Damaged and oversized files end in a message, within a cap on memory and time."""

from pathlib import Path

import pytest

from caps import passes
from made_files import docx, epub, mail, outcomes, packed, refusal, run
from quillprint.reading import formats
from quillprint_plugins.readers import limits

HERE = Path(__file__).parent


@pytest.mark.parametrize("part", ["fuzz", "oversized", "awkward"])
def test_under_a_cap(part):
    passes(HERE / "capped.py", part)


@pytest.mark.parametrize("part", ["fuzz", "oversized", "awkward"])
def test_tables_subtitles_and_courses_under_a_cap(part):
    passes(HERE / "capped_tables.py", part)


@pytest.mark.parametrize("part", ["fuzz", "oversized", "awkward"])
def test_files_with_styles_under_a_cap(part):
    passes(HERE / "capped_office.py", part)


def test_the_limit_on_all_that_an_archive_unpacks_to(monkeypatch):
    monkeypatch.setattr(formats, "MOST_FILE_BYTES", 250)
    *documents, error = outcomes("a.zip", packed({f"{n}.txt": "a" * 100 for n in range(9)}))
    assert len(documents) < 4
    assert "the rest was not read" in str(error)


def test_the_limit_on_a_books_chapters_together(monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 5000)
    assert "unpacks to more" in refusal("a.epub", epub({f"{n}": "a" * 1000 for n in range(9)}))


def test_the_limit_on_members(monkeypatch):
    monkeypatch.setattr(limits, "MOST_MEMBERS", 1)
    assert "holds 3 files" in refusal("a.docx", docx(run("a")))


@pytest.mark.parametrize("charset", ["x-no-such", "idna", "hex", '"a\0"'])
def test_a_mail_with_a_nonsense_charset(charset):
    refusal("a.eml", mail("café..", f"Content-Type: text/plain; charset={charset}\n"))
