import re
import textwrap
import unicodedata

import attrs
import pytest

import quillprint as qp
from invented import prose
from quillprint_plugins.segmenters.boundaries import CutWeights
from quillprint_plugins.segmenters.cut_measures import CutMeasures


def paragraphs(author, work=0, words=1500, habit=1.5):
    return prose(author, work, words, habit).strip().split("\n\n")


def segmented(*parts, unit="paragraph", **overrides):
    settings = {f"segmenter.{key}": value for key, value in overrides.items()}
    return qp.segment("\n\n".join(p for part in parts for p in part), unit, overrides=settings)


def cuts(result):
    return [cut.at for cut in result.cuts]


@pytest.mark.parametrize("words", [600, 3000, 20_000])
def test_one_author_is_one_segment(words):
    result = segmented(paragraphs(1, words=words))
    assert len(result.segments) == 1
    assert max(result.strengths) < result.details.threshold


def test_it_finds_how_many_changes_and_which_voice_comes_back():
    parts = paragraphs(1), paragraphs(2), paragraphs(1, work=1), paragraphs(3)
    result = segmented(*parts)
    assert [segment.end - segment.start for segment in result.segments] == list(map(len, parts))
    assert [segment.group for segment in result.segments] == [0, 1, 0, 2]


def test_caution_withholds_the_cuts():
    assert cuts(segmented(paragraphs(1), paragraphs(2)))
    assert not cuts(segmented(paragraphs(1), paragraphs(2), caution=100))


def test_a_cut_falls_between_the_very_lines_where_units_are_short():
    before, after = (re.split(r"(?<=\.)\s", " ".join(paragraphs(author))) for author in (1, 2))
    (cut,) = cuts(segmented(before, after))
    assert abs(cut - len(before)) <= 1


def test_an_insertion_of_one_long_paragraph_is_found():
    before = paragraphs(1)
    result = segmented(before, [" ".join(paragraphs(2))], paragraphs(1, work=1))
    assert cuts(result) == [len(before), len(before) + 1]


def test_an_insertion_is_found_where_two_windows_meet():
    before, inserted = paragraphs(1, words=11_000), paragraphs(2, habit=2.5)
    result = segmented(before, inserted, paragraphs(1, work=1, words=11_000), shifts=False)
    assert cuts(result) == [len(before), len(before) + len(inserted)]


def test_a_slight_but_lasting_shift_is_found_without_any_punctuation():
    chapters = [prose(1 + (n >= 16), n, habit=0.4).lower() for n in range(24)]
    result = qp.segment([re.sub(r"\W+", " ", chapter) for chapter in chapters], "file")
    assert cuts(result) == list(result.details.shifts) == [16]


def test_an_editors_marks_alone_make_no_change():
    chapters = [prose(1, work) for work in range(16)]
    edited = [chapter.replace(",", ";") for chapter in chapters[10:]]
    assert not cuts(qp.segment(chapters[:10] + edited, "file"))


def test_a_change_of_script_is_a_change():
    letters = str.maketrans("abdefgiklmoprstuvxz", "абдефгиклмопрстувхз")
    before = paragraphs(1)
    other = [paragraph.lower().translate(letters) for paragraph in paragraphs(1, 1, 500)]
    assert cuts(segmented(before, other)) == [len(before)]


@pytest.mark.parametrize(
    "typeset",
    [
        lambda text: "\n\n".join(
            textwrap.fill(p, 60, break_on_hyphens=False) for p in text.split("\n\n")
        ),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text[:4500] + text[4500:].replace("'", "’"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_typesetting_is_not_style(examples, typeset):
    text = (examples / "mixed.txt").read_text("utf-8")
    assert qp.segment(typeset(text)).strengths == qp.segment(text).strengths


def test_one_paragraph_over_and_over_is_one_segment():
    assert not cuts(segmented([paragraphs(1)[0]] * 200))


def test_views_can_be_swapped_but_not_scaled():
    parts = paragraphs(1), paragraphs(2)
    few = segmented(*parts, words={"use": "words", "top": 30})
    assert cuts(few) == [len(parts[0])]
    assert few.strengths != segmented(*parts).strengths
    with pytest.raises(qp.RecipeError, match="weighs features itself"):
        segmented(*parts, words={"use": "words", "scale": "zscore"})


def test_hongloumeng_changes_most_after_chapter_80(data):
    result = qp.segment(data / "hongloumeng", "file")
    assert max(result.cuts, key=lambda cut: cut.strength).at == 80
    assert len(result.cuts) <= 3


@pytest.mark.parametrize("measure", ["cosine", "manhattan", "eder", "minmax"])
def test_any_measure_finds_a_clear_change_and_no_other(measure):
    before, after = paragraphs(1), paragraphs(2)
    result = qp.segment("\n\n".join(before + after), overrides={"similarity": measure})
    assert cuts(result) == [len(before)]
    assert (result.strengths == segmented(before, after).strengths) == (measure == "cosine")
    assert not cuts(segmented(paragraphs(1, words=3000), similarity=measure))


def test_the_weights_stand_in_the_order_in_which_tuning_finds_them():
    assert tuple(attrs.fields_dict(CutWeights))[:-3] == CutMeasures._fields
