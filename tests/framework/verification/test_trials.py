import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from invented import corpus, prose, tokenize
from quillprint.recipes.language import choose_language
from quillprint.recipes.recipe import Recipe
from quillprint.text.slicing import join, pack, windows
from quillprint.verification.lengths import Lengths
from quillprint.verification.reference import Reference
from quillprint.verification.trials import draw_cases, draw_groups, pair_up
from quillprint.verification.verifier import Case
from quillprint_plugins.guards.shared_passages import SharedPassages
from quillprint_plugins.languages.generic import Generic
from quillprint_plugins.sampling import cover, reference_slices

(TEXT,) = tokenize(prose(0, words=600))


@given(
    st.lists(st.lists(st.integers(1, 30), min_size=1, max_size=5), min_size=2, max_size=12),
    st.tuples(st.integers(1, 20), st.integers(1, 40), st.integers(1, 10)),
)
def test_same_author_trials_cross_works(authors, wanted):
    sizes = [size for works in authors for size in works]
    ends = np.cumsum(list(map(len, authors))).tolist()
    works_by_author = list(map(range, [0, *ends], ends))
    groups = draw_groups(works_by_author, sizes, wanted, 20, seed=1)
    assert {author for group in groups for author in group.authors} == set(range(len(authors)))
    for group in groups:
        for i, j in pair_up(group, 1, seed=1):
            sides = group.samples[i].questioned, group.samples[j].known
            assert not {run.work for run in sides[0]} & {run.work for run in sides[1]}
            for runs, most in zip(sides, wanted, strict=False):
                assert 0 < sum(run.size for run in runs) <= most
                assert all(0 <= r.first <= sizes[r.work] - r.size for r in runs)


def test_a_trial_s_authors_are_out_of_its_cohort():
    documents = corpus(range(9), words=300)
    reference = Reference.of(Generic().tokenize(documents))
    cases = [c for _, cases in draw_cases(reference, Lengths(90, 450), 50, 0) for c in cases]
    assert len(cases) >= 100
    for case in cases:
        cohort = {d.author for n, d in enumerate(documents) if n not in case.left_out}
        assert not cohort & {text.document.author for text in (case.questioned, *case.known)}
        assert case.lengths == Lengths(90, 450)


def test_no_author_crowds_the_others_out_of_the_slices():
    documents = corpus(range(5), works=2, words=200) + corpus([9], works=2, words=9000)
    slices, origins = reference_slices(Reference.of(Generic().tokenize(documents)), 90, most=500)
    assert np.bincount(origins.authors).tolist() == [4] * 5 + [16]
    assert {text.word_count for text in slices} == {90}


@given(st.integers(1, 700))
def test_windows_are_equal_and_cover_the_text(words):
    found = windows(TEXT, words)
    assert {window.word_count for window in found} == {min(words, 600)}
    assert set(np.concatenate([window.positions for window in found])) == set(range(len(TEXT)))


def test_short_texts_are_joined_and_none_is_lost():
    texts = tokenize(*(prose(0, n, size) for n, size in enumerate([30, 200, 40, 50, 10])))
    assert [part.word_count for part in pack(texts, 100)] == [200, 130]
    assert len(cover(texts, 10, most=8)) <= 9
    whole = join([texts[0][5:], texts[2]])
    (again,) = tokenize(whole.document.text)
    assert again.layer("form").strings() == whole.layer("form").strings()
    assert (again.starts == whole.starts).all()


@given(st.integers(0, 250), st.integers(12, 50), st.integers(0, 200))
def test_a_copied_run_is_cut_from_both_sides(first, size, place):
    source = [f"s{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(300)]
    own, run = prose(1, words=200).split(), source[first : first + size]
    questioned, known = tokenize(" ".join(own[:place] + run + own[place:]), " ".join(source))
    (apart,) = SharedPassages().check([Case(questioned, (known,))], Reference.of([]))
    (passage,) = apart.shared_passages
    assert questioned.document.text[passage.start : passage.end] == " ".join(run)
    assert (apart.questioned.word_count, apart.known[0].word_count) == (200, 300 - size)


def test_joined_texts_keep_the_annotation_that_they_came_with(examples):
    documents = qp.read(examples / "languages" / "bridge.conllu")
    (text,) = choose_language(Recipe(), documents).tokenizer.tokenize(documents)
    twice = join([text, text])
    assert twice.layer("lemma").strings() == 2 * text.layer("lemma").strings()
    heads = text.syntax.heads
    assert (twice.syntax.heads[len(text) :] == np.where(heads < 0, -1, heads + len(text))).all()
    assert len(twice.sentences) == 2 * len(text.sentences) - 1


def test_a_stock_phrase_is_style():
    phrase = "at the end of the day we shall see"
    questioned, known = tokenize(f"{prose(1)} {phrase}", f"{phrase} {prose(1, 1)}")
    case = Case(questioned, (known,))
    assert SharedPassages().check([case], Reference.of([])) == [case]
