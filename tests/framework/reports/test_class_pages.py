"""The class page, and the sheet for each student."""

import attrs
import pytest

import quillprint as qp
from invented import prose
from quillprint.documents import FileInfo


@pytest.fixture(scope="module")
def screened(examples):
    folder = examples / "class"
    return qp.screen(
        folder / "essay-3",
        [folder / "essay-1", folder / "essay-2"],
        sources=folder / "readings",
        ignore=folder / "prompt.txt",
    )


def test_the_page_lists_everybody_and_says_what_a_flag_means(screened, visit):
    page = visit(screened)
    assert page.inner_text("h1") == "4 of 9 essays are worth a look."
    assert page.locator("#evidence td a").all_inner_texts() == [row.author for row in screened]
    header = page.inner_text("header")
    for said in ("no proof", "language model", "on trust", "by chance", "16 earlier essays"):
        assert said in header
    assert "Group 1: 2 essays" in page.text_content("figure")
    assert "could not be shown" not in page.text_content("main")
    page.click("#evidence a:text-is('dmitri')")
    row = screened[1]
    marked = [row.document.text[slice(*p.a)] for source in row.sources for p in source.passages]
    assert page.locator("#result-2 .sheet mark").all_text_contents() == marked


def test_a_printed_sheet_has_every_passage_shaded_on_one_page(screened, visit, tmp_path):
    screened.save_sheets(tmp_path / "sheets")
    page = visit(tmp_path / "sheets" / "dmitri.html")
    page.emulate_media(media="print")
    marks = page.locator(".passages mark:visible")
    assert marks.count() == 2
    assert marks.first.evaluate("m => getComputedStyle(m).backgroundColor") != "rgba(0, 0, 0, 0)"
    assert b"/Count 1" in page.pdf(format="A4")


def test_only_the_matched_words_of_a_reworded_passage_are_shaded(screened):
    sheet = screened.sheets()["greta"]
    assert "</mark> smartest <mark" in sheet and "</mark> best <mark" in sheet


def test_no_sheet_names_another_student_or_quotes_more_of_them(screened):
    for student, sheet in screened.sheets().items():
        for other in (row for row in screened if row.author != student):
            assert f">{other.author}" not in sheet and f"{other.author}." not in sheet
            assert other.document.text[-60:].strip() not in sheet


def test_files_metadata_and_sources_give_no_classmate_away():
    passages = [prose(n, 0, 120, habit=2) for n in range(4)]
    facts = FileInfo(name="Ann Lee/from-quentin.docx", author="Quentin Bell")
    new = [
        qp.Document(
            facts.name,
            "".join(passages),
            "Ann Lee",
            file=facts,
            warnings=("Quentin",),
            hidden=("Quentin",),
        ),
        qp.Document("bell.txt", passages[0] + prose(9), "Quentin Bell"),
    ]
    earlier = qp.Document("old/secret.txt", prose(8) + passages[1], "Quentin Bell")
    sources = [qp.Document("yuri-2020.txt", passages[2]), qp.Document("x", passages[3], "Zadie")]
    result = qp.screen(new, earlier, sources=sources)
    assert len(result[0].sources) == 4 and "Quentin Bell" in qp.Report(result).html()
    sheet = result.sheets()["Ann Lee"].lower()
    assert not [word for word in ("quentin", "bell", "secret", "zadie", "yuri") if word in sheet]


@pytest.mark.parametrize("classmate", ["Zoë O'Neil", "oneilzoe (731)"])
def test_a_name_in_a_copied_heading_is_blanked(classmate):
    first, second = prose(1, 0, 100, habit=2), prose(2, 0, 100, habit=2)
    new = [
        qp.Document("a", f"{first}Ann Lee, Lee 2\n{second}", "Ann Lee"),
        qp.Document("z", f"{first}Zoë O’Neil, O’NEIL 2\n{second}", classmate),
    ]
    sheet = qp.screen(new).sheets()["Ann Lee"]
    assert "Ann Lee, Lee" in sheet and "███ ██████, ██████" in sheet
    assert "zoë" not in sheet.lower() and "neil" not in sheet.lower()


def test_a_passage_that_a_group_shares_is_printed_once():
    passage = " ".join(prose(1, 0, 100, habit=2).split())
    new = [qp.Document(f"{n}", f"{prose(10 + n)}\n{passage}", f"s{n}") for n in range(4)]
    assert qp.screen(new).sheets()["s0"].count(passage[20:200]) == 1


def test_the_list_shows_a_usual_class_whole(visit):
    new = [qp.Document(f"{n}", prose(n, 0, 50), f"s{n}") for n in range(30)]
    assert visit(qp.screen(new)).locator("#evidence td a:visible").count() == 30


def test_each_student_gets_a_file_inside_the_folder(screened, tmp_path):
    names = ("../Ann Lee", "ann lee", "?", "Ё" * 300)
    essays = tuple(attrs.evolve(screened[0], author=name) for name in names)
    files = attrs.evolve(screened, essays=essays).save_sheets(tmp_path / "sheets")
    assert len({file.name.lower() for file in files}) == 4
    assert {file.parent for file in files} == {tmp_path / "sheets"}
