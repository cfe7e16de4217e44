import attrs
import numpy as np
import pytest
from scipy import sparse

from invented import prose, tokenize
from quillprint.features.similarity import Similarity
from quillprint_plugins.features.clause_shapes import ClauseShapes
from quillprint_plugins.features.frames import Frames
from quillprint_plugins.features.prefixes import Prefixes
from quillprint_plugins.features.words import Words
from quillprint_plugins.kernel import gram
from quillprint_plugins.kernel.extremes import extremes
from quillprint_plugins.kernel.fusion import Kernel
from quillprint_plugins.kernel.views import View
from quillprint_plugins.similarity.cosine import Cosine
from quillprint_plugins.similarity.deltas import Burrows, Eder, Quadratic
from quillprint_plugins.similarity.minkowski import Euclidean
from quillprint_plugins.similarity.minmax import MinMax
from quillprint_plugins.transforms.zscore import ZScore

REFERENCE = tokenize(*(prose(n // 5, n, 80 + n) for n in range(40)))
OTHERS = tokenize(*(prose(20 + n // 2, n, 100) for n in range(4)))


def plain_kernel(kernel):
    """Dense, over every feature of every text, reference first."""
    size, fused = len(REFERENCE), 0
    for view in kernel.views:
        counted = view.features.adapt(REFERENCE).measure(REFERENCE + OTHERS)
        x = np.sqrt(counted.dense() * counted.totals[:size].mean() / counted.totals[:, None])
        z = (x - x[:size].mean(axis=0)) / np.sqrt(x[:size].var(axis=0) + kernel.smoothing)
        z = z.clip(-kernel.clip, kernel.clip)
        z -= z[:size].mean(axis=0)
        z /= np.linalg.norm(z, axis=1, keepdims=True)
        fused += view.weight * z @ z.T
    return fused / sum(view.weight for view in kernel.views)


def test_agrees_with_the_dense_formula():
    fitted, own = Kernel().fit(REFERENCE)
    seen, expected = fitted.see(OTHERS), plain_kernel(Kernel())
    assert own == pytest.approx(expected[:40, :40], abs=1e-4)
    assert seen.to_reference == pytest.approx(expected[40:, :40], abs=1e-4)
    assert seen.to_itself == pytest.approx(expected.diagonal()[40:], abs=1e-4)
    sums = np.array([[0, 0, 0, 1], [0.5, 2, 0, -1]])
    assert fitted.among(seen, sums) == pytest.approx(expected[40:, 40:] @ sums.T, abs=1e-4)


@pytest.mark.parametrize("slices", [1, 7, 64, 101])
def test_panels_and_blocks_give_the_plain_product(slices, monkeypatch):
    monkeypatch.setattr(gram, "_PANEL", 16)
    monkeypatch.setattr(gram, "_BLOCK", 10)
    random = np.random.default_rng(slices)
    present = random.random((300, slices)) < random.random((300, 1)) ** 6
    values = (random.normal(size=present.shape) * present).astype(np.float32)
    assert gram.gram(sparse.csr_array(values)) == pytest.approx(values.T @ values, abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_extremes_agree_with_a_full_sort(seed):
    random = np.random.default_rng(seed)
    weights = random.integers(-4, 5, random.integers(30)).astype(float)
    above, below = random.integers(8, size=2).tolist()
    ranked = sorted(range(len(weights)), key=lambda place: -abs(weights[place]))
    expected = [p for p in ranked if weights[p] > 0][:above]
    expected += [p for p in ranked if weights[p] < 0][:below]
    assert extremes(weights, above, below).tolist() == expected


@pytest.mark.parametrize("features", [Words(top=30), Words(top=30, scale=ZScore())])
def test_a_view_may_choose_and_scale_its_features(features):
    fitted, own = Kernel(views=(View(features),)).fit(REFERENCE)
    assert len(fitted.views[0].names) == 30
    assert fitted.see(REFERENCE[:3]).to_reference == pytest.approx(own[:3], abs=1e-4)


@pytest.mark.parametrize(
    ("extractor", "symbols"),
    [
        (Frames(keep=2), "the [word] of [Word] , the [number] [word] ."),
        (Frames(vocabulary=("roses",)), "[Word] roses [word] [Word] , [word] [number] [word] ."),
        (Prefixes(letters=3), "the ros of kew , the 12 bes ."),
        (ClauseShapes(), "[Word] , [word] ."),
    ],
)
def test_symbols(extractor, symbols):
    texts = tokenize("The roses of Kew, the 12 best.", "The end of it")
    assert extractor.adapt(texts).symbols(texts[0]).strings() == symbols.split()


@attrs.frozen
class Cubic(Similarity):
    """No space has these as its squared distances."""

    identical = 0.0

    def between(self, a, b):
        return -(np.abs(a - b).max(axis=-1) ** 3)


def whole_kernel(kernel):
    fitted, own = kernel.fit(REFERENCE)
    seen = fitted.see(OTHERS)
    among = fitted.among(seen, np.eye(len(OTHERS)))
    assert among.diagonal() == pytest.approx(seen.to_itself)
    return np.block([[own, seen.to_reference.T], [seen.to_reference, among]])


def test_the_cosine_is_the_default_measure():
    assert np.array_equal(whole_kernel(Kernel(similarity=Cosine())), whole_kernel(Kernel()))


def test_squared_euclidean_distances_give_the_linear_kernel_back():
    views = (View(Words(top=30)), View(Prefixes(top=20)))
    measured = whole_kernel(Kernel(views=views, similarity=Quadratic()))
    assert measured == pytest.approx(whole_kernel(Kernel(views=views)), abs=1e-4)


@pytest.mark.parametrize("measure", [Burrows(), Eder(), Euclidean(), MinMax(), Cubic()])
def test_another_measure_gives_another_valid_kernel(measure):
    kernel = Kernel(similarity=measure)
    whole = whole_kernel(kernel)
    assert np.linalg.eigvalsh(whole).min() > -1e-4
    assert whole.diagonal() == pytest.approx(1, abs=1e-4)
    assert np.abs(whole - whole_kernel(Kernel())).max() > 0.01
    alone = kernel.fit(REFERENCE)[0].see(OTHERS[:1]).to_reference
    assert alone[0] == pytest.approx(whole[40, :40])
