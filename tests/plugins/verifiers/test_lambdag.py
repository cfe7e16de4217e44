import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from invented import prose, tokenize
from quillprint.verification.verifier import Case
from quillprint_plugins.features.words import Words
from quillprint_plugins.verifiers import kneser_ney
from quillprint_plugins.verifiers.kneser_ney import SentenceStream, log10_probabilities
from quillprint_plugins.verifiers.lambdag import LambdaG

SENTENCES = st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=7), min_size=1, max_size=6)


def stream(sentences):
    return SentenceStream.of(np.concatenate(sentences), np.array(list(map(len, sentences))))


def plain_kneser_ney(training, text, order, discount=0.75):
    """Chen and Goodman's recursion, on dictionaries."""

    def grams(sentences, n):
        padded = (["<s>"] * (n - 1) + sentence + ["</s>"] for sentence in sentences)
        return [tuple(s[i : i + n]) for s in padded for i in range(len(s) - n + 1)]

    counts = {n: Counter(g[1:] for g in set(grams(training, n + 1))) for n in range(1, order)}
    counts[order] = Counter(grams(training, order))

    def chance(gram):
        if not gram:
            return 1 / (len(counts[1]) + 1)
        after = [count for g, count in counts[len(gram)].items() if g[:-1] == gram[:-1]]
        if not after:
            return chance(gram[1:])
        own = max(counts[len(gram)][gram] - discount, 0)
        return (own + discount * len(after) * chance(gram[1:])) / sum(after)

    return [math.log10(chance(gram)) for gram in grams(text, order)]


@given(SENTENCES, SENTENCES, st.integers(1, 6), st.booleans())
def test_the_arrays_give_what_the_recursion_gives(training, text, order, small):
    models = [np.arange(len(training)), np.array([0]), np.arange(len(training))[::2]]
    with pytest.MonkeyPatch.context() as patch:
        if small:
            patch.setattr(kneser_ney, "_BATCH", 1)
            patch.setattr(kneser_ney, "_PACKED_BITS", 0)
            patch.setattr(kneser_ney, "_EXACT_COUNT", 0)
        found = list(log10_probabilities(stream(text), stream(training), models, order, 0.75))
    for model, values in zip(models, found, strict=True):
        expected = plain_kneser_ney([training[i] for i in model], text, order)
        np.testing.assert_allclose(values, expected, atol=1e-12)


def test_more_models_than_share_a_pass():
    random = np.random.default_rng(0)
    *training, text = (random.integers(0, 4, 1 + n % 7).tolist() for n in range(20))
    models = [random.choice(len(training), 5, replace=False) for _ in range(70)]
    found = log10_probabilities(stream([text]), stream(training), models, 4, 0.3)
    for model, values in zip(models, found, strict=True):
        expected = plain_kneser_ney([training[i] for i in model], [text], 4, 0.3)
        np.testing.assert_allclose(values, expected, atol=1e-12)


def test_it_gives_what_the_package_lambdag_gives():
    training, text = [[0, 1, 2], [0, 1, 1, 2], [2, 0]], [[0, 1, 3, 2]]
    (values,) = log10_probabilities(stream(text), stream(training), [np.arange(3)], 10, 0.75)
    np.testing.assert_allclose(
        10**values, [0.6532139937, 0.9648822665, 0.003754234314, 0.23125, 0.2984375], rtol=1e-8
    )


@pytest.fixture(scope="module")
def texts():
    return tokenize(*(prose(author, work, 600, 1) for author in range(8) for work in range(3)))


def test_the_author_scores_above_the_others(texts):
    cases = [Case(texts[a], (texts[1], texts[2])) for a in (0, 3, 6)]
    own, *others = (score.value for score in LambdaG().fit(texts[9:]).score(cases))
    assert own > 0 and own > max(others) + 10


def test_the_tokens_values_add_up_and_point_at_a_habit(texts):
    questioned, known = tokenize(*(prose(0, w, 600).replace(", ", " ; ") for w in (0, 1)))
    (score,) = LambdaG().fit(texts[9:]).score([Case(questioned, (known,))])
    tokens = score.details.tokens
    assert len(tokens.values) == len(questioned)
    assert tokens.values.sum() == pytest.approx(score.value)
    best = tokens.values.argmax()
    assert questioned.document.text[tokens.starts[best] : tokens.ends[best]] == ";"
    assert {"<w>", ";"} <= set(tokens.masked)


def test_a_text_left_out_was_never_there(texts):
    (without,) = LambdaG().fit(texts[9:]).score([Case(texts[0], (texts[1],))])
    (left_out,) = LambdaG().fit(texts).score([Case(texts[0], (texts[1],), frozenset(range(9)))])
    assert left_out.value == without.value


def test_more_known_text_than_reference_is_no_advantage(texts):
    (score,) = LambdaG().fit(texts[-1:]).score([Case(texts[0], tuple(texts[3:9]))])
    assert score.details.sentences_per_model == score.details.reference_sentences
    assert "Add texts to the reference" in score.warnings[0]


def test_masking_that_drops_tokens_is_refused(texts):
    with pytest.raises(qp.RecipeError, match="a symbol for each token"):
        LambdaG(masking=Words()).fit(texts[3:]).score([Case(texts[0], (texts[1],))])


def test_a_case_scores_the_same_alone_and_in_a_batch(texts):
    scorer, cases = LambdaG().fit(texts[9:]), [Case(text, (texts[0],)) for text in texts[1:5]]
    for case, score in zip(cases, scorer.score(cases), strict=True):
        alone = scorer.score([case])[0].details.tokens
        np.testing.assert_array_equal(score.details.tokens.values, alone.values)
