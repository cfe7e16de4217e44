import attrs
import numpy as np
import pytest

from quillprint.attribution.attributor import Attributor, Decision
from quillprint.testing import attributors
from quillprint.testing.contract import ContractError
from quillprint_plugins.attributors.delta import Delta

FAULTS = {
    "check_ranks_the_true_author_high": lambda scores: -scores,
    "check_texts_do_not_affect_each_other": lambda scores: scores - scores.mean(axis=0),
    "check_fits_the_same_every_time": lambda scores: scores + np.random.default_rng().random(3),
    "check_refuses_or_ranks_tiny_texts": lambda scores: scores * np.nan,
    "check_refuses_or_ranks_with_one_work_each": lambda scores: scores[:, :2],
}


@attrs.frozen
class Faulty(Attributor):
    fault: str
    ranker: object = attrs.field(default=None, eq=False)

    def fit(self, candidates):
        return attrs.evolve(self, ranker=Delta().fit(candidates))

    def rank(self, texts):
        scores = np.array([decision.scores for decision in self.ranker.rank(texts)])
        return [Decision(row) for row in FAULTS[self.fault](scores)]


@pytest.mark.parametrize("name", FAULTS)
def test_each_check_catches_its_fault(name):
    getattr(attributors, name)(Delta())
    with pytest.raises(ContractError):
        getattr(attributors, name)(Faulty(name))
