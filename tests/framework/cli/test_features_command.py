import csv
import io

import numpy as np
import pytest

import quillprint as qp
from quillprint.output.spreadsheet import write_csv


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text("The cat and the id.")
    (tmp_path / "texts/b.txt").write_text("The dog and, and - and.")
    return tmp_path / "texts"


def test_the_table_holds_relative_frequencies_most_frequent_first(cli, folder):
    header, *rows = csv.reader(io.StringIO(cli("features", folder).out))
    assert header == ["id", "and", "the", "cat", "dog", "id (feature)"]
    assert [row[0] for row in rows] == [str(folder / "a.txt"), str(folder / "b.txt")]
    values = np.array([row[1:] for row in rows], float)
    np.testing.assert_allclose(values * 5, [[1, 2, 1, 0, 1], [3, 1, 0, 1, 0]])


def test_json_and_a_text_without_words(cli, folder):
    (folder / "c.txt").write_text("123 ...")
    ran = cli("features", folder, "--json", "--set", "features.top=1")
    assert [line["features"] for line in ran.lines] == [{"and": 0.2}, {"and": pytest.approx(0.6)}]
    assert ran.code == 2
    assert "c.txt: there are no words" in ran.err


def test_a_file_for_a_spreadsheet(cli, folder, tmp_path):
    cli("features", folder, "--set", "features.punctuation=true", "-o", tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert '"\'-"' in (tmp_path / "t.csv").read_text("utf-8")


@pytest.mark.parametrize("given", ["a.txt", ""])
def test_an_input_is_not_overwritten(cli, folder, given):
    assert cli("features", folder / given, "-o", folder / "a.txt").code == 2
    assert (folder / "a.txt").read_text() == "The cat and the id."


def test_a_fitted_recipe_keeps_its_columns(folder, tmp_path):
    qp.load_recipe("features").fit(folder).save(tmp_path / "fit")
    table = qp.extract_features("A cat, a bird.", recipe=tmp_path / "fit")
    assert table.names == ["and", "the", "cat", "dog", "id"]
    assert table.values.tolist() == [[0, 0, 0.25, 0, 0]]


def test_text_is_never_a_formula_and_numbers_stay_numbers():
    stream = io.StringIO()
    write_csv(stream, ["=1+1", " @a", "'=1+1", "\t=2", "a;=b"], [[-1.5, "+x", "\x1b[2J"]])
    assert stream.getvalue().splitlines() == [
        '''"'=1+1","' @a","''=1+1","\\t=2","a;=b"''',
        '''-1.5,"'+x","\\x1b[2J"''',
    ]


def test_the_table_has_a_json_form_and_shows_in_a_notebook_as_text():
    table = qp.extract_features([qp.Document("<b>", "one one two three")])
    assert table.to_dict()["values"] == [[0.5, 0.25, 0.25]]
    assert "<th>&lt;b&gt;</th><td>0.5</td>" in table._repr_html_()
