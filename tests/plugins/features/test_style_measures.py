from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from invented import tokenize
from quillprint_plugins.features.lengths import SentenceLength, WordLength
from quillprint_plugins.features.lexical import Lexical
from quillprint_plugins.features.sentiment import Sentiment
from quillprint_plugins.features.special_punctuation import SpecialPunctuation
from quillprint_plugins.features.synonyms import Synonyms
from quillprint_plugins.languages.chinese import Chinese
from quillprint_plugins.languages.english import English


def measured(extractor, text, tokenizer=None):
    features = extractor.fit(tokenize(text, tokenizer=tokenizer))[1]
    return dict(zip(features.names, features.dense()[0].tolist(), strict=True))


def test_mean_lengths_leave_out_spaces_and_marks():
    text = "I came, I saw. Then 20 left!\n\n* * *"
    assert measured(WordLength(), text) == {"word length": (1 + 4 + 1 + 3 + 4 + 4) / 6}
    assert measured(SentenceLength(), text) == {"sentence length": (9 + 10) / 2}
    assert measured(SentenceLength(unit="words"), text) == {"sentence length": 6 / 2}


def test_chinese_sentences_are_measured_in_characters():
    lengths = measured(SentenceLength(), "今天下雨，我不去。你去吗？好！", Chinese())
    assert lengths == {"sentence length": pytest.approx((7 + 3 + 1) / 3)}


def test_the_eight_lexical_measures():
    assert measured(Lexical(), "A cat is on the sofa with the kitten, a cat.", English()) == {
        "1-character words": 2 / 11,
        "2-character words": 2 / 11,
        "3-character words": 4 / 11,
        "4-character words": 2 / 11,
        "longer words": 1 / 11,
        "richness": 8 / 11,
        "hapaxes": 5 / 11,
        "density": 4 / 11,
    }


@given(
    st.lists(st.lists(st.sampled_from("abcde"), max_size=14), min_size=1, max_size=4),
    st.none() | st.integers(2, 8),
)
def test_richness_and_hapaxes_equal_the_mean_over_plain_windows(texts, window):
    rows = Lexical(window=window).measure(tokenize(*map(" ".join, texts))).dense()
    for words, row in zip(texts, rows, strict=True):
        width = min(window or len(words), len(words))
        runs = [Counter(words[i : i + width]) for i in range(len(words) - width + 1)]
        counts = [(len(run), list(run.values()).count(1)) for run in runs]
        np.testing.assert_allclose(row[5:7], np.mean(counts, axis=0) / max(width, 1))


def test_each_of_the_eleven_marks_in_chinese():
    text = "他说：“米、面涨了5％；要￥3（约20℃）——真的？对！……”"
    counts = measured(SpecialPunctuation(), text, Chinese())
    twice = {"quote", "bracket", "unit sign"}
    assert len(counts) == 11
    assert counts == {name: 2 if name in twice else 1 for name in counts}


@pytest.mark.parametrize(
    "text",
    [
        '"A well-known man--he\'s gone..."',
        "“A well-known man—he’s gone…”",
        '"A well-\nknown man - gone..."',
    ],
)
def test_typesetting_changes_no_count_and_a_hyphen_is_no_dash(text):
    assert measured(SpecialPunctuation(), text, English()) == {"quote": 2, "ellipsis": 1, "dash": 1}


@pytest.mark.parametrize(
    "extractor",
    [WordLength(), SentenceLength(), Lexical(), SpecialPunctuation(), Sentiment(), Synonyms()],
    ids=lambda extractor: type(extractor).__name__,
)
def test_a_row_is_the_same_in_any_company(extractor):
    texts = ["It was not very good; perhaps - at", "last!", "", "Maybe I am finally happy. Yes?"]
    together = tokenize(*texts, tokenizer=English())
    vectorizer, features = extractor.fit(together)
    assert features.dense().any()
    apart = [tokenize(text, tokenizer=English())[0] for text in texts]
    np.testing.assert_allclose(vectorizer.transform(apart).dense(), features.dense())
    parts = [together[3][2:], together[3][:5], together[3][:0], together[0][3:]]
    alone = [vectorizer.transform([part]).dense()[0] for part in parts]
    np.testing.assert_allclose(vectorizer.transform(parts).dense(), alone)
