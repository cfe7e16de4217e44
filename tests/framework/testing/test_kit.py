"""The checks catch the mistakes that they are for."""

import attrs
import numpy as np
import pytest

from quillprint import Document
from quillprint.features.extractor import FeatureExtractor
from quillprint.features.matrix import Features
from quillprint.features.similarity import Similarity
from quillprint.features.transform import Transform
from quillprint.reading.source import Reader
from quillprint.testing import ContractError, check, check_plugin
from quillprint.text.tokenizer import Tokenizer
from quillprint.verification.calibrator import Calibrator, Line
from quillprint.verification.verifier import Score, Verifier


@attrs.frozen
class Careless(Reader):
    def read(self, source):
        yield Document(source.name, source.data.decode())


@attrs.frozen
class Shifted(Tokenizer):
    def spans(self, text, codes):
        starts, ends = super().spans(text, codes)
        return starts + (ends - starts > 1), ends


@attrs.frozen
class Peeking(FeatureExtractor):
    def measure(self, texts):
        lengths = np.array([[len(text)] for text in texts], float)
        return Features(lengths / lengths.max(), ["length"])


@attrs.frozen
class Centring(Transform):
    def fit(self, features):
        return self

    def apply(self, features):
        return Features(features.dense() - features.dense().mean(axis=0), features.names)


@attrs.frozen
class Distance(Similarity):
    identical = 0.0

    def between(self, a, b):
        return np.abs(a - b).sum(axis=-1)


@attrs.frozen
class Forgetful(Verifier):
    """Its score depends on the whole reference, and on nothing else."""

    size: int = 0

    def fit(self, reference):
        return Forgetful(len(reference))

    def score(self, cases):
        return [Score(float(self.size)) for _ in cases]


@attrs.frozen
class Unwritable(Distance):
    power: int = 1.5


@attrs.frozen
class Listed(Distance):
    powers: list[int] = attrs.Factory(list)


@attrs.frozen
class Posterior(Calibrator):
    def learn(self, same, different):
        return Line(1 / np.log(10), np.log10(len(same) / len(different)))


@attrs.define
class Changeable(Similarity):
    def between(self, a, b):
        return 1 - np.abs(a - b).sum(axis=-1)


@pytest.mark.parametrize(
    ("component", "complaints"),
    [
        (Careless, ["raised UnicodeDecodeError", "docstring"]),
        (Shifted, ["each letter must be in a token"]),
        (Peeking, ["must not depend on other texts"]),
        (Centring, ["`gives_negative` must be true", "learn in `fit`"]),
        (Distance, ["higher must mean more alike"]),
        (Forgetful, ["higher against its own author", "`left_out`"]),
        (Changeable, ["@attrs.frozen"]),
        (Unwritable, ["a recipe must be able to set each option"]),
        (Listed, ["annotate `powers` as"]),
        (Posterior, ["the share of same-author trials"]),
        (object, ["subclass of one kind"]),
    ],
)
def test_every_fault_is_listed(component, complaints):
    with pytest.raises(ContractError) as raised:
        check(component)
    assert [complaint for complaint in complaints if complaint not in str(raised.value)] == []


def test_a_sound_component_passes_without_being_installed():
    @attrs.frozen
    class Length(FeatureExtractor):
        """The number of tokens."""

        def measure(self, texts):
            return Features(np.array([[len(text)] for text in texts], float), ["length"])

    assert check(Length) is None


def test_a_misspelt_plugin_does_not_pass():
    with pytest.raises(ContractError, match='Did you mean "quillprint"'):
        check_plugin("quilprint")


def test_a_component_may_have_a_table_as_an_option():
    @attrs.frozen
    class Weighted(FeatureExtractor):
        """The number of tokens, weighted."""

        weights: dict[str, float] = attrs.Factory(lambda: {"length": 2.0})

        def measure(self, texts):
            lengths = [[len(text) * self.weights["length"]] for text in texts]
            return Features(np.array(lengths), ["length"])

    assert check(Weighted) is None
