import random

import pytest

import quillprint as qp
from invented import WORDS, prose
from quillprint_plugins.reuse import common_text

PROMPT, PASSAGE = prose(900, 0, 80).strip(), prose(901, 0, 90).strip()


def essays(size, opening=lambda n: PROMPT):
    return [qp.Document(f"{n:03}", f"{opening(n)}\n\n{prose(n, 0, 200)}") for n in range(size)]


def ids(size):
    return tuple(f"{n:03}" for n in range(size))


@pytest.mark.parametrize("recipe", ["reuse", "svdplag"])
@pytest.mark.parametrize("size", [10, 40])
def test_an_assignment_makes_no_pair_and_is_listed_once(recipe, size):
    texts = essays(size)
    texts[1] = qp.Document("001", texts[1].text + texts[0].text[-500:])
    result = qp.reuse(texts, recipe=recipe)
    assert [(pair.a, pair.b) for pair in result] == [("000", "001")]
    assert result[0].passages[0].a[0] > len(PROMPT)
    (common,) = result.common
    assert (common.text, common.documents) == (PROMPT.rstrip("."), ids(size))
    assert f"{size} documents hold" in result.warnings[0]


@pytest.mark.parametrize(("holders", "size"), [(9, 9), (10, 20), (50, 120)])
def test_text_short_of_common_makes_pairs(holders, size):
    result = qp.reuse(essays(size, lambda n: PROMPT * (n < holders)))
    assert (len(result), result.common) == (holders * (holders - 1) // 2, ())


@pytest.mark.parametrize("recipe", ["reuse", "svdplag"])
def test_an_ignored_prompt_makes_no_pair_in_a_small_class(recipe):
    result = qp.reuse(essays(4), ignore=PROMPT, recipe=recipe)
    assert (result.pairs, result.common) == ((), ())


def test_a_passage_that_a_hundred_copied_after_the_prompt_is_listed_apart_from_it():
    result = qp.reuse(essays(115, lambda n: f"{PROMPT} {PASSAGE * (n < 100)}"))
    assert not result
    found = {common.text + ".": common.documents for common in result.common}
    assert found == {PROMPT: ids(115), PASSAGE: ids(100)}


def test_a_passage_that_a_hundred_reworded_is_still_seen():
    def reworded(n):
        draw = random.Random(n)
        words = (draw.choice(WORDS) if draw.random() < 0.08 else w for w in PASSAGE.split())
        return " ".join(words) * (n < 100)

    result = qp.reuse(essays(300, reworded))
    (common,) = result.common
    assert set(common.documents) <= set(ids(100))
    assert len(common.documents) >= 97
    assert len(result) < 50


@pytest.mark.parametrize("recipe", ["reuse", "svdplag"])
def test_a_given_source_is_matched_however_many_copy_it(recipe):
    result = qp.reuse(essays(60), sources=PROMPT, recipe=recipe)
    assert (len(result), result.common) == (60, ())


def test_what_is_common_among_the_sources_is_listed_with_all_its_holders(tmp_path):
    *archive, new = essays(13)
    qp.Index(tmp_path).add(archive)
    for result in qp.reuse(new, archive), qp.reuse(new, index=tmp_path):
        assert not result
        assert [common.documents for common in result.common] == [ids(13)]


def test_the_short_questions_of_a_worksheet_make_no_pair():
    questions = [" ".join(WORDS[2000 + 6 * n :][:6]) for n in range(12)]
    sheets = [
        "\n".join(f"{question}?\n{prose(n, line, 9)}" for line, question in enumerate(questions))
        for n in range(15)
    ]
    result = qp.reuse(sheets)
    assert not result
    assert sorted(common.text for common in result.common) == sorted(questions)
    assert not qp.reuse(sheets[:3], ignore="?\n".join(questions))


def test_near_copies_of_one_text_are_divided_only_a_few_times(monkeypatch):
    words, draw = prose(1, 0, 600).split(" "), random.Random(0)
    texts = [
        " ".join(draw.choice(words) if draw.random() < 0.03 else word for word in words)
        for _ in range(200)
    ]
    calls, divide = [], common_text._divide
    monkeypatch.setattr(common_text, "_divide", lambda *given: calls.append(1) or divide(*given))
    result = qp.reuse(texts)
    assert (len(result.pairs), len(result.common[0].documents)) == (199, 200)
    assert len(calls) < 10


@pytest.mark.parametrize("recipe", ["reuse", "svdplag"])
@pytest.mark.parametrize(("copies", "size", "edits"), [(10, 18, 0), (150, 160, 0.05)])
def test_each_mass_copy_is_in_a_pair(recipe, copies, size, edits):
    essay, draw = prose(777, 0, 300), random.Random(0)

    def edited():
        return " ".join(draw.choice(WORDS) if draw.random() < edits else w for w in essay.split())

    texts = [qp.Document(f"{n:03}", edited() if n < copies else prose(n)) for n in range(size)]
    result = qp.reuse(texts, recipe=recipe)
    assert {id for pair in result for id in (pair.a, pair.b)} == set(ids(copies))
    assert len(result) < 2 * copies
    assert not qp.reuse(texts, ignore=essay, recipe=recipe)
    assert qp.reuse(essay, sources=texts, recipe=recipe)[0].score > 0.7


def test_questions_of_four_words_are_common_text():
    questions = [" ".join(prose(99, n, 4).split()) for n in range(15)]
    sheets = [
        "\n".join(f"{question} {prose(pupil, n, 12)}" for n, question in enumerate(questions))
        for pupil in range(20)
    ]
    result = qp.reuse(sheets)
    assert not result.pairs
    assert [len(common.documents) for common in result.common] == [20] * 15


def test_short_mass_copies_whose_edits_break_up_the_common_text_are_paired():
    words, draw = prose(777, 0, 80).split(), random.Random(0)

    def edited(n):
        # Every seventh word is changed in most of a text, which leaves no run of eight there.
        kept = len(words) if n < 60 else 30
        return [draw.choice(WORDS) if i >= kept and i % 7 == 0 else w for i, w in enumerate(words)]

    texts = [qp.Document(f"{n:03}", " ".join(edited(n))) for n in range(120)]
    honest = [f"{' '.join(words[:30])} {prose(n, 0, 50)}" for n in range(5)]
    result = qp.reuse(texts + honest)
    assert {id for pair in result for id in (pair.a, pair.b)} == set(ids(120))
    assert len(result) < 240
