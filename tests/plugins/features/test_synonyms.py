from collections import Counter

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from invented import tokenize
from quillprint_plugins.features.phrases import Phrases, folded
from quillprint_plugins.features.synonyms import Synonyms
from quillprint_plugins.features.thesaurus import plain_groups
from quillprint_plugins.features.token_stream import TokenStream
from quillprint_plugins.languages.chinese import Chinese
from quillprint_plugins.languages.czech import Czech
from quillprint_plugins.languages.english import English
from quillprint_plugins.languages.generic import Generic
from quillprint_plugins.languages.russian import Russian

SMALL = Synonyms(groups=(("while", "whilst"), ("big", "large", "huge"), ("sofa", "couch")))


def table(features):
    return [dict(zip(features.names, row.tolist(), strict=True)) for row in features.dense()]


def test_shares_within_a_group_less_the_corpus_shares():
    _, features = SMALL.fit(tokenize("While while whilst. A big sofa.", "While it is large."))
    assert list(features.names) == [
        "while (while/whilst)",
        "whilst (while/whilst)",
        "big (big/large)",  # "huge" never occurs, and "sofa" alone is no choice
        "large (big/large)",
    ]
    expected = [[2 / 3 - 3 / 4, 1 / 3 - 1 / 4, 1 - 1 / 2, -1 / 2], [1 / 4, -1 / 4, -1 / 2, 1 / 2]]
    np.testing.assert_allclose(features.dense(), expected)


def test_how_often_the_subject_comes_up_changes_nothing():
    vectorizer, _ = SMALL.fit(tokenize("big big big large"))
    texts = "big large", "big large " * 50, "big large " + "tea " * 99, "tea", "big big big large"
    seldom, often, diluted, never, usual = vectorizer.transform(tokenize(*texts)).dense().tolist()
    assert seldom == often == diluted == [-0.25, 0.25]
    assert never == usual == [0, 0]


def test_top_keeps_the_most_used_groups():
    _, features = attrs.evolve(SMALL, top=1).fit(tokenize("while whilst big large big"))
    assert list(features.names) == ["big (big/large)", "large (big/large)"]


def test_a_corpus_without_a_choice_gives_no_columns():
    vectorizer, features = SMALL.fit(tokenize("big big", ""))
    assert features.dense().shape == (2, 0)
    assert vectorizer.transform(tokenize("large")).dense().shape == (1, 0)


def test_senses_that_pruning_makes_equal_are_one_group(tmp_path):
    path = tmp_path / "th.dat"
    path.write_text("UTF-8\nbig|2\n-|large|bulky\n-|grown\nlarge|1\n-|Big|ample\n")
    vectorizer, features = Synonyms(thesaurus=str(path)).fit(tokenize("big large grown"))
    assert [name for name in features.names if name.startswith("big")] == [
        "big (big/grown)",
        "big (big/large)",
    ]
    path.unlink()
    assert table(vectorizer.transform(tokenize("large")))[0]["large (big/large)"] == 0.5


@pytest.mark.parametrize(
    ("tokenizer", "first", "second", "word"),
    [
        (English(), "He left, in spite\nof the rain.", "He left despite the rain.", "in spite of"),
        (Chinese(), "倘若下雨，我就不去。", "如果下雨，我就不去。", "倘若"),
        (Chinese(), "他的父親來了。", "他的爸爸来了。", "父亲"),
        (Czech(), "Mluvil s lékařem.", "Mluvil s doktorem.", "lékař"),
        (Russian(), "Он говорил с врачом.", "Он говорил с доктором.", "врач"),
    ],
)
def test_the_bundled_thesauri_work_as_installed(tokenizer, first, second, word):
    rows = table(Synonyms().fit(tokenize(first, second, tokenizer=tokenizer))[1])
    (name,) = [name for name in rows[0] if name.startswith(f"{word} (")]
    assert [row[name] for row in rows] == [0.5, -0.5]


@pytest.mark.parametrize("tokenizer", [Chinese(), Czech(), English(), Russian()])
def test_no_word_is_in_two_bundled_groups(tokenizer):
    groups = plain_groups(tokenizer.word_lines("synonyms"), "synonyms")
    words = Counter(folded((word for group in groups for word in group), tokenizer))
    assert len(groups) > 100
    assert [word for word, count in words.items() if count > 1] == []


def test_a_third_party_language_needs_only_the_list(tmp_path):
    (tmp_path / "synonyms.txt").write_text("Samstag, Sonnabend\n")

    @attrs.frozen
    class German(Generic):
        word_lists = tmp_path

    assert Synonyms().needs <= German().offers
    _, features = Synonyms().fit(tokenize("Am Samstag.", "Am Sonnabend.", tokenizer=German()))
    assert features.dense().tolist() == [[0.5, -0.5], [-0.5, 0.5]]


def test_counts_must_match_the_groups():
    with pytest.raises(qp.RecipeError, match="counts: give one for each word"):
        attrs.evolve(SMALL, counts=(1, 2))


RUNS = st.lists(st.sampled_from(["a", "ab", "b", "c"]), max_size=12)


@given(st.lists(RUNS, min_size=1, max_size=3), st.lists(RUNS.map(lambda run: run[:3]), max_size=6))
def test_phrases_are_found_as_a_plain_scan_finds_them(texts, entries):
    expected, offset = [], 0
    for words in texts:
        place = 0
        while place < len(words):
            fitting = [e for e in entries if e and words[place : place + len(e)] == e]
            longest = max(fitting, key=len, default=None)
            if longest:
                expected.append((offset + place, " ".join(longest)))
            place += len(longest or [0])
        offset += len(words)
    phrases = Phrases.of(" ".join(entry) for entry in entries if entry)
    found = phrases.find(TokenStream.of(tokenize(*map(" ".join, texts))))
    spelt = [phrases.entries[entry] for entry in found.entries]
    assert list(zip(found.starts.tolist(), spelt, strict=True)) == expected
