"""Inputs on which a verifier is tempted to a confident wrong answer."""

from functools import partial

import attrs
import numpy as np
import pytest

import invented
import quillprint as qp
from invented import write

# Plain habits, so that a few hundred words are enough.
prose, corpus = partial(invented.prose, habit=0.8), partial(invented.corpus, habit=0.8)

REFERENCE = corpus(range(10), works=3, words=500)
QUESTIONED = prose(20, 0, 500)
KNOWN = [prose(20, work, 500) for work in (1, 2, 3)]
STRANGER = prose(21, 0, 500)
CYRILLIC = str.maketrans("abdefgiklmoprsuvxz", "абдефгиклмопрсувхз")


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("verify").fit(REFERENCE)


def withheld(result, cause):
    return (result.verdict, result.log10_lr) == ("inconclusive", None) and cause in result.reason


def words(text, first, last):
    return " ".join(text.split()[first:last])


def test_tells_the_author_from_a_stranger(fitted):
    same, different = (fitted.verify(text, KNOWN) for text in (QUESTIONED, STRANGER))
    assert (same.verdict, different.verdict) == ("same", "different")
    assert same.log10_lr >= 1 and "support for the same author" in same.wording
    assert same.calibration.false_same_rate <= 0.01 and not same.warnings


@pytest.mark.parametrize("known", ["", " \n", KNOWN])
def test_an_empty_text_is_refused(fitted, known):
    with pytest.raises(qp.InputError, match="no words"):
        fitted.verify("", known)


def test_twenty_words_against_twenty(fitted):
    result = fitted.verify(words(QUESTIONED, 0, 20), words(KNOWN[0], 0, 20))
    assert withheld(result, "too little text") and "`join=True`" in result.reason


def test_repeating_a_text_adds_no_evidence(fitted):
    assert withheld(fitted.verify(f"{words(QUESTIONED, 0, 20)} " * 50, KNOWN), "repeats")
    once, often = (fitted.verify(f"{words(QUESTIONED, 0, 100)} " * n, KNOWN) for n in (1, 10))
    assert often.log10_lr == once.log10_lr and "repeats itself" in often.warnings[0]
    assert fitted.verify("ba", "ba").score == 0


def test_a_reference_of_another_kind(fitted):
    def dialect(text):
        """Half of the words are spelt otherwise, by both authors."""
        return " ".join(word.replace("a", "ah") for word in text.split())

    known = list(map(dialect, KNOWN))
    assert withheld(fitted.verify(dialect(STRANGER), known), "reference is unsuitable")
    unguarded = qp.verify(
        dialect(STRANGER), known, REFERENCE, overrides={"guards.max_strangeness": None}
    )
    assert unguarded.verdict == "same"


def test_a_ratio_falls_as_the_case_grows_unlike_the_reference():
    texts = [text.replace(" b", " bh") for text in (QUESTIONED, *KNOWN)]
    lowered, whole = (
        qp.verify(texts[0], texts[1:], REFERENCE, overrides={"guards.max_strangeness": limit})
        for limit in (100, None)
    )
    assert 0 <= lowered.log10_lr < 1 < whole.log10_lr
    assert "closer reference" in lowered.warnings[0]


def test_two_novelists_against_political_essays(data):
    essays = [attrs.evolve(d, author=None) for d in qp.read(data / "federalist" / "known")]
    eliot, james = (qp.read(data / "authors" / "en" / name) for name in ("Eliot", "James"))
    assert withheld(qp.verify(eliot[0], james, essays), "unsuitable")


def test_different_languages(fitted):
    foreign = QUESTIONED.lower().translate(CYRILLIC)
    assert withheld(fitted.verify(foreign, KNOWN), "languages")
    all_foreign = [text.lower().translate(CYRILLIC) for text in KNOWN]
    assert withheld(fitted.verify(foreign, all_foreign), "language of the reference")


def test_a_foreign_text_takes_none_with_it_that_has_its_id():
    rows = [attrs.evolve(d, id=d.id.partition("/")[2]) for d in REFERENCE]
    foreign = qp.Document("0.txt", STRANGER.lower().translate(CYRILLIC), "ivan")
    assert len(qp.load_recipe("verify").fit([*rows, foreign]).reference) == len(rows)


def test_foreign_texts_are_left_out_of_the_reference(fitted):
    foreign = qp.Document("far.txt", prose(30).lower().translate(CYRILLIC), "far")
    result = qp.verify(QUESTIONED, KNOWN, [*REFERENCE, foreign])
    assert "far.txt" in result.warnings[0]
    assert result.log10_lr == fitted.verify(QUESTIONED, KNOWN).log10_lr


def test_the_questioned_text_among_the_known(fitted):
    result = fitted.verify(STRANGER, [*KNOWN, STRANGER.replace(" ", "\n").upper()])
    assert "is the questioned text" in result.warnings[0]
    assert result.score == fitted.verify(STRANGER, KNOWN).score
    assert withheld(fitted.verify(STRANGER, STRANGER), "overlap")


@pytest.mark.parametrize("edited", [False, True])
def test_a_copied_passage_is_not_style(fitted, edited):
    passage = KNOWN[0].split()[100:400]
    if edited:
        passage[8::9] = ["kakaka"] * len(passage[8::9])
    text = f"{words(STRANGER, 0, 150)} {' '.join(passage)} {words(STRANGER, 150, 300)}"
    result = fitted.verify(text, KNOWN)
    (found,) = result.shared_passages
    # The detector may take in a sentence at each end.
    assert 295 <= found.words <= 330 and " ".join(passage[3:-3]) in text[found.start : found.end]
    assert result.verdict != "same" and "cut out" in result.warnings[0]
    uncut = qp.verify(text, KNOWN, REFERENCE, overrides={"guards.cut_overlap": False})
    assert uncut.verdict == "same"


@pytest.mark.parametrize("excerpt", [False, True])
def test_a_known_text_in_the_reference(fitted, excerpt):
    texts = f"{KNOWN[0]} {prose(20, 7)}" if excerpt else KNOWN[0], prose(20, 8)
    own = [qp.Document(f"own-{n}", text, "own") for n, text in enumerate(texts)]
    result, clean = qp.verify(QUESTIONED, KNOWN, REFERENCE + own), fitted.verify(QUESTIONED, KNOWN)
    assert "2 of its texts (all by own) were left out" in result.warnings[0]
    assert (result.score, result.log10_lr) == pytest.approx((clean.score, clean.log10_lr), abs=0.1)


def test_a_copy_in_the_reference_is_no_second_work():
    single = corpus(range(10), works=1)
    copies = [attrs.evolve(d, id=f"{d.id}.bak", text=words(d.text, 50, 900)) for d in single]
    result = qp.verify(QUESTIONED, KNOWN, single + copies)
    assert result.calibration.same_trials == 0 and "repeat another" in result.warnings[0]


def test_one_work_an_author(fitted):
    result = qp.verify(QUESTIONED, KNOWN, corpus(range(10), works=1, words=1500))
    found = result.calibration
    assert result.verdict == "same" and found.basis == "built-in line"
    assert found.false_different_rate is None and found.false_same_rate <= 0.01
    assert result.log10_lr <= 1.302 < fitted.verify(QUESTIONED, KNOWN).log10_lr
    assert "only the different-author error was measured" in result.warnings[0]


def test_authors_without_a_style_get_no_verdict():
    noise = {f"a{a}": [prose(a, w, 300, habit=0) for w in range(3)] for a in range(16)}
    fitted = qp.load_recipe("verify", {"guards.max_strangeness": None}).fit(noise)
    pairs = [(prose(a, 0, 300, habit=0), prose(a, 1, 300, habit=0)) for a in range(20, 32)]
    assert np.abs([fitted.verify(*pair).log10_lr for pair in pairs]).max() < 0.6


@pytest.mark.parametrize("authors", [1, 2, 3])
def test_too_few_authors(authors):
    result = qp.verify(QUESTIONED, KNOWN, corpus(range(authors), words=500))
    assert withheld(result, f"it has {authors}") and np.isfinite(result.score)


def test_without_a_reference_distances_are_given():
    own, other = (qp.verify(text, KNOWN) for text in (QUESTIONED, STRANGER))
    assert withheld(own, "no reference")
    low, high = own.details.among_known_range
    assert low <= own.details.among_known <= high < other.details.questioned_to_known
    assert own.score > other.score and own.details.known_texts == 3
    assert "halves" in qp.verify(QUESTIONED, KNOWN[0]).details.summary


def test_a_reference_in_which_nothing_varies():
    reference = {f"a{n}": ["ba " * (300 + n), "ba " * (400 + n)] for n in range(6)}
    result = qp.verify(
        "ba " * 200, "ba ba, " * 150, reference, overrides={"guards.cut_overlap": False}
    )
    assert np.isfinite(result.score) and result.verdict == "inconclusive"


def test_a_recipe_without_a_calibrator_warns():
    result = qp.verify(words(QUESTIONED, 0, 20), KNOWN, REFERENCE, recipe="impostors")
    assert result.verdict is None and "too little text" in result.warnings[0]
    with pytest.raises(qp.InputError, match="overlap"):
        qp.verify(QUESTIONED, QUESTIONED, REFERENCE, recipe="impostors")


def test_withholding_is_no_failure_of_the_command(cli, tmp_path):
    write([qp.Document("q.txt", QUESTIONED), qp.Document("k.txt", KNOWN[0])], tmp_path)
    ran = cli("verify", tmp_path / "q.txt", "--known", tmp_path / "k.txt", "--json")
    (line,) = ran.lines
    assert (ran.code, line["verdict"], line["log10_lr"]) == (0, "inconclusive", None)
    assert "`reference=`" in line["reason"]


def drafts_of(document, count):
    words = document.text.split(" ")
    for draft in range(count):
        changed = [f"x{draft}" if n % 40 == draft else word for n, word in enumerate(words)]
        yield qp.Document(f"{document.id}-{draft}", " ".join(changed), document.author)


def test_many_drafts_of_a_work_are_one_work():
    drafts = [draft for work in corpus(range(8), 1, 600) for draft in drafts_of(work, 12)]
    result = qp.verify(QUESTIONED, KNOWN, drafts)
    assert any("left out of the reference: 88," in warning for warning in result.warnings)
    assert result.calibration.same_trials == 0 and result.log10_lr > 0
    assert qp.attribute(QUESTIONED, drafts).details.cross_validation is None


def test_messages_above_one_long_footer_are_no_drafts():
    footers = {f"a{author}": prose(author, 99, 300) for author in range(8)}
    messages = [
        qp.Document(d.id, d.text + footers[d.author], d.author) for d in corpus(range(8), 10, 150)
    ]
    assert len(qp.load_recipe("verify").fit(messages).reference.ids) == len(messages)


def test_slices_joined_from_many_short_texts_give_no_same_author_trials():
    result = qp.verify(QUESTIONED, KNOWN, corpus(range(8), 100, 20))
    assert (result.calibration.basis, result.calibration.same_trials) == ("built-in line", 0)
    assert any("built-in line" in warning for warning in result.warnings)


def test_a_reference_text_without_words_is_left_out(fitted):
    result = qp.verify(QUESTIONED, KNOWN, [*REFERENCE, qp.Document("smile", "🙂", "a0")])
    assert result.log10_lr == fitted.verify(QUESTIONED, KNOWN).log10_lr
    assert "without words were left out of the reference: 1, such as smile." in result.warnings[0]
