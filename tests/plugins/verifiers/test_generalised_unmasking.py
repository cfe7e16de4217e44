import numpy as np
import pytest

import quillprint as qp
from invented import prose, tokenize
from quillprint.verification.verifier import Case
from quillprint_plugins.verifiers.degradation import degrade, trainer_named
from quillprint_plugins.verifiers.generalised_unmasking import GeneralisedUnmasking


def unmask(questioned, *known, **options):
    first, *rest = tokenize(questioned, *known)
    return GeneralisedUnmasking(**options).score([Case(first, tuple(rest))])[0]


def test_runs_together_are_the_runs_one_by_one():
    chunks = np.random.default_rng(0).normal(size=(3, 14, 25))
    chunks[:, :7, :10] += 1

    def curve_of(x):
        return degrade(x, 5, 6, 3, trainer_named("ridge", 0.1, 0), np.random.default_rng(1))

    curve, dropped = curve_of(chunks)
    alone = [curve_of(run) for run in chunks]
    np.testing.assert_allclose(curve, np.mean([one for one, _ in alone], axis=0))
    np.testing.assert_array_equal(np.hstack(dropped), [np.hstack(gone) for _, gone in alone])


def test_one_authors_curve_falls_sooner():
    own, other = (unmask(prose(author, 0, 3000), prose(0, 1, 3000)) for author in (0, 1))
    assert own.value > other.value + 0.05
    assert len(own.details.accuracy_curve) == 25
    assert own.value == pytest.approx(1 - np.mean(own.details.accuracy_curve))


def test_a_tic_is_the_first_to_go():
    score = unmask(prose(0, 0).replace(", ", ", alas, "), prose(0, 1), runs=1)
    assert score.details.eliminated_per_round[0][0] == "alas"


def test_the_known_texts_are_one_bag():
    parts = prose(0, 1, 300), prose(0, 2, 900)
    assert unmask(prose(0), *parts, runs=1) == unmask(prose(0), " ".join(parts), runs=1)


def test_too_few_distinct_words_are_refused():
    assert isinstance(unmask("yes no yes", "no no maybe"), qp.InputError)
