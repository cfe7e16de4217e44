"""A footer or markup that a text shares with one candidate is not that candidate's style."""

import re
import textwrap

import attrs
import pytest

import quillprint as qp
from invented import corpus, prose

FOOTER = "\nBest regards,\nSent from my phone\nAcme Corp. | Tel: +44 (0)20 7946 0000\n"
WORKS = corpus(range(4), works=4, words=400)
QUESTIONED = prose(1, 9, 200)


def marked(frame, works=WORKS[:4]):
    return [attrs.evolve(d, text=frame(d.text)) if d in works else d for d in WORKS]


def scores(result):
    return {entry.author: entry.score for entry in result.ranking}


@pytest.fixture(scope="module")
def plain():
    return qp.attribute(QUESTIONED, WORKS)


@pytest.mark.parametrize("footer", [FOOTER, "Acme | +44 20 7946 0000\n"])
def test_a_footer_under_all_works_is_cut_from_them(plain, footer):
    fitted = qp.load_recipe("attribute").fit(marked(lambda text: text + footer))
    assert not any("Acme" in text for text in fitted.corpus.texts)
    result = fitted.attribute(QUESTIONED + footer)
    assert (result.author, result.words) == ("a1", plain.words)


def test_a_footer_under_one_work_is_cut_from_the_text(plain, tmp_path):
    fitted = qp.load_recipe("attribute").fit(marked(lambda text: text + FOOTER, WORKS[:1]))
    fitted.save(tmp_path / "fitted")
    result = qp.load_recipe(tmp_path / "fitted").attribute(QUESTIONED + FOOTER)
    assert scores(result) == pytest.approx(scores(fitted.attribute(QUESTIONED)))
    assert (result.author, result.words) == ("a1", plain.words)
    assert "Best regards" in result.warnings[0]


def test_a_work_does_not_lose_its_lines_to_itself():
    works = [attrs.evolve(d, text=textwrap.fill(d.text, 60)) for d in WORKS]
    result = qp.attribute(works[0], works)
    assert (result.author, result.words) == ("a0", 400)


@pytest.mark.parametrize("candidates", [1, 3])
@pytest.mark.parametrize(
    "form",
    [
        '<span class="a b">{}</span>',
        "[b]{}[/b]",
        "**{}**",
        "_{}_",
        "{}[12]",
        "[[{}]]",
        "[{}](https://example.org/a)",
        r"\emph{{{}}}",
    ],
)
def test_markup_is_cut_everywhere(plain, form, candidates):
    def frame(text):
        return re.sub(r"(?<= )[bdf]\w+(?= )", lambda word: form.format(word[0]), text)

    result = qp.attribute(frame(QUESTIONED), marked(frame, WORKS[: 4 * candidates]))
    assert scores(result) == pytest.approx(scores(plain), abs=1e-4)
    assert "markup" in result.warnings[0]


def test_paragraph_tags_still_part_the_words(plain):
    def frame(text):
        return "".join(f"<p>{part}</p>" for part in text.split("\n\n"))

    result = qp.attribute(frame(QUESTIONED), marked(frame))
    assert scores(result) == pytest.approx(scores(plain), abs=0.02)


def test_signs_in_prose_are_no_markup():
    text = QUESTIONED + "If a < b and c > d, 2*3 = 6 for AT&T [sic] (my_name) :-* ^_^ <3\n* * *\n"
    assert qp.attribute(text, WORKS).omitted == ()


@pytest.mark.parametrize("recipe", ["burrows-delta", "cosine-delta", "marusenko-euclidean"])
def test_a_published_method_counts_every_word(recipe):
    guards = qp.load_recipe(recipe).active_guards
    assert not {"Tags", "Boilerplate"} & {type(guard).__name__ for guard in guards}
