"""A workbook is read as the CSV file of its sheets would be. The texts are made up."""

import pytest

from made_files import outcomes, refusal
from made_workbooks import ods, xlsx

FIRST, SECOND = "The café was shut, so we left.\nIt rained.", "Nobody came to the door."
TABLE = [["ID", "Author", "Essay"], [1, "Zoë", FIRST], ["", "", ""], [2, "Bob", SECOND]]
CORPUS = [("1", "Zoë", FIRST), ("2", "Bob", SECOND)]


def records(name, data):
    return [(d.id, d.author, d.text) for d in outcomes(name, data)]


@pytest.mark.parametrize(("name", "make"), [("a.xlsx", xlsx), ("a.ods", ods), ("upload", xlsx)])
def test_a_table_wherever_it_stands_on_the_sheet(name, make):
    moved = [[""], ["", "Essays of the spring term"], [""], *(["", *row] for row in TABLE)]
    assert records(name, make({"Essays": TABLE})) == CORPUS
    assert records(name, make({"Empty": [], "Essays": moved})) == CORPUS


def test_each_table_is_read_and_other_sheets_are_named():
    sheets = {
        "Notes": [["About"], ["These essays were written in class."]],
        "May": [["author", "text"], ["Zoë", FIRST]],
        "Marks": [["author", "mark"], ["Zoë", 2]],
        "June": [["author", "text"], ["Bob", SECOND]],
        "Old": TABLE,
    }
    may, june = outcomes("a.xlsx", xlsx(sheets, hidden=["Old"]))
    assert (may.id, may.text, june.id, june.text) == (
        "a.xlsx (May)#1",
        FIRST,
        "a.xlsx (June)#1",
        SECOND,
    )
    assert may.warnings == ('a.xlsx: left out, as no table of texts: "Notes", "Marks".',)


@pytest.mark.parametrize(("name", "make"), [("a.xlsx", xlsx), ("a.ods", ods)])
def test_a_bad_row_is_named_by_its_number_on_the_sheet(name, make):
    rows = [[""], [""], ["author", "text"], ["Zoë", ""], ["Bob", SECOND]]
    error, document = outcomes(name, make({"One": rows}))
    assert (str(error), document.text) == (f"{name}:4: the text is empty.", SECOND)


def test_tab_separated_text_under_a_workbooks_name():
    assert records("a.xls", f"id\tauthor\ttext\n2\tBob\t{SECOND}".encode("utf-16")) == CORPUS[1:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xlsx({"One": [["name", "mark"], ["Zoë", 2]]}), 'The columns are "name", "mark"'),
        (xlsx({"One": []}), "no text"),
        (xlsx({"One": TABLE})[:-30], "cut short"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "not a readable workbook"),
    ],
    ids=["no prose", "empty", "cut", "damaged"],
)
def test_the_cause_is_named(data, cause):
    assert cause in refusal("a.xlsx", data)
