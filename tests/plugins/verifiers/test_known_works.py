import numpy as np
import pytest

import quillprint as qp
from invented import WORDS, corpus, prose

HABIT = 0.6


@pytest.fixture(scope="module")
def fitted():
    return qp.load_recipe("verify").fit(corpus(range(12), words=500, habit=HABIT))


def from_abroad(author, work):
    """Ten words that are rare in the reference are common where this was written."""
    random, words = (
        np.random.default_rng([author, work]),
        prose(author, work, 500, HABIT).split(" "),
    )
    for place in random.choice(len(words), 25, replace=False):
        words[place] = f"{random.choice(WORDS[300:310])} {words[place]}"
    return " ".join(words)


def test_strangers_from_a_country_that_the_reference_lacks_are_not_one_author(fitted):
    known = {author: [from_abroad(author, work) for work in (1, 2, 3)] for author in range(20, 32)}
    strangers, own = (
        [fitted.verify(from_abroad(author + step, 0), texts) for author, texts in known.items()]
        for step in (20, 0)
    )
    tempting = [r for r in strangers if r.calibration.curve.log10_lr(r.score) >= 1]
    assert len(tempting) >= 3
    assert all(r.verdict == "inconclusive" and "one another" in r.warnings[0] for r in tempting)
    assert sum(result.verdict == "same" for result in own) >= 10


def test_the_known_score_is_the_mean_of_each_work_questioned_in_turn(fitted):
    questioned, *known = (prose(20, work, 500, HABIT) for work in range(4))
    turns = [fitted.verify(work, [k for k in known if k is not work]).score for work in known]
    found = fitted.verify(questioned, known).details.known_score
    assert found == pytest.approx(np.mean(turns), abs=1e-3)
    assert fitted.verify(questioned, known[:1]).details.known_score is None


def test_known_works_are_questioned_at_the_questioned_text_s_length(fitted):
    known = [prose(20, work, 1800, HABIT) for work in (1, 2)]
    short, long = (fitted.verify(prose(20, 0, words, HABIT), known) for words in (450, 1800))
    assert short.details.slice_words == long.details.slice_words
    assert short.details.known_score < long.details.known_score


def test_a_draft_is_not_scored_against_its_own_work(fitted):
    questioned, first, second = (prose(20, work, 500, HABIT) for work in range(3))
    draft = first.replace(" ", " indeed ", 1)
    assert fitted.verify(questioned, [first, draft]).details.known_score is None
    plain, doubled = (fitted.verify(questioned, [first, second, *more]) for more in ([], [draft]))
    assert doubled.details.known_score == pytest.approx(plain.details.known_score, abs=0.5)
