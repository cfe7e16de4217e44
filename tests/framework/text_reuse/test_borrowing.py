"""Reuse by text: totals, groups, and the table and the report that show them."""

import re

import pytest

import quillprint as qp
from invented import prose, write
from quillprint.text_reuse.borrowing import borrowings


def words(author, count):
    return prose(author, 0, count, habit=2)


READINGS = [qp.Document(f"reading{n}.txt", words(n, 100) + words(10 + n, 400)) for n in range(4)]
PATCHWORK = qp.Document("patchwork.txt", "".join(words(n, 100) for n in range(3)) + words(20, 300))
ONE_SOURCE = qp.Document("one-source.txt", words(3, 100) + words(21, 160))
CLEAN = qp.Document("clean.txt", words(22, 300))


def by_text(*arguments):
    result = qp.reuse(*arguments)
    return {text.document.id: text for text in borrowings(result.documents, result)}


def test_half_an_essay_from_three_sources_outranks_one_larger_source():
    found = by_text([CLEAN, ONE_SOURCE, PATCHWORK], READINGS)
    assert list(found) == ["patchwork.txt", "one-source.txt", "clean.txt"]
    assert [text.share for text in found.values()] == pytest.approx([0.5, 0.385, 0], abs=0.02)
    shares = [source.share for source in found["patchwork.txt"].sources]
    assert shares == pytest.approx([1 / 6] * 3, abs=0.01)


def test_words_that_two_sources_have_count_once():
    again = qp.Document("again.txt", words(30, 200) + words(3, 100))
    (text,) = by_text([ONE_SOURCE], [READINGS[3], again]).values()
    assert len(text.sources) == 2
    assert text.share == pytest.approx(100 / 260, abs=0.02)


def test_texts_that_copy_one_another_are_one_group_and_each_sees_its_own_side():
    four = [qp.Document(f"four{n}", words(40 + n, 90 * n + 50) + words(5, 120)) for n in range(4)]
    two = [qp.Document(f"two{n}", words(6, 120) + words(50 + n, 100)) for n in range(2)]
    found = by_text([*two, *four, CLEAN])
    groups = {name: text.group for name, text in found.items()}
    assert groups == {d.id: 1 for d in four} | {d.id: 2 for d in two} | {"clean.txt": None}
    for document in four:
        sources = found[document.id].sources
        assert len(sources) == 3
        for source in sources:
            (passage,) = source.passages
            ours, theirs = document.text[slice(*passage.a)], source.document.text[slice(*passage.b)]
            assert words(5, 120)[20:-20] in ours and words(5, 120)[20:-20] in theirs


def test_an_authors_own_draft_is_listed_but_makes_no_total_or_group():
    drafts = [qp.Document(name, words(7, 200), "ann") for name in ("draft", "final")]
    text = by_text([*drafts, CLEAN])["final"]
    assert ([source.id for source in text.sources], text.share, text.group) == (["draft"], 0, None)


def test_the_table_and_the_report_name_every_text_once(cli, tmp_path, monkeypatch):
    write([CLEAN, ONE_SOURCE, PATCHWORK], tmp_path / "essays")
    write(READINGS, tmp_path / "readings")
    monkeypatch.chdir(tmp_path)
    out = cli("reuse", "essays", "--sources", "readings", "--report", "r.html").out
    assert out.count("patchwork.txt") == 1 and re.search(r"patchwork.txt +50%", out)
    assert "Nothing was found in essays/clean.txt." in out
    page = (tmp_path / "r.html").read_text("utf-8")
    assert re.search(r"clean.txt</td>.*nothing found", page)
    # A bar is as long as its share, and not scaled to the top row.
    assert max(map(int, re.findall(r"--bar:(\d+)%", page))) == 50
