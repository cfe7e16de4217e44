"""What two strangers may share without sharing a style, and files that are not all usable."""

import re
import textwrap
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

import attrs
import pytest

import invented
import quillprint as qp
from invented import write
from quillprint.verification.pan import read_problems
from quillprint.verification.problems import problem_of

prose, corpus = partial(invented.prose, habit=0.8), partial(invented.corpus, habit=0.8)

REFERENCE = corpus(range(10), works=3, words=500)
QUESTIONED, STRANGER = prose(20, 0, 500), prose(21, 0, 500)
KNOWN = [prose(20, work, 500) for work in (1, 2)]


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("verify").fit(REFERENCE)


def framed(text, form):
    lines = textwrap.wrap(text, 200)
    return "\n".join(form.format(line=line, n=n + 1) for n, line in enumerate(lines))


@pytest.mark.parametrize(
    "form",
    [
        "Hi,\n{line}\nCheers, Bob",
        "{line}\nSent from my phone",
        "{line}\nPage {n} of 20",
        "[{n}/03/2021, 10:{n}] Bob: {line}",
        "Bob: {line}",
        "{n} {line}",
        "> {line}",
        "<p>{line}</p>",
        "{line} [{n}]",
        "{line} Cheers, Bob",
        "@news {line} #today https://example.org/a{n}",
    ],
)
def test_a_shared_frame_is_not_style(fitted, form):
    result = fitted.verify(framed(STRANGER, form), [framed(text, form) for text in KNOWN])
    plain = fitted.verify(STRANGER, KNOWN)
    assert result.score == pytest.approx(plain.score, abs=0.05)
    assert (result.verdict, result.known_words) == ("different", plain.known_words)
    assert "cut out" in result.warnings[0]


def test_one_signature_on_each_side(fitted):
    signed = [f"{text}With kind regards, John Smith\n" for text in (STRANGER, KNOWN[0])]
    result = fitted.verify(*signed)
    assert result.score == fitted.verify(STRANGER, KNOWN[0]).score
    assert "With kind regards" in result.warnings[0]


def test_signatures_in_the_reference_do_not_ease_the_trials(fitted):
    signed = [attrs.evolve(d, text=f"{d.text}Ever yours, dear {d.author}\n") for d in REFERENCE]
    reference = qp.load_recipe("verify").fit(signed).reference
    assert sorted(map(str.split, reference.texts)) == sorted(d.text.split() for d in REFERENCE)


@pytest.mark.parametrize("width", [30, 45, 72])
def test_wrapping_makes_no_formula(fitted, width):
    def wrapped(text):
        return "\n\n".join(textwrap.fill(part, width) for part in text.split("\n\n"))

    result = fitted.verify(wrapped(QUESTIONED), list(map(wrapped, KNOWN)))
    assert (result.score, result.warnings) == (fitted.verify(QUESTIONED, KNOWN).score, ())


@pytest.mark.parametrize(("retyped", "cause"), [(str.upper, "in"), (str.lower, "without")])
def test_capitals_are_not_style(fitted, retyped, cause):
    known = list(map(retyped, KNOWN))
    both, one = fitted.verify(retyped(STRANGER), known), fitted.verify(retyped(QUESTIONED), KNOWN)
    assert both.log10_lr is None and f"texts are typed {cause} capitals" in both.reason
    assert one.log10_lr is None and f"questioned text is typed {cause} capitals" in one.reason
    alike = [attrs.evolve(d, text=retyped(d.text)) for d in REFERENCE]
    assert qp.verify(retyped(STRANGER), known, alike).verdict == "different"


@pytest.mark.parametrize(("old", "new"), [(", ", ","), (r"([,.])", r" \1"), (r"\.", " .")])
def test_shared_spacing_is_not_style(fitted, old, new):
    respaced = partial(re.sub, old, new)
    known = list(map(respaced, KNOWN))
    both = fitted.verify(respaced(STRANGER), known)
    assert both.log10_lr is None and "odd spacing" in both.reason
    assert fitted.verify(respaced(QUESTIONED), KNOWN).reason is None
    alike = [attrs.evolve(d, text=respaced(d.text)) for d in REFERENCE]
    assert qp.verify(respaced(STRANGER), known, alike).verdict == "different"
    assert "odd spacing" in qp.verify(STRANGER, KNOWN, alike).reason


def test_spacing_that_is_found_in_the_reference_is_style():
    tight = partial(re.sub, ", ", ",")
    mixed = [attrs.evolve(d, text=tight(d.text)) if d.author == "a0" else d for d in REFERENCE]
    assert qp.verify(tight(QUESTIONED), list(map(tight, KNOWN)), mixed).verdict == "same"


def test_a_transcript_without_punctuation(fitted):
    bare = partial(re.sub, "[,.]", "")
    lenient = qp.load_recipe("verify", {"guards.skip": ["suitability"]})
    assert fitted.verify(bare(QUESTIONED), KNOWN).log10_lr is None
    reason = lenient.fit(REFERENCE).verify(bare(QUESTIONED), KNOWN).reason
    assert "questioned text is typed without punctuation" in reason
    alike = [attrs.evolve(d, text=bare(d.text)) for d in REFERENCE]
    assert qp.verify(bare(QUESTIONED), list(map(bare, KNOWN)), alike).verdict == "same"


def test_a_wrong_encoding_on_both_sides(fitted):
    texts = [
        text.replace(",", "\u2019,", 5).encode().decode("cp1252") for text in (STRANGER, *KNOWN)
    ]
    assert "wrong encoding" in fitted.verify(texts[0], texts[1:]).reason


def test_shuffled_words_on_both_sides():
    def ordered(author, work):
        """Each word calls for the next one, as grammar would."""
        follows = dict(zip(invented.WORDS[:40], invented.WORDS[40:80], strict=True))
        words = prose(author, work, 400).split()
        return " ".join(f"{word} {follows.get(word, '')}" for word in words)

    fitted = qp.load_recipe("verify").fit(
        {f"a{a}": [ordered(a, work) for work in range(3)] for a in range(10)}
    )
    texts = ordered(20, 0), ordered(21, 0)
    salads = (" ".join(Random(0).sample(t.split(), len(t.split()))) for t in texts)
    assert fitted.verify(*texts).reason is None
    assert "word order" in fitted.verify(*salads).reason


def test_no_answer_depends_on_its_batch_or_on_how_it_is_asked(fitted, tmp_path):
    known = [framed(text, "<p>{line}</p>") for text in KNOWN]
    texts = [QUESTIONED, STRANGER.upper(), framed(STRANGER, "<p>{line}</p>"), REFERENCE[0].text]
    alone = [fitted.verify(text, known).to_dict() for text in texts]
    problems = [problem_of(text, known) for text in texts]
    assert [result.to_dict() for result in fitted.solve(problems[::-1])] == alone[::-1]
    qp.load_recipe("verify").fit(REFERENCE[::-1]).save(tmp_path / "fitted")
    with ThreadPoolExecutor(4) as threads:
        found = threads.map(partial(qp.load_recipe(tmp_path / "fitted").verify, known=known), texts)
    assert [(r.score, r.log10_lr) for r in found] == [(r["score"], r["log10_lr"]) for r in alone]


def test_each_answer_says_that_files_could_not_be_used(cli, tmp_path):
    texts = {"q.txt": QUESTIONED, "k/1.txt": KNOWN[0], "k/2.txt": "", "k/3.txt": "12 34"}
    write([qp.Document(*item) for item in texts.items()], tmp_path)
    write([*REFERENCE, qp.Document("a0/sums.txt", "1 + 1")], tmp_path / "r")
    ran = cli(
        "verify",
        tmp_path / "q.txt",
        "--known",
        tmp_path / "k",
        "--reference",
        tmp_path / "r",
        "--json",
    )
    (line,) = ran.lines
    assert (ran.code, line["known_words"]) == (2, 500)
    assert "part of the known texts, as 2 could not" in line["warnings"][0]
    assert "part of the reference texts" in line["warnings"][1] and "sums" in line["warnings"][1]


def test_known_texts_by_several_authors(fitted):
    result = fitted.verify(QUESTIONED, REFERENCE)
    assert "Nothing is left of the reference" in result.reason
    assert "filed under 10 names" in result.warnings[0]


def test_a_reference_that_can_give_no_ratio_says_so_when_it_is_fitted():
    one_name = [attrs.evolve(document, author="letter") for document in REFERENCE]
    (warning,) = qp.load_recipe("verify").fit(one_name).warnings
    assert "too few authors" in warning and "letter" in warning


def test_a_second_opinion_names_its_own_option():
    result = qp.verify(
        QUESTIONED, KNOWN, REFERENCE, recipe="two-opinions", overrides={"trials": 50}
    )
    assert "second_opinion.chunk_words" in result.reason


def test_a_file_that_is_no_part_of_its_problem_is_named(tmp_path):
    write([qp.Document(f"p/{name}.txt", "Words.") for name in ("unknown", "known", "k2")], tmp_path)
    (problem,) = read_problems(tmp_path)
    assert "not k2.txt" in problem.questioned.warnings[0]
    (tmp_path / "truth.txt").write_text("p Y\nlost N\n")
    with pytest.raises(qp.InputError, match="no folder, such as lost"):
        read_problems(tmp_path)
    assert read_problems(tmp_path, with_truth=False) == [problem]
