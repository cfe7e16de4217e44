"""Students are told apart, and linked to their earlier work, however the files are named."""

import pytest

import quillprint as qp
from invented import prose, write

NAMES = ["ann", "bob", "cy", "dee"]


def essays(folder, names, work=0):
    """Write a text under each name. The second is a copy of the first."""
    texts = [prose(max(n, 1), work, 200) + " End." * n for n in range(len(names))]
    return write(map(qp.Document, names, texts), folder)


def flags(result):
    return {row.author: row.flags for row in result}


@pytest.mark.parametrize("pattern", ["essay4_{}.txt", "submissions/{}.txt", "in/Essay_{}.txt"])
@pytest.mark.parametrize("odd", ["gus.txt", "gus_essay.txt", "gus/essay.txt"])
def test_one_file_named_otherwise_does_not_make_the_rest_one_student(tmp_path, pattern, odd):
    essays(tmp_path, [*map(pattern.format, NAMES), odd])
    assert flags(qp.screen(tmp_path)) == {
        **dict.fromkeys(["ann", "bob"], ("borrowed",)),
        **dict.fromkeys(["cy", "dee", "gus"], ()),
    }
    assert [pair.same_author for pair in qp.reuse(tmp_path)] == [False]


def test_the_assignments_name_may_be_spelt_in_two_ways(tmp_path):
    essays(tmp_path, ["essay4_ann.txt", "essay4_bob.txt", "Essay4_cy.txt", "ESSAY4_dee.txt"])
    assert sorted(flags(qp.screen(tmp_path))) == NAMES


def test_a_class_of_two(tmp_path):
    essays(tmp_path, ["essay4_ann.txt", "essay4_bob.txt"])
    assert flags(qp.screen(tmp_path)) == dict.fromkeys(["ann", "bob"], ("borrowed",))


@pytest.mark.parametrize("file", ["essay4.txt", "essay_4.txt"])
def test_files_of_one_name_belong_to_their_folders(tmp_path, file):
    essays(tmp_path, [f"{name}/{file}" for name in NAMES])
    found = flags(qp.screen(sorted(tmp_path.glob(f"*/{file}"))))
    assert found == {"ann": ("borrowed",), "bob": ("borrowed",), "cy": (), "dee": ()}


def test_earlier_work_tells_two_of_one_first_name_apart(tmp_path):
    names = ["John_Smith", "John_Doe", "Mary_Lee", "Jordan_Wu"]
    new = essays(tmp_path / "new", [f"{name}_essay2.txt" for name in names])
    old = essays(tmp_path / "old", [f"{name}.txt" for name in (*names, "John_Roe")], work=1)
    result = qp.screen(new, old)
    assert flags(result) == {name: ("borrowed",) * name.startswith("John") for name in names}
    assert result.absent == ("John_Roe",)


def test_where_nothing_tells_them_apart_the_shared_text_is_named(tmp_path):
    essays(tmp_path, ["John_Smith.txt", "John_Doe.txt", "Mary_Lee.txt", "Ann_Wu.txt"])
    (warning,) = [note for note in qp.screen(tmp_path).warnings if "one student's" in note]
    assert "John_Smith.txt" in warning and "John_Doe.txt" in warning


def test_a_draft_and_a_final_version_are_one_students(tmp_path):
    names = [f"{name}_{version}.txt" for name in NAMES for version in ("draft", "final")]
    result = qp.screen(essays(tmp_path / "new", names), essays(tmp_path / "old", names, work=1))
    assert flags(result) == dict.fromkeys(NAMES, ())


def test_an_absent_students_surname_is_not_a_classmates_first_name(tmp_path):
    write(
        [qp.Document(f"{n}_a.txt", prose(i, 0, 200)) for i, n in enumerate(NAMES)], tmp_path / "new"
    )
    write([qp.Document("bob_b.txt", prose(1, 1, 200))], tmp_path / "old")
    write([qp.Document("tom_ann.txt", prose(0, 0, 200))], tmp_path / "old")
    result = qp.screen(tmp_path / "new", tmp_path / "old")
    assert (flags(result)["ann"], result.absent) == (("borrowed",), ("tom",))


def test_an_indexed_class_is_not_a_late_students_own_work(cli, tmp_path):
    essays(tmp_path, ["late/Essay_Bob.txt", "old/Essay_Ann.txt", "old/Essay_Cy.txt"])
    assert cli("index", tmp_path / "index", tmp_path / "old").code == 0
    (row,) = qp.screen(tmp_path / "late", index=tmp_path / "index")
    assert row.flags == ("borrowed",)
