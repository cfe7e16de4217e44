"""A corpus in one file, as programs and spreadsheets save it."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from made_files import outcomes, refusal

CORPUS = [("1", "Zoë", 'She said "no", twice; then\nleft.'), ("2", "Bob", "It rained.")]
QUOTED = '"She said ""no"", twice; then\nleft."'


def records(name, data):
    return [(d.id, d.author, d.text) for d in outcomes(name, data)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "table",
    [
        f"id,author,text\n1,Zoë,{QUOTED}\n2,Bob,It rained.",
        f"ID;Author;Text\r\n\r\n1;Zoë;{QUOTED}\r\n;;\r\n2;Bob;It rained.\r\n;;\r\n",
        f'sep=;\n"TEXT";year;" Id ";AUTHOR\n{QUOTED};1;1;Zoë\nIt rained.;2;2;Bob ;\n',
        f"My corpus\n\nid\tauthor\ttext\n1\tZoë\t{QUOTED}\nid\tauthor\ttext\n2\tBob\tIt rained.\n",
        f"id, author, text\r1, Zoë, {QUOTED}\r2, Bob, It rained.\r",
    ],
)
def test_a_table_gives_the_same_corpus_however_it_was_saved(table, encoding):
    assert records("a.csv", table.encode(encoding)) == CORPUS


@given(st.lists(st.text("ab ,;\t|\"'\n\ré", max_size=20).map("x{}".format), min_size=1, max_size=4))
def test_what_the_csv_module_writes_comes_back(texts):
    for delimiter in ",;\t":
        for extra in ([], ["other"]):
            table = io.StringIO()
            rows = [[cell, *extra] for cell in ["text", *texts]]
            csv.writer(table, delimiter=delimiter).writerows(rows)
            found = outcomes("a.csv", table.getvalue().encode("utf-8-sig"))
            assert [document.text for document in found] == texts


def test_a_novel_in_a_cell():
    assert len(records("a.csv", f"id,text\n1,{'word ' * 100_000}")[0][2]) == 500_000


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", "id,body\n1,a", 'no column is named "text"'),
        ("a.csv", "id,text\n1,one, two", "a.csv:2: 3 cells"),
        ("a.csv", 'id,text\n1,"open\n2,next', "a.csv:2: a quoted cell"),
        ("a.csv", "text,Text\na,b", "two columns"),
        ("a.csv", "id,text\n", "no records"),
        ("a.jsonl", '{"body": "a"}', 'The columns are "body"'),
        ("a.jsonl", '{"text": ["a"]}', "must be a string"),
        ("a.jsonl", '"a"', "expected an object"),
    ],
)
def test_the_cause_is_named(name, data, cause):
    assert cause in refusal(name, data)


def test_json_in_lines_in_an_array_or_indented():
    objects = [{"ID": int(name), "author": author, "Text": text} for name, author, text in CORPUS]
    lines = "\r\n\r\n".join(map(json.dumps, objects))
    for data in (lines, json.dumps(objects), json.dumps(objects, indent=2, ensure_ascii=False)):
        assert records("a.jsonl", data) == CORPUS


def test_a_bad_record_is_named_and_the_rest_are_read():
    lines = [
        '{"text": "a\u2028b"}',
        '{"text": ',
        '{"text": " "}',
        '{"id": "x", "text": "c\\ud83d"}',
    ]
    first, broken, empty, last, twice = outcomes("my_a.jsonl", "\n".join([*lines, lines[-1]]))
    assert (first.id, first.text, first.author) == ("my_a.jsonl#1", "a\u2028b", None)
    assert str(broken).startswith("my_a.jsonl:2: not valid JSON")
    assert str(empty) == "my_a.jsonl:3: the text is empty."
    assert last.text == "c\ufffd"
    assert "used twice" in str(twice)


def test_one_author_typed_in_two_ways_is_one_author():
    first, second = outcomes("a.csv", "author,text\nAnn Lee,a\nann\xa0lee.,b".encode("utf-8-sig"))
    assert first.author == second.author == "Ann Lee"
    assert "taken to be" in second.warnings[0]


def test_a_quote_is_text_in_a_table_that_a_script_joined_with_tabs():
    texts = ['"Well," she said.', '"Never closed', "Plain"]
    table = "author\ttext\n" + "".join(f"ann\t{text}\n" for text in texts)
    assert [document.text for document in outcomes("a.tsv", table)] == texts


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_large_table_keeps_its_cells_and_its_line_numbers(line_end):
    texts = [f"row {n}\fone{line_end}two\u2028{'é' * (n % 50)}" for n in range(8000)]
    rows = ["id,text", *(f'{n},"{text}"' for n, text in enumerate(texts)), "last,one,two"]
    *found, fault = outcomes("a.csv", line_end.join(rows).encode())
    assert [document.text for document in found] == texts
    assert str(fault).startswith("a.csv:16002: 3 cells")


PROSE = ["We left at six, and nobody spoke.", "The bees were out; it was warm."]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", ["", "Essays of the spring term, as handed in.\n\n"])
def test_the_only_column_of_prose_is_read_under_any_name(delimiter, above):
    table = io.StringIO()
    header = ["Author", "Title", "kind", "What did you do in the summer?", "date"]
    rows = [
        ["Ann", "A short title", kind, text, "4 May 2024"]
        for kind, text in zip(["text", "other"], PROSE, strict=True)
    ]
    csv.writer(table, delimiter=delimiter).writerows([header, *rows])
    found = outcomes("a.csv", above + table.getvalue())
    assert [(d.author, d.text, d.warnings) for d in found] == [("Ann", text, ()) for text in PROSE]


@pytest.mark.parametrize("texts", [PROSE, ["我们晚上回家的时候，天已经黑了。", "好"]])
def test_a_column_is_named_in_a_warning_where_no_name_is_known(texts):
    lines = "\n".join(json.dumps({"n": 1, "body": text}) for text in texts)
    for name, data in [("a.jsonl", lines), ("a.csv", "\n".join(["body", *texts]))]:
        found = outcomes(name, data)
        assert [document.text for document in found] == texts
        assert 'read from the column "body"' in found[0].warnings[0]


@pytest.mark.parametrize("columns", ["Writer,year", "Name,year", "Student,name"])
def test_such_a_table_may_have_its_own_name_for_the_author_too(columns):
    (document,) = outcomes("a.csv", f'{columns},content\nAnn,2020,"{PROSE[0]}"')
    assert (document.author, document.text, document.warnings) == ("Ann", PROSE[0], ())


def test_hidden_text_in_a_cell_is_left_out_and_reported():
    (document,) = outcomes("a.csv", "text\n<p>One <span style='color:white'>more</span> word.</p>")
    assert (document.text, document.hidden) == ("One word.", ("more",))


def test_an_unclear_table_is_refused_with_its_columns():
    two = f'id,question,answer\n1,"{PROSE[0]}","{PROSE[1]}"'
    assert 'several hold prose: "question", "answer"' in refusal("a.csv", two)
    assert "none holds prose" in refusal("a.csv", "author,title\nAnn,The Ferry: A Novel.")
    headless = "".join(f'{n},Ann,"{text}"\n' for n, text in enumerate(PROSE))
    assert "Put a row of names above it" in refusal("a.csv", headless)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>One <b>two</b>&nbsp;3.</p>\n<p>Four.</p><br />", "One two\xa03.\n\nFour."),
        ("One <i>two</i>.\n\nThree.<br>\nFour.", "One two.\n\nThree.\nFour."),
        ("One.\n\nTwo.</p>", "One.\n\nTwo."),
        ("Salt &amp; pepper &#8212; &lt;3", "Salt & pepper — <3"),
        *[(text, text) for text in ("If a<b and c>d, use the <p> tag.", "R&D; x.org?a=1&copy=2")],
    ],
)
def test_html_in_a_cell_is_read_as_it_is_shown(cell, text):
    assert records("a.csv", f'id,text\n1,"{cell}"') == [("1", None, text)]
    assert records("a.jsonl", json.dumps({"id": 1, "text": cell})) == [("1", None, text)]


@pytest.mark.parametrize("text", ["text", "message"])
@pytest.mark.parametrize(
    "columns", ["sender,year", "User,name", "Full name,name", "writer,user", "author,sender"]
)
def test_the_authors_column_is_found_whatever_the_texts_are_called(columns, text):
    found = outcomes("a.csv", f'{columns},{text}\nAnn,x,"{PROSE[0]}"\nBob,x,"{PROSE[1]}"')
    assert [(d.author, d.warnings) for d in found] == [("Ann", ()), ("Bob", ())]


def test_slacks_users_are_authors():
    sent = [{"type": "message", "user": user, "text": "hello"} for user in ("U1", "U2")]
    sent[1]["username"] = "bob"
    assert [author for _, author, _ in records("a.json", json.dumps(sent))] == ["U1", "U2"]


@pytest.mark.parametrize(("key", "value"), [("name", "The Ferry"), ("user", {"id": 7})])
def test_a_column_that_may_not_name_the_author_is_left_with_a_warning(key, value):
    (document,) = outcomes("a.jsonl", json.dumps({key: value, "text": PROSE[0]}))
    assert document.author is None
    assert f'"{key}" was not taken for the author' in document.warnings[0]
