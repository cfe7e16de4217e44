"""One student is one author in the downloads of course sites. Names and texts are made up."""

from itertools import product

import pytest

import quillprint as qp
from made_files import packed
from quillprint.reading.formats import arranged
from quillprint.reading.source import FileInfo

STUDENTS = [
    ("Ann Lee", "leeann", "ann_lee"),
    ("Bob Fox-Roe", "foxroebob", "bf2"),
    ("Žofie Lee", "leežofie", "z_lee"),
]
DATE = "2024-03-01-10-15-00"
NOTHING_TYPED = "There is no student submission text data for this assignment."


def receipt(user, typed=NOTHING_TYPED, files="\tOriginal filename: a.txt\n\tFilename: b.txt"):
    return (
        f"Name: A Student ({user})\nAssignment: Essay\nDate Submitted: Friday, 1 March 2024\n"
        f"Current Grade: Needs Grading\n\nSubmission Field:\n{typed}\n\n"
        f"Comments:\nSorry that it is late.\n\nFiles:\n{files}\n"
    ).replace("\n", "\r\n")


def files_of(site, assignment, n, text):
    name, sortable, user = STUDENTS[n]
    moodle = f"{name}_{assignment}0{n}_assignsubmission"
    canvas = f"{sortable}{'_LATE' * (assignment == 2)}_73{n}"
    attempt = f"Essay_{assignment}_{user}_attempt_{DATE}"
    return {
        "moodle": {f"{moodle}_file/drafts/my_essay.txt": text},
        "moodle 3": {f"{moodle}_file_/my_essay.txt": text},
        "moodle flat": {f"{moodle}_file_my_essay_1.txt": text},
        "moodle typed": {f"{moodle}_onlinetext/onlinetext.html": f"<p>{text}</p>"},
        "canvas": {f"{canvas}_90{assignment}{n}_My_Essay_2_3-1.txt": text},
        "canvas quiz": {
            f"{sortable[:3]}_{sortable[3:]}73{n}_question_{assignment}_90{n}_a.txt": text
        },
        "canvas zipped": {f"{canvas}_90{assignment}{n}_work.zip": packed({"my_essay.txt": text})},
        "canvas typed": {f"{canvas}_text.html": f"<h1>Essay: {name}</h1><div><p>{text}</p></div>"},
        "blackboard": {f"{attempt}_my_essay.txt": text, f"{attempt}.txt": receipt(user)},
        "blackboard without receipts": {f"{attempt}_my_essay.txt": text},
        "blackboard typed": {f"{attempt}.txt": receipt(user, f"<p>{text}</p>", "No files.")},
    }[site]


SITES = {
    **dict.fromkeys(["moodle", "moodle 3", "moodle flat", "moodle typed"], "{0}"),
    **dict.fromkeys(["canvas", "canvas quiz", "canvas zipped", "canvas typed"], "{1} (73{n})"),
    **dict.fromkeys(["blackboard", "blackboard without receipts", "blackboard typed"], "{2}"),
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def authors(files):
    return [document.author for document in qp.read(packed(files), name="essay_1.zip")]


LAYOUTS = ["zips", "one by one", "folders", "one folder", "zip of zips"]
# In one folder, Canvas's typed texts overwrite each other, and nothing says where titles end.
IMPOSSIBLE = {("canvas typed", "one folder"), ("blackboard without receipts", "one folder")}


@pytest.mark.parametrize(("site", "layout"), sorted(set(product(SITES, LAYOUTS)) - IMPOSSIBLE))
def test_one_student_is_one_author_across_assignments(tmp_path, site, layout):
    expected, downloads = {}, {}
    for assignment in (1, 2, 3):
        files = downloads[f"Course_essay-{assignment}"] = {}
        for n, student in enumerate(STUDENTS[: 2 if assignment == 2 else 3]):
            text = f"Essay {assignment} by student {n}."
            files |= files_of(site, assignment, n, text)
            expected[text] = SITES[site].format(*student, n=n)
    zips = {f"{title}.zip": packed(files) for title, files in downloads.items()}
    if layout == "one by one":
        found = [d for name, data in zips.items() for d in qp.read(data, name=name)]
    elif layout == "zip of zips":
        found = qp.read(packed(zips), name="all.zip")
    elif layout == "zips":
        found = qp.read(write(tmp_path, zips))
    else:
        for title, files in downloads.items():
            write(tmp_path / title if layout == "folders" else tmp_path, files)
        found = qp.read(tmp_path)
    assert {document.text: document.author for document in found} == expected
    assert [document.warnings for document in found] == [()] * len(expected)


def test_namesakes_in_moodle_stay_apart_in_every_assignment(tmp_path):
    names = {"one": ["Ann Lee_11", "Ann Lee_12", "Bob Fox_13"], "two": ["Ann Lee_21", "Bob Fox_23"]}
    files = {f"{a}/{n}_assignsubmission_file/a.txt": "Text." for a in names for n in names[a]}
    found = qp.read(write(tmp_path, files))
    assert [d.author for d in found] == [
        "Ann Lee (11)",
        "Ann Lee (12)",
        "Bob Fox",
        "Ann Lee (21)",
        "Bob Fox",
    ]
    assert 'Several students are named "Ann Lee"' in found[3].warnings[0]


def test_blind_marking_keeps_everybody_apart(tmp_path):
    moodle = {f"Participant_{n}_assignsubmission_file_a.txt": "Text." for n in (1, 2)}
    assert [d.author for d in qp.read(write(tmp_path, moodle))] == [
        "Participant (1)",
        "Participant (2)",
    ]
    canvas = dict.fromkeys(["anon_aB3xY_901_a.txt", "LATE_anon_Qq7Zz_902_a.txt"], "Text.")
    assert authors(canvas) == ["anon (aB3xY)", "anon (Qq7Zz)"]


def test_namesakes_and_several_uploads_in_canvas():
    names = ["leeann_731_901_a.txt", "leeann_731_902_a-1.txt", "leeann_late_732_903_a.txt"]
    assert authors(dict.fromkeys(names, "Text.")) == ["leeann (731)"] * 2 + ["leeann (732)"]


def test_group_work_is_the_groups_and_is_read_once():
    old = ["Team-1-Ann Lee_1", "Team-1-Bob Fox-Roe_2", "Team-2-Cy Ash_3", "Team-2-Di Oak_4"]
    files = {f"{name}_assignsubmission_file_/a.txt": "One text, copied." for name in old}
    first, second = qp.read(packed(files), name="a.zip")
    assert (first.author, second.author) == ("Team-1", "Team-2")
    assert "group work by Ann Lee, Bob Fox-Roe" in first.warnings[0]
    new = ["Default group_assignsubmission_file/a.txt", "Team 1_7_assignsubmission_file/a.txt"]
    assert authors(dict.fromkeys(new, "Text.")) == ["Default group", "Team 1"]


def test_students_with_like_names_who_copied_are_no_group():
    names = ["Al Roe", "Jean-Luc Ash", "Jean-Marc Oak"]
    assert authors({f"{n}_1_assignsubmission_file/a.txt": "Copied." for n in names}) == names


def test_blackboards_attempts_and_receipts():
    essay = "A typed essay. " * 30
    files = {
        f"Essay_alee_poging_{DATE}.txt": receipt("alee", "Geen tekst."),
        f"Essay_alee_poging_{DATE}_a.txt": "First attempt.",
        "Essay_alee_poging_2024-03-02-09-00-00.txt": receipt("alee", "<p>See the file.</p>"),
        "Essay_alee_poging_2024-03-02-09-00-00_a.txt": "Second attempt.",
        f"Essay_bfox_poging_{DATE}.txt": receipt("bfox", f"<p>{essay}</p>"),
        f"Essay_bfox_poging_{DATE}_b.txt": "Sources.",
        f"Essay_cash_poging_{DATE}.txt": receipt("cash", files="No files."),
    }
    errors = []
    found = qp.read(packed(files), name="a.zip", on_error=errors.append)
    assert [(d.author, d.text) for d in found] == [
        ("alee", "First attempt."),
        ("alee", "Second attempt."),
        ("bfox", essay.strip()),
        ("bfox", "Sources."),
    ]
    assert ["cash" in str(error) and "receipt" in str(error) for error in errors] == [True]


def test_a_link_in_canvas_is_no_essay():
    with pytest.raises(qp.InputError, match="a link"):
        authors({"leeann_731_link.html": "<h1>Essay: Ann Lee</h1><p>Click here to go there."})


@pytest.mark.parametrize(
    "names",
    [
        {"Austen_1815_101_Emma.txt": "Austen", "Eliot_1871_102_Middlemarch.txt": "Eliot"},
        {"smith_1921_3_letter.txt": "smith", "jones_1930_12_letter.txt": "jones"},
        {"smith_1921_301_a.txt": "smith", "smith_1922_302_b.txt": "smith"},
        {"ann/scan_2024_101_a.txt": "ann", "bob/scan_2024_102_a.txt": "bob"},
        {"ann/a_2024_101_x.txt": "ann", "ann/b_2023_102_x.txt": "ann", "ann/c.txt": "ann"},
        {"ann_20240301_101500_a.txt": "ann", "bob_20240308_111500_b.txt": "bob"},
        {f"Ann_blog_post_{DATE}.txt": "Ann", f"Ann_blog_post_{DATE}_edited.txt": "Ann"},
        {f"Ann_blog_post_{DATE}_edited.txt": "Ann", f"Bob_blog_post_{DATE}_edited.txt": "Bob"},
        {f"Ann_first_attempt_{DATE}.txt": "Ann", f"Bob_first_attempt_{DATE}.txt": "Bob"},
        {f"my_old_copy_{DATE}_1/{n}_1_assignsubmission_file_a.txt": n for n in ("Ann", "Bob")},
        {"ann/leeann_731_901_a.txt": "ann", "ann/letter.txt": "ann"},
        {f"ann/Ann Lee_{n}_assignsubmission_file_a.txt": "ann" for n in (1, 2)},
    ],
    ids=lambda names: next(iter(names)),
)
def test_other_names_and_an_authors_own_folder_keep_their_meaning(tmp_path, names):
    found = qp.read(write(tmp_path, dict.fromkeys(names, "Text.")))
    assert {d.id: d.author for d in found} == {str(tmp_path / n): a for n, a in names.items()}


def test_a_receipt_shows_the_sites_word_for_an_attempt():
    recipe = "Title: Buns (mine)\n\nTake:\nFlour.\n\nDo:\nKnead.\n\nServe:\nWarm."
    files = {
        f"Cy_blog_post_{DATE}.txt": recipe,
        f"Essay_alee_ymgais_{DATE}.txt": receipt("alee"),
        f"Essay_alee_ymgais_{DATE}_a.txt": "Hers.",
        f"Essay_bfox_ymgais_{DATE}_a.txt": "His.",
    }
    found = [(d.author, d.text) for d in qp.read(packed(files), name="a.zip")]
    assert found == [("Cy", recipe), ("alee", "Hers."), ("bfox", "His.")]


def test_a_file_that_was_not_read_has_its_student_by_its_name():
    names = [f"Essay_alee_attempt_{DATE}.txt", f"Essay_bfox_attempt_{DATE}_a.docx"]
    bare = [qp.Document(name, name, file=FileInfo(name=name)) for name in names]
    assert [document.author for document in arranged(bare)] == ["alee", "bfox"]
