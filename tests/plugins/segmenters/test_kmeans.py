import itertools
import json
import random

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist

import quillprint as qp
from invented import tokenize
from quillprint.features.matrix import Features
from quillprint.segmentation.segmenter import Units
from quillprint_plugins.segmenters.clustering import contiguity, kmeans
from quillprint_plugins.segmenters.embedding import embedded
from quillprint_plugins.segmenters.fusion import fuse, pair_distances
from quillprint_plugins.segmenters.sentence_windows import Windows
from quillprint_plugins.segmenters.weight_search import GRID, search_weights
from quillprint_plugins.similarity.deltas import Quadratic
from quillprint_plugins.similarity.minkowski import Manhattan

# Two made-up voices: each sentence takes one phrase from each slot.
VOICES = [
    [
        ["Perhaps it was", "It is almost", "Maybe it is", "So it was"],
        ["a big", "a small", "an odd"],
        ["dog", "cat", "hat", "box"],
        [".", ".", "!"],
    ],
    [
        ["Nevertheless, whilst travelling,", "Consequently, amongst strangers,"],
        ["we encountered several large", "they possibly examined those little"],
        ["monuments of antiquity;", "collections of manuscripts;", "fortifications;"],
        ["which nearly everybody had forgotten.", "which somebody had described (at length)."],
    ],
]


def document(*runs, seed=0):
    """Runs of (voice, paragraphs)."""
    draw = random.Random(seed)

    def sentence(voice):
        return " ".join(map(draw.choice, VOICES[voice])).replace(" .", ".").replace(" !", "!")

    voices = [voice for voice, count in runs for _ in range(count)]
    return "\n\n".join(" ".join(sentence(voice) for _ in range(6)) for voice in voices)


def segment(text, recipe="style-cracks", unit=None, **options):
    overrides = {f"segmenter.{key}": value for key, value in options.items()}
    return qp.load_recipe(recipe, {"language": "en", **overrides}).segment(text, unit)


def cuts(result):
    return (np.flatnonzero(result.changes) + 1).tolist()


def test_kmeans_is_as_tight_as_scikit_learns():
    from sklearn.cluster import KMeans

    draw = np.random.default_rng(0)
    points = np.repeat(draw.normal(0, 3, (4, 6)), 25, axis=0) + draw.normal(size=(100, 6))
    clusters = kmeans(sparse.csr_array(points), 4, 10, draw)
    inertia = ((points - clusters.centres[clusters.labels]) ** 2).sum()
    assert inertia == pytest.approx(KMeans(4, n_init=10, random_state=0).fit(points).inertia_)


def test_equal_rows_stay_in_one_cluster():
    rows = sparse.csr_array(np.full((6, 3), 0.1))
    assert len(set(kmeans(rows, 3, 5, np.random.default_rng(0)).labels)) == 1


def test_contiguity_agrees_with_every_order_of_the_labels():
    labels = np.array([0, 0, 0, 1, 1, 2, 0])
    changes = np.count_nonzero(np.diff(list(itertools.permutations(labels))), axis=1)
    saved = changes.mean() - 3
    assert contiguity(labels) == pytest.approx((saved / changes.std(), saved / changes.mean()))
    assert contiguity(np.zeros(5, int)) == contiguity(np.arange(5)) == (0, 0)


def test_a_familys_size_and_unit_do_not_count_in_the_fusion():
    draw = np.random.default_rng(0)
    narrow, wide = 900 + 50 * draw.random((8, 1)), draw.random((8, 40)) / 1000
    fused = fuse([Features(narrow, ["a"]), Features(wide, list(map(str, range(40))))], [0.2, 0.6])
    parts = [
        pdist(rows, "sqeuclidean") / np.linalg.norm(np.cov(rows.T, bias=True))
        for rows in (narrow, wide)
    ]
    np.testing.assert_allclose(
        pdist(fused.toarray(), "sqeuclidean"), parts[0] / 4 + parts[1] * 0.75
    )


def test_pairs_lie_within_a_segment_or_across_one_change():
    family = Features(np.array([[0.0], [0], [2], [2]]), ["a"])  # variance 1
    same, different = pair_distances([family], np.array([False, True, True]))
    assert (same.ravel().tolist(), sorted(different.ravel())) == ([0], [0, 4, 4])


def test_the_search_finds_fishers_weights_and_drops_noise():
    draw = np.random.default_rng(0)
    same, different = draw.normal(size=(2, 20_000, 4)) * [1, 1, 1, 0]
    weights = search_weights(same, different + np.array([1, 0.5, 0, 0]))
    assert weights[1] / weights[0] == pytest.approx(0.5, abs=0.05)
    assert weights[2:].tolist() == [0, 0]


def test_no_single_weight_can_improve_on_the_search():
    draw = np.random.default_rng(1)
    same, different = draw.random((2, 300, 3)) @ (np.eye(3) + 0.2)
    different += [0.3, 0.25, 0.2]

    def separation(weights):
        near, far = same @ weights, different @ weights
        return (far.mean() - near.mean()) / np.sqrt((near.var() + far.var()) / 2)

    found = search_weights(same, different)
    np.testing.assert_array_equal(search_weights(1000 * same, 1000 * different), found)
    for family, weight in itertools.product(range(3), GRID):
        moved = np.where(np.arange(3) == family, weight, found)
        assert separation(moved) <= separation(found) + 1e-8


def test_windows_move_by_a_sentence_and_units_take_their_majority():
    (tokens,) = tokenize("Aa! Bb! Cc!\n\nDd! Ee! Ff!")
    windows = Windows.of(Units(tokens, tokens.paragraphs), 3)
    assert [text.text.split()[0] for text in windows.texts()] == ["Aa!", "Bb!", "Cc!", "Dd!"]
    assert windows.vote(np.array([0, 1, 1, 1])).tolist() == [0, 1]


@pytest.mark.parametrize("recipe", ["style-cracks", "style-cracks-window"])
@pytest.mark.parametrize("k", [2, None])
def test_cracks_are_found_and_a_returning_voice_shares_its_group(recipe, k):
    result = segment(document((0, 8), (1, 9), (0, 7)), recipe, k=k)
    assert cuts(result) == [8, 17]
    first, second, third = (part.group for part in result.segments)
    assert first == third != second
    assert np.flatnonzero(result.strengths).tolist() == [7, 16]
    assert result.strengths[7] / result.strengths[16] == pytest.approx(
        (72 / 17 * 16 / 63) ** 0.5, abs=1e-3
    )


@pytest.mark.parametrize("recipe", ["style-cracks", "style-cracks-window"])
@pytest.mark.parametrize("text", [document((0, 24)), "Yes.\n\nNo.", "Same.\n\n" * 9, "One."])
def test_one_voice_is_one_segment(recipe, text):
    assert cuts(segment(text, recipe)) == []


def test_cracks_that_only_a_given_k_forces_come_with_a_warning():
    forced, real = (segment(document((0, 12), (voice, 12)), k=2) for voice in (0, 1))
    assert any("a given K cuts any text" in warning for warning in forced.warnings)
    assert not any("a given K" in warning for warning in real.warnings)


def test_more_clusters_than_units():
    assert cuts(segment(document((0, 1), (1, 1)), k=5)) == [1]


def test_a_language_without_some_lists_is_told_which_families_are_left_out():
    text = "Protože pršelo, zůstal doma.\n\nNešel, neboť se bál!"
    result = qp.segment(text, recipe="style-cracks", overrides={"language": "cs"})
    assert any(warning.endswith("language: sentiment.") for warning in result.warnings)


def test_a_recipe_without_any_family_is_refused():
    names = "word_length sentence_length sentiment lexical punctuation synonyms function_words"
    with pytest.raises(qp.RecipeError, match=r"segmenter\.weights: at least one family"):
        segment("Text.", **dict.fromkeys(names.split()))


def test_fitting_searches_the_weights_and_the_folder_gives_the_same(tmp_path, cli):
    changes = [0, 0, 0, 0, 1, 0, 0, 0, 0]
    records = [
        {"text": document((0, 5), (1, 5), seed=n).replace("\n\n", "\n"), "changes": changes}
        for n in range(1, 5)
    ]
    data, folder, essay = tmp_path / "labelled.jsonl", tmp_path / "fitted", tmp_path / "essay.txt"
    data.write_text("\n".join(map(json.dumps, records)))
    essay.write_text(document((1, 9), (0, 9)))
    assert cli("fit", data, "--recipe", "style-cracks", "-o", folder).code == 0
    (line,) = cli("segment", essay, "--recipe", folder, "--json").lines
    assert np.flatnonzero(line["changes"]).tolist() == [8]
    assert set(line["details"]["weights"].values()) != {0.5}
    in_memory = qp.load_recipe("style-cracks").fit(data).segment(essay)
    assert line["strengths"] == pytest.approx(list(in_memory.strengths))


def test_hongloumeng_clusters_files_in_two():
    old = "因其故旧皆散，亦不复往来，乃闭门读书。或问之，即笑而不答，仍如故。"
    new = "你今天怎么不来呢？我们都等着你呀！你吃饭了吗？快来啊！"
    chapters = [old * 3, old * 4, old * 2, new * 3, new * 2]
    assert cuts(qp.load_recipe("hongloumeng").segment(chapters)) == [3]


@pytest.mark.parametrize(
    ("measure", "name"), [(Manhattan(), "cityblock"), (Quadratic(), "sqeuclidean")]
)
def test_the_embedding_has_the_measures_distances_as_its_squares(measure, name):
    rows = np.random.default_rng(0).random((30, 5))
    placed = embedded(sparse.csr_array(rows), measure).toarray()
    assert pdist(placed, "sqeuclidean") == pytest.approx(pdist(rows, name))


@pytest.mark.parametrize("recipe", ["style-cracks", "style-cracks-window"])
@pytest.mark.parametrize("measure", ["euclidean", "cosine", "burrows", "minmax"])
def test_any_measure_finds_the_crack(recipe, measure):
    text = document((0, 20), (1, 20))
    result = qp.load_recipe(recipe, {"language": "en", "similarity": measure}).segment(text)
    assert [cut.at for cut in result.cuts] == [20]
    assert (result.strengths == segment(text, recipe).strengths) == (measure == "euclidean")
