import textwrap
from concurrent.futures import ThreadPoolExecutor
from random import Random

import attrs
import pytest

import quillprint as qp
from invented import corpus, prose, write
from quillprint.attribution import recipe

KNOWN = corpus(range(3))


def cyrillic(text):
    return text.lower().translate(str.maketrans("bdfgklmprvzaeioux", "бдфгклмпрвзаеиоух"))


def scanned(text, share):
    """With a wrong letter in that share of the words."""
    random = Random(0)
    return " ".join(f"q{word[1:]}" if random.random() < share else word for word in text.split())


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("attribute").fit(KNOWN)


def test_the_result_ranks_everyone_and_states_its_assumption(fitted):
    line = fitted.attribute(prose(1, 9)).to_dict()
    scores = [entry["score"] for entry in line["ranking"]]
    assert line["author"] == line["ranking"][0]["author"] == "a1"
    assert scores == sorted(scores, reverse=True)
    assert line["margin"] == scores[0] - scores[1]
    assert "none of the candidates was 40%" in line["assumption"]
    assert set(line["provenance"]["inputs"]) == {"questioned", "candidates"}


@pytest.mark.parametrize("name", ["attribute", "cosine-delta"])
def test_no_answer_depends_on_the_batch_the_order_or_the_typesetting(name):
    known = corpus(range(3), works=12, words=150)
    retyped = [
        qp.Document(f"{99 - n}", "\r\n".join(textwrap.wrap(d.text, 60)), d.author)
        for n, d in enumerate(reversed(known))
    ]
    texts = [prose(0, 99), prose(1, 99, 200), prose(2, 99, 3000)]
    together = [result.ranking for result in qp.load_recipe(name).fit(known).solve(texts)]
    with ThreadPoolExecutor(3) as pool:
        alone = pool.map(qp.load_recipe(name).fit(retyped).attribute, texts)
    assert [result.ranking for result in alone] == together


def test_processes_give_the_same_answers(fitted, monkeypatch):
    monkeypatch.setattr(recipe, "_BATCH", 1)
    texts = [prose(0, 9), prose(1, 9, 200)]
    here, there = ([r.to_dict() for r in fitted.solve(texts, qp.Workers(n))] for n in (1, 2))
    assert here == there


def test_workers_get_a_dear_model_ready_made(monkeypatch):
    monkeypatch.setattr(recipe, "_BATCH", 1)
    monkeypatch.setattr(recipe, "_DEAR_TO_FIT", 1)
    texts, fitted = [prose(n, 9) for n in range(3)], qp.load_recipe("attribute").fit(KNOWN)
    there = [result.to_dict() for result in fitted.solve(texts, qp.Workers(2))]
    assert fitted.ranker.models._made
    assert there == [
        fitted.attribute(qp.Document(r["id"], t)).to_dict()
        for r, t in zip(there, texts, strict=True)
    ]


def test_a_fitted_folder_serves_every_length(fitted, tmp_path):
    fitted.save(tmp_path / "fit")
    loaded = qp.load_recipe(tmp_path / "fit")
    for text in (prose(0, 9, 40), prose(1, 9, 300), prose(2, 9, 4000), KNOWN[0]):
        assert loaded.attribute(text).to_dict() == fitted.attribute(text).to_dict()
    with pytest.raises(qp.InputError, match="fitted on candidates already"):
        qp.attribute(prose(0, 9), KNOWN, recipe=loaded)


@pytest.mark.parametrize(
    ("candidates", "message"),
    [
        ({}, "there are none"),
        (corpus([0]), "only one, a0.*verify"),
        ([prose(0), prose(1)], "author is not known"),
        ({"ann": prose(0), "bob": "Just three words."}, r"too few words by bob \(3\)"),
        ({"ann": prose(0), "bob": "12 ?"}, "by bob is wordless"),
        ({"ann": prose(0), "bob": [prose(0), prose(1)]}, "by ann .* under another author"),
        ({"ann": prose(0), "bob": prose(1), "cy": []}, "cy"),
    ],
)
def test_unusable_candidates_are_refused(candidates, message):
    with pytest.raises(qp.InputError, match=message):
        qp.attribute(prose(0, 9), candidates)


def test_one_text_each_gets_an_answer_and_no_claim_of_accuracy():
    result = qp.attribute(prose(1, 9), corpus(range(3), works=1, words=2000))
    assert (result.ranking[0].author, result.details.cross_validation) == ("a1", None)


def test_a_thin_candidate_and_a_doubled_text_are_named():
    known = [
        *KNOWN,
        attrs.evolve(KNOWN[0], id="again"),
        qp.Document("blank", "?", "a0"),
        *corpus([7], works=1, words=300),
    ]
    said = " ".join(qp.attribute(prose(1, 9), known, recipe="cosine-delta").warnings)
    assert "little text by a7 (300 words)" in said
    assert "blank has no words" in said
    assert "a0/0.txt and again are the same text" in said


def test_a_few_words_are_ranked_but_name_nobody(fitted):
    result = fitted.attribute(prose(0, 9, 20))
    assert (result.author, len(result.ranking)) == (None, 3)
    assert "it has 20" in result.reason
    with pytest.raises(qp.InputError, match="no words"):
        fitted.attribute(" ... ")


def test_a_text_in_another_language_names_nobody(examples):
    result = qp.attribute(cyrillic(prose(0)), examples / "letters/others")
    assert result.author is None
    assert "language" in result.reason or "script" in result.reason


@pytest.mark.parametrize("edited", [False, True])
def test_a_long_quotation_does_not_count_as_style(fitted, edited):
    words = KNOWN[0].text.split()
    quoted = ["changed" if edited and n % 20 == 7 else word for n, word in enumerate(words)]
    result = fitted.attribute(prose(1, 9, 400) + " ".join(quoted))
    assert result.author == "a1"
    assert 380 <= result.words <= 430
    assert "also stand in a0/0.txt (a0)" in result.warnings[0]


@pytest.mark.parametrize("name", ["attribute", "cosine-delta"])
@pytest.mark.parametrize("most_to_refit", [200, 0])
def test_a_text_filed_under_the_wrong_candidate_does_not_vouch_for_itself(
    name, most_to_refit, monkeypatch
):
    monkeypatch.setattr(recipe, "_MOST_WORKS_TO_REFIT", most_to_refit)
    misfiled = qp.Document("misfiled", prose(1, 9), "a0")
    result = qp.attribute(misfiled.text, [*corpus(range(3), works=5), misfiled], recipe=name)
    assert result.author == "a1"
    assert "without misfiled (a0)" in result.warnings[0]


@pytest.mark.parametrize("share", [0.1, 0.2])
def test_nor_does_a_poor_scan_of_it(share):
    misfiled = qp.Document("misfiled", prose(1, 9, 2000), "a0")
    result = qp.attribute(scanned(misfiled.text, share), [*KNOWN, misfiled], closed=True)
    assert result.author == "a1"
    assert "without misfiled (a0)" in result.warnings[0]


def test_warnings_of_many_doubles_are_summed_up():
    works = corpus(range(3), works=10, words=100)
    doubles = [qp.Document(f"{d.id}-2", d.text, d.author) for d in works]
    warnings = qp.load_recipe("cosine-delta").fit(works + doubles).warnings
    assert sum("are the same text" in warning for warning in warnings) == 19
    assert warnings[19].startswith("11 more notes")


def test_second_editions_do_not_test_their_first():
    first = corpus(range(3), works=1, words=2000)
    both = first + [qp.Document(f"{d.id}-2", scanned(d.text, 0.03)[99:], d.author) for d in first]
    result = qp.attribute(prose(1, 9), both)
    assert (result.ranking[0].author, result.details.cross_validation) == ("a1", None)
    assert "a0/0.txt-2 (in a0/0.txt)" in result.warnings[0]
    with pytest.raises(qp.InputError, match="every author has one work"):
        qp.evaluate(both, ["cosine-delta"])
    with pytest.raises(qp.InputError, match="no text by a candidate that the candidates' texts"):
        qp.evaluate(first, ["cosine-delta"], test=both[3:])


@pytest.mark.parametrize(("characters", "left"), [(None, 8), (1500, 9)])
def test_a_near_copy_under_another_author_costs_both_and_an_excerpt_only_itself(characters, left):
    stray = qp.Document("stray", "Preface. " + KNOWN[0].text[:characters], "a1")
    fitted = qp.load_recipe("cosine-delta").fit([*KNOWN, stray])
    assert (len(fitted.corpus.ids), "stray" in fitted.corpus.ids) == (left, False)
    assert "stray" in fitted.warnings[0]


@pytest.mark.parametrize("piece", [prose(0, 9, 20), "ba "])
def test_a_few_words_pasted_many_times_are_still_a_few_words(fitted, piece):
    result = fitted.attribute(piece * 50)
    assert (result.author, result.words) == (None, len(piece.split()))
    assert "repeats itself" in result.warnings[0]


def test_the_only_candidate_in_the_texts_language_is_not_named():
    result = qp.attribute(prose(5), {"ann": prose(0), "bob": cyrillic(prose(1))})
    assert (result.author, result.ranking[0].author) == (None, "ann")
    assert "Only ann" in result.reason


def test_a_copied_passage_belongs_to_no_stretch_of_an_author(fitted):
    before, copied = prose(1, 9), KNOWN[0].text
    result = fitted.attribute(before + copied + prose(1, 10), window=500)
    assert [stretch.author for stretch in result.stretches] == ["a1", None, "a1"]
    middle = result.stretches[1]
    assert result.omitted == ((middle.start, middle.end),)
    assert result.omitted[0] == pytest.approx((len(before), len(before + copied)), abs=60)
    assert "left out" in qp.Report(result).html()


def test_a_folder_against_itself_shows_progress_text_by_text_where_each_needs_a_fit():
    steps, fitted = [], qp.load_recipe("svm").fit(KNOWN)
    workers = qp.Workers(1, progress=lambda done, total: steps.append((done, total)))
    results = list(fitted.solve(KNOWN[::3], workers))
    assert steps[-3:] == [(1, 3), (2, 3), (3, 3)]
    assert [result.author for result in results] == ["a0", "a1", "a2"]
    assert "without itself" in results[0].warnings[0]


def test_a_folder_against_itself_needs_no_new_fit(fitted, monkeypatch):
    monkeypatch.delattr(recipe.AttributeRecipe, "fit_works")
    results = list(fitted.solve(KNOWN[::3], qp.Workers(1), window=600))
    assert [result.author for result in results] == ["a0", "a1", "a2"]
    assert "without itself" in results[0].warnings[0]
    (leaked,) = fitted.ranker.rank(fitted.corpus[0].chunks(600))
    assert results[0].windows[0].ranking[0].score < 0.7 * leaked.scores[0]


def test_a_copy_of_a_candidates_only_text_names_nobody():
    result = qp.attribute(prose(0), corpus(range(2), works=1))
    assert result.author is None
    assert "stands in a0/0.txt" in result.reason


def test_a_reference_declines_an_outsider_and_keeps_an_insider(fitted):
    verifier = qp.load_recipe("verify").fit(corpus(range(10, 22)))
    insider, outsider = fitted.solve([prose(1, 9), prose(53)], verifier=verifier)
    assert (insider.author, insider.verification.verdict) == ("a1", "same")
    assert (outsider.author, outsider.to_dict()["verification"]["verdict"]) == (None, "different")
    assert outsider.ranking[0].author in outsider.reason
    with pytest.raises(qp.InputError, match="no calibrator"):
        qp.attribute(prose(1, 9), KNOWN, corpus(range(10, 14)), verifier="impostors")


def test_the_winner_is_verified_on_what_the_guards_left(fitted):
    verifier = qp.load_recipe("verify").fit(corpus(range(10, 22)))
    own, quoted = prose(1, 9), next(work.text for work in KNOWN if work.author == "a2")
    plain, quoting = fitted.solve([own, f"{own}\n\n{quoted}"], verifier=verifier)
    assert quoting.omitted
    assert quoting.verification.questioned_words == quoting.words == plain.words
    assert quoting.verification.score == pytest.approx(plain.verification.score)


def test_rolling_finds_where_the_hand_changes(fitted):
    first, second = prose(0, 9, 1500), prose(2, 9, 1530)
    result = fitted.attribute(first + second, window=500, step=100)
    assert [stretch.author for stretch in result.stretches] == ["a0", "a2"]
    assert (
        result.stretches[0].end == result.stretches[1].start == pytest.approx(len(first), abs=700)
    )
    assert (result.windows[0].start, result.windows[-1].end) == (0, len(first + second) - 1)
    assert len(result.windows) == 27


@pytest.mark.parametrize(
    "rolling",
    [{"step": 5}, {"window": 0}, {"window": 9}, {"window": 99.5}, {"window": 50, "step": 51}],
)
def test_a_senseless_window_is_refused(fitted, rolling):
    with pytest.raises(qp.InputError, match="window"):
        fitted.attribute(prose(0, 9), **rolling)


def test_the_command_does_the_rest_when_one_text_is_unusable(cli, tmp_path):
    known = write(KNOWN, tmp_path / "known")
    asked = write([qp.Document("a.txt", prose(2, 9)), qp.Document("b.txt", "12 ?")], tmp_path / "q")
    ran = cli("attribute", asked, "--candidates", known, "--json")
    assert [line["author"] for line in ran.lines] == ["a2"]
    assert ran.code == 2
    assert "b.txt" in ran.err


def test_the_command_speaks_plainly(cli, tmp_path):
    known = write(KNOWN, tmp_path / "known")
    asked = write([qp.Document("a.txt", prose(2, 9)), qp.Document("b.txt", "Bu.")], tmp_path / "q")
    assert cli("fit", known, "--recipe", "attribute", "-o", tmp_path / "fit").code == 0
    one = cli("attribute", asked / "a.txt", "--recipe", tmp_path / "fit", "--window", 500).out
    both = cli("attribute", asked, "--candidates", known).out
    assert "Most like a2" in one
    assert "b.txt: nobody is named" in both
    assert all("none of the candidates" in out and "Tested on" in out for out in (one, both))
    assert cli("attribute", asked).code == 2
