"""Who wrote what is put into a field, and changing one row of it."""

import html
import json
import re

import pytest

from serving import keys_in

RAIN = "It rained all week, and so we stayed in the house and read about {}."


def upload(*names, field="files", about=""):
    return [(field, (name, RAIN.format(about or name).encode())) for name in names]


def filled(server, task, field, *additions):
    """Add each list of names in turn, and return the field's address."""
    place = f"{server.new_case(task)}/files/{field}"
    for number, names in enumerate(additions):
        files = [part for name in names for part in upload(name, about=f"{name} {number}")]
        server.http.post(place, files=files).raise_for_status()
    return place


def authors(server, place):
    found = re.findall(r'name="author" value="(.*?)"', server.http.get(place).text)
    return sorted(map(html.unescape, found))


CORPUS = ["all/ann/a.txt", "all/bob/a.txt"]


@pytest.mark.parametrize(
    ("additions", "expected"),
    [
        ([["ann/a.txt"], ["bob/a.txt"], ["ann/a.txt"]], "ann ann bob"),
        ([["ann/a.txt", "ann/a.txt", "bob/a.txt"]], "ann ann bob"),
        ([["ann_a.txt"], ["ann_a.txt"], ["bob/a.txt", "cy/a.txt"]], "ann ann bob cy"),
        ([CORPUS, CORPUS], "ann ann bob bob"),
        ([CORPUS, ["cy/a.txt"]], "ann bob cy"),
        ([["cy/my_day.txt"], CORPUS, ["dev/my_day.txt"]], "ann bob cy dev"),
        ([[*CORPUS, "cy/a.txt", "cy/old/b.txt", "dev/a.txt"]], "ann bob cy cy dev"),
        ([CORPUS, ["more/cy_a.txt", "more/dev_a.txt"]], "ann bob cy dev"),
    ],
)
def test_how_files_are_stored_changes_no_author(server, additions, expected):
    place = filled(server, "attribute", "candidates", *additions)
    assert authors(server, place) == expected.split()
    if len(additions) == 1:
        lines = server.ask("explore", upload(*additions[0], "eve_a.txt", field="texts")).json()
        assert {line["author"] for line in lines} == {*expected.split(), "eve"}


def test_a_students_second_file_is_theirs_in_the_app_and_over_http(server):
    names = ["ann.txt", "bob.txt", "cy.txt"]
    place = filled(server, "screen", "texts", names, names[:1])
    assert authors(server, place) == ["ann", "ann", "bob", "cy"]
    earlier = place.replace("texts", "earlier")
    for about in ("first", "second"):
        server.http.post(earlier, files=upload(*names, about=about))
    assert "6 texts by 3 students" in server.http.get(earlier).text
    files = upload(*names, "ann.txt", field="texts") + upload("bob.txt", field="earlier", about="a")
    lines = server.ask("screen", files + upload("bob.txt", field="earlier", about="b")).json()
    assert sorted(line["author"] for line in lines) == ["ann", "ann", "bob", "cy"]
    (bob,) = (line for line in lines if line["author"] == "bob")
    assert len(bob["authorship"]["earlier"]) == 2


def test_one_text_twice_in_a_field_is_marked_until_one_is_left_out(server):
    place = filled(server, "segment", "texts", ["a.txt", "b.txt"])
    shown = server.http.post(place, files=upload("a.txt", about="a.txt 0")).text
    assert "1 added twice" in shown and "same text as <bdi>a.txt" in shown
    change = {"key": keys_in(shown)["a.txt (2)"], "use": "false"}
    assert "twice" not in server.http.post(f"{place}/correct", data=change).text


def test_corrections_follow_their_files_into_a_collection_and_an_import(server):
    place = filled(server, "explore", "texts", CORPUS, ["cy/a.txt"], ["cy/a.txt"])
    key = keys_in(server.http.get(place).text)["cy/a.txt (2)"]
    server.http.post(f"{place}/correct", data={"key": key, "author": "dev"})
    server.http.post(f"{place}/save", data={"title": "Four"})
    saved = next(c["id"] for c in server.http.get("/api/collections").json() if c["name"] == "Four")
    other = filled(server, "explore", "texts", ["cy/a.txt"])
    server.http.post(other, data={"collection": saved})
    assert authors(server, other) == ["ann", "bob", "cy", "cy", "dev"]
    everyone = ["ann", "bob", "cy", "dev"]
    assert sorted(line["author"] for line in server.ask("explore", texts=saved).json()) == everyone
    server.finish(case := place.partition("/files")[0])
    archive = ("files", ("case.zip", server.http.get(f"{case}/export").content))
    again = server.http.post("/import", files=[archive]).json()["go"]
    assert authors(server, f"{again}/files/texts") == everyone


def test_a_stale_page_changes_what_it_names_or_nothing(server):
    place = filled(server, "reuse", "texts", ["ann_1.txt", "bob_1.txt", "cy_1.txt", "x/1", "y/1"])
    keys = keys_in(server.http.get(place).text)
    for name in ("ann_1.txt", "x"):
        server.http.post(f"{place}/remove", data={"key": keys[name]}).raise_for_status()
        for action in ("remove", "correct"):
            answer = server.http.post(f"{place}/{action}", data={"key": keys[name], "use": "false"})
            assert answer.status_code == 404 and "has changed" in answer.json()["message"]
    server.http.post(f"{place}/correct", data={"key": keys["bob_1.txt"], "author": "rob"})
    assert authors(server, place) == ["", "cy", "rob"]
    server.http.post(place, files=upload("cy_1.txt"))
    assert keys_in(server.http.post(f"{place}/remove").text) == {}


def test_a_run_without_a_result_is_listed_but_is_no_answer(server):
    case = server.new_case("segment", texts=[("files", ("sums.txt", b"123 456"))])
    for action in ("run", "check"):
        assert server.finish(case, action) == case
        page = server.http.get(case).text
        assert "This run gave no answer." in page and "no words" in page
        assert "make its reports" not in page
        assert server.http.get(f"{case}/runs/1/report").status_code == 404
    record = server.home / case[1:] / "case/runs/0001/run.json"
    assert json.loads(record.read_text())["answered"] is False
