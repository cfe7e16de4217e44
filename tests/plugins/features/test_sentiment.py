import attrs
import numpy as np
import pytest

import quillprint as qp
from invented import tokenize
from quillprint_plugins.features.sentiment import Sentiment
from quillprint_plugins.languages.chinese import Chinese
from quillprint_plugins.languages.english import English

SMALL = Sentiment(
    lexicon=("good 1", "superb 2", "bad -1", "well done 2", "高兴 1", "好 1", "难过 -1"),
    degree_words=("very 1.5", "a bit 0.5", "很 1.5", "非常 2"),
    negations=("not", "never", "isn't", "不", "不是", "没有"),
)


def scores(extractor, *texts, tokenizer=None):
    return extractor.measure(tokenize(*texts, tokenizer=tokenizer)).dense()


@pytest.mark.parametrize(
    ("text", "worked_out"),
    [
        ("The tea is warm.", 0),
        ("The tea is GOOD.", 1),
        ("The tea is very good.", 1.5 * 1),
        ("The tea is a bit bad.", 0.5 * -1),
        ("It is very a bit good.", 0.5 * 1),  # the nearest degree word alone
        ("It is good very.", 1),
        ("It is not good.", -1 * 1),
        ("It isn’t very good.", -1 * 1.5 * 1),
        ("It is never not good.", -1 * -1 * 1),
        ("It is not bad and very superb.", -1 * -1 + 1.5 * 2),  # "not" is spent on "bad"
        ("It did not rain, which was good.", 1),
        ("I did not. Good.", (0 + 1) / 2),
        ("Good and very superb!", 1 + (1.5 * 2 + 2)),
        ("It is bad!!!", -1 - 2),
        ("It is not good!", -1 - 2),
        ("Good. Go!", (1 + 0) / 2),
        ("Well\ndone, and well met.", 2),
        ("Superb. Bad. Plain.\n\n* * *\n\nVery good.", (2 + 1.5) / 4 + -1 / 4),
        ("", 0),
    ],
)
def test_english_sentences_worked_out_on_paper(text, worked_out):
    assert scores(SMALL, text, tokenizer=English())[0, 0] == pytest.approx(worked_out)


@pytest.mark.parametrize(
    ("text", "worked_out"),
    [
        ("我非常高兴。", 2 * 1),
        ("我非常高興。", 2 * 1),
        ("他不高兴。", -1 * 1),
        ("天气不好。", -1 * 1),  # one token to the segmenter
        ("他很不高兴。", 1.5 * -1 * 1),
        ("他不是不高兴。", -1 * -1 * 1),
        ("我没有去，他很高兴！", 1.5 * 1 + 2),
        ("他很难过！我很高兴。天黑了。", 1.5 / 3 + (-1.5 - 2) / 3),
        ("他好像来了。", 0),  # 好 is only a part of the word
    ],
)
def test_chinese_sentences_worked_out_on_paper(text, worked_out):
    assert scores(SMALL, text, tokenizer=Chinese())[0, 0] == pytest.approx(worked_out)


def test_the_positive_and_the_negative_mean():
    parts = attrs.evolve(SMALL, parts=True)
    assert scores(parts, "Superb but bad. Plain.").tolist() == [[0.5, 1.0, -0.5]]


def test_nothing_reaches_from_one_text_into_the_next():
    assert scores(SMALL, "not very", "good", "!", "well", "done").ravel().tolist() == [
        0,
        1,
        0,
        0,
        0,
    ]
    (whole,) = tokenize("not very good")
    assert SMALL.measure([whole[:2], whole[2:]]).dense().ravel().tolist() == [0, 1]


@pytest.mark.parametrize(
    ("tokenizer", "texts"),
    [
        (
            English(),
            ["I am very happy!", "I am happy.", "I am not happy.", "I am utterly miserable."],
        ),
        (Chinese(), ["我非常幸福！", "我喜欢这里。", "我不喜欢这里。", "我十分痛苦。"]),
    ],
)
def test_the_bundled_lists_put_sentences_in_order(tokenizer, texts):
    values = scores(Sentiment(), *texts, tokenizer=tokenizer).ravel()
    assert (np.diff(values) < 0).all()
    assert values[1] > 0 > values[2]


def test_a_fitted_extractor_outlives_the_users_files(tmp_path):
    files = {"lexicon": "slovo;váha\nDobrý;1,5\nne;-3\n", "negations": "ne\r\n"}
    for key, text in files.items():
        (tmp_path / key).write_text(text, "utf-8-sig")
    extractor = Sentiment(degree_words=(), **{key: str(tmp_path / key) for key in files})
    vectorizer, _ = extractor.fit(tokenize("dobrý"))
    for key in files:
        (tmp_path / key).unlink()
    assert vectorizer.transform(tokenize("ne dobrý")).dense().tolist() == [[-1.5]]


def test_a_lexicon_without_negations_is_refused_as_its_signs_would_be_wrong():
    with pytest.raises(qp.RecipeError, match=r"`negations` to a file of your own, or to \[\]"):
        scores(attrs.evolve(SMALL, negations=None), "good")


def test_an_empty_lexicon_is_refused(tmp_path):
    (tmp_path / "empty.txt").write_text("# nothing yet\n")
    with pytest.raises(qp.InputError, match=r"empty\.txt: no words"):
        scores(attrs.evolve(SMALL, lexicon=str(tmp_path / "empty.txt")), "good")


def test_a_language_without_a_lexicon_is_needed_or_gives_no_columns():
    assert Sentiment().needs == {"sentiment"}
    assert not SMALL.needs
    assert scores(Sentiment(required=False), "gut").shape == (1, 0)
