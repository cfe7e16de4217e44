from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from quillprint.exploration.maps import classical_scaling, principal_components
from quillprint.exploration.trees import cluster_tree, consensus_tree


def tree_of(places, leaves="abcdefgh"):
    points = np.array(places, float).reshape(len(places), -1)
    return cluster_tree(leaves[: len(points)], cdist(points, points), "average")


def test_a_tree_worked_by_hand():
    tree = tree_of([0, 1, 10, 13])
    assert tree.to_newick() == "((a:1,b:1):10,(c:3,d:3):8);"
    assert str(tree) == "┬┬─ a\n│└─ b\n└┬─ c\n └─ d"


def test_names_cannot_break_newick():
    tree = tree_of([0, 1, 4], ["O'Hara (1):x", "A_b", "李\n白"])
    assert tree.to_newick() == "('李 白':3.5,('O''Hara (1):x':1,'A_b':1):2.5);"


def test_a_group_in_half_of_the_trees_is_not_kept():
    trees = [tree_of([0, 1, 3, 20]), tree_of([0, 2, 3, 20])]
    assert consensus_tree(trees, 0.5).to_newick() == "((a,b,c)1,d)1;"
    assert consensus_tree([*trees, trees[0]], 0.5).to_newick() == "(((a,b)0.667,c)1,d)1;"
    assert consensus_tree([*trees, trees[0]], 0.7).to_newick() == "((a,b,c)1,d)1;"


@given(st.integers(0, 1000), st.integers(1, 7))
def test_the_consensus_has_exactly_the_groups_of_the_majority(seed, count):
    random = np.random.default_rng(seed)
    centre = random.normal(size=(8, 2))
    trees = [tree_of(centre + 0.4 * random.normal(size=(8, 2))) for _ in range(count)]
    votes = Counter(frozenset(group) for tree in trees for group in tree.groups())
    found = consensus_tree(trees, 0.5)
    supports = dict(
        zip(map(frozenset, found.groups()), (b.support for b in found.branches), strict=True)
    )
    assert supports == {group: n / count for group, n in votes.items() if 2 * n > count}


def test_a_tree_deeper_than_pythons_stack():
    tree = tree_of(1.01 ** np.arange(1100) + np.arange(1100), [f"t{n}" for n in range(1100)])
    chain = cluster_tree(tree.leaves, np.maximum.outer(*[np.arange(1100.0)] * 2), "single")
    assert chain.to_newick().endswith(":1" + "):1" * 1098 + ");")
    assert len(consensus_tree([chain, tree, chain], 0.5).branches) == 1099


@pytest.mark.parametrize("shape", [(12, 40), (40, 12), (450, 420)])
def test_pca_is_scikit_learns(shape):
    values = np.random.default_rng(0).normal(size=shape) * np.linspace(1, 9, shape[1])
    ours, oracle = principal_components(values, 3), PCA(3, svd_solver="full").fit(values)
    signs = np.sign(np.diag(oracle.components_ @ ours.loadings))
    np.testing.assert_allclose(ours.coordinates * signs, oracle.transform(values), atol=1e-8)
    np.testing.assert_allclose(ours.explained, oracle.explained_variance_ratio_)


def test_scaling_finds_points_in_a_plane_again():
    points = np.random.default_rng(0).normal(size=(9, 2))
    found = classical_scaling(cdist(points, points), 12)
    np.testing.assert_allclose(cdist(found.coordinates, found.coordinates), cdist(points, points))
    assert not found.coordinates[:, 2:].any()
    assert found.explained.sum() == pytest.approx(1)


def test_equal_texts_lie_at_the_origin():
    assert not classical_scaling(np.zeros((3, 3)), 2).coordinates.any()
    assert not principal_components(np.ones((3, 5)), 2).coordinates.any()
