import numpy as np
import pytest

import quillprint as qp
from invented import prose, tokenize
from quillprint.verification.verifier import Case
from quillprint_plugins.features.words import Words
from quillprint_plugins.similarity.cosine import Cosine
from quillprint_plugins.similarity.minmax import MinMax
from quillprint_plugins.transforms.scaling import Relative
from quillprint_plugins.verifiers.rank_impostors import RankImpostors


@pytest.fixture(scope="module")
def texts():
    return tokenize(*(prose(author, work, 450) for author in range(8) for work in range(3)))


@pytest.mark.parametrize("similarity", [MinMax(), Cosine()])
def test_it_is_the_papers_loop(texts, similarity):
    method = RankImpostors(
        nearest=8,
        impostors=4,
        similarity=similarity,
        features=Words(top=60, scale=Relative()),
    )
    scorer = method.fit(texts[6:])
    rounds = scorer._rounds(450, frozenset())
    questioned, *known = rounds.vectorizer.transform([texts[3], texts[1], texts[2]]).dense()
    expected = []
    for own in known:
        nearest = sorted(rounds.pool, key=lambda row: -similarity.between(own, row))[:8]
        ranks = []
        for mask, rivals in zip(rounds.masks, rounds.rivals, strict=True):
            rows = [own, *(nearest[i] for i in rivals)]
            scores = [similarity.between(questioned[mask], row[mask]) for row in rows]
            ranks.append(sum(score >= scores[0] for score in scores))
        expected.append(np.mean(1 / np.array(ranks)))
    (score,) = scorer.score([Case(texts[3], (texts[1], texts[2]))])
    assert (rounds.masks.sum(axis=1) == 30).all()
    assert score.details.known_scores == pytest.approx(expected)
    assert score.value == pytest.approx(np.mean(expected))


def test_the_author_ranks_first_and_another_does_not(texts):
    cases = [Case(texts[a], (texts[1], texts[2])) for a in (0, 3)]
    own, other = RankImpostors().fit(texts[6:]).score(cases)
    assert own.value > 0.7 > 0.4 > other.value


def test_a_tie_is_a_loss(texts):
    (score,) = RankImpostors().fit([texts[1]] * 3).score([Case(texts[0], (texts[1],))])
    assert score.value == pytest.approx(1 / 4)


def test_a_text_left_out_was_never_there(texts):
    (without,) = RankImpostors().fit(texts[9:]).score([Case(texts[3], (texts[1],))])
    cases = [Case(texts[3], (texts[1],), frozenset(range(count))) for count in (9, 23)]
    left_out, too_few = RankImpostors().fit(texts).score(cases)
    assert left_out == without
    assert isinstance(too_few, qp.InputError)


def test_more_known_text_than_an_impostor_has_is_no_advantage(texts):
    asked, known = tokenize(prose(20), prose(21, 0, 5000))
    (score,) = RankImpostors().fit(texts).score([Case(asked, (known,))])
    assert (score.details.slice_words, score.value < 0.4) == (450, True)


def test_a_script_without_spaces_gets_shorter_ngrams(texts):
    assert RankImpostors().features_for(texts).n == 5
    assert RankImpostors().features_for(tokenize("他们都在河边等着，天已经黑了。")).n == (1, 2)
