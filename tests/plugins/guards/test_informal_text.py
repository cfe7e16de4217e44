"""Smileys and stock messages are a writer's own, and a language that is given is not doubted."""

import attrs
import pytest

import quillprint as qp
from invented import corpus, prose

REFERENCE = corpus(range(10), works=3, words=500)
SMILEYS = ":) :-( ;-) =D :P :/ (: ^_^ ^^ -_- >.< <3 ))) 😀 ❤️ 👍🏽"
CYRILLIC = str.maketrans("abdefgiklmoprsuvxz", "абдефгиклмопрсувхз")


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("verify").fit(REFERENCE)


def warnings_with(fitted, sign):
    questioned, known = (prose(20, work, 500).replace(". ", f" {sign} ") for work in (0, 1))
    return str(fitted.verify(questioned, known).warnings)


@pytest.mark.parametrize("smiley", SMILEYS.split())
def test_a_smiley_is_not_markup(fitted, smiley):
    assert "markup" not in warnings_with(fitted, smiley)


@pytest.mark.parametrize("sign", ["<br/>", "(12)", "[3]", "**", "<b><i>", ":) #"])
def test_other_signs_are(fitted, sign):
    assert "markup" in warnings_with(fitted, sign)


def test_a_stock_message_does_not_make_a_reference_author_the_candidate():
    stock = [qp.Document(f"stock-{n}", "Baba kiki lo.", f"a{n}") for n in range(3)]
    result = qp.verify(prose(20, 0, 500), [prose(20, 1, 500), stock[0].text], REFERENCE + stock)
    assert "left out" not in str(result.warnings)


def test_a_candidate_is_found_by_short_messages_that_all_stand_in_the_reference():
    words = prose(20, 1, 500).split()
    messages = [" ".join(words[first : first + 5]) for first in range(0, 500, 5)]
    theirs = [qp.Document(f"m{n}", text, "own") for n, text in enumerate(messages)]
    result = qp.verify(prose(20, 0, 500), messages, REFERENCE + theirs)
    assert "(all by own) were left out" in result.warnings[0]


def test_one_stray_message_in_another_script_withholds_nothing(fitted):
    known = [prose(20, 1, 1000), prose(20, 2, 20).translate(CYRILLIC)]
    assert fitted.verify(prose(20, 0, 500), known).log10_lr is not None


@pytest.mark.parametrize("language", [None, "xx"])
def test_a_given_language_overrides_the_language_guards(language):
    overrides = {"language": language} if language else {}
    foreign = prose(1, 9, 500).translate(CYRILLIC)
    others = [*REFERENCE, attrs.evolve(REFERENCE[0], id="foreign", text=foreign[::-1])]
    verified = qp.verify(foreign, prose(20, 1, 500), others, overrides=overrides)
    said = f"{verified.reason} {verified.warnings}"
    assert ("language" in said) == (language is None)
    attributed = qp.attribute(foreign, REFERENCE[:9], recipe="cosine-delta", overrides=overrides)
    assert ("language" in f"{attributed.reason} {attributed.warnings}") == (language is None)
