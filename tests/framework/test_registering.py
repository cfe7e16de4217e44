"""Components that a script defines and names with `qp.register`."""

import subprocess
import sys

import attrs
import numpy as np
import pytest

import quillprint as qp
from quillprint import discovery
from quillprint.features.similarity import Similarity

SCRIPT = """
import sys, attrs, numpy as np, quillprint as qp
from quillprint.features.similarity import Similarity

@attrs.frozen
class Minkowski(Similarity):
    identical = 0.0
    p: float = qp.option(1.0, "The exponent.", above=0)

    def between(self, a, b):
        return -((np.abs(a - b) ** self.p).sum(axis=-1) ** (1 / self.p))

qp.register("minkowski", Minkowski)
results = qp.evaluate(
    sys.argv[1], "cosine-delta", overrides={"similarity": "minkowski"}, words=100,
    sweep={"similarity.p": [1, 2], "attributor.features.top": [20, 40, 60]},
    workers=qp.Workers(2, warn=sys.exit),
)
assert results[3].provenance.recipe["similarity"] == {"use": "registered/minkowski", "p": 2}
print(results[0].metrics["accuracy"], results[3].metrics["accuracy"])
"""


@pytest.fixture(autouse=True)
def unregistered():
    yield
    discovery._registered.clear()
    discovery._add([])


def chebyshev():
    @attrs.frozen
    class Chebyshev(Similarity):
        identical = 0.0

        def between(self, a, b):
            return -np.abs(a - b).max(axis=-1)

    return Chebyshev


def test_a_scripts_component_is_swept_in_worker_processes(examples):
    authors = examples / "letters" / "others"
    ran = subprocess.run([sys.executable, "-c", SCRIPT, authors], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    sweep = {"similarity": ["manhattan", "euclidean"], "attributor.features.top": [20]}
    bundled = qp.evaluate(authors, "cosine-delta", sweep=sweep, words=100)
    assert ran.stdout.split() == [str(result.metrics["accuracy"]) for result in bundled]


def test_registering_again_replaces_the_class_and_a_saved_fit_needs_it(examples, tmp_path):
    qp.register("chebyshev", chebyshev())
    qp.register("chebyshev", newer := chebyshev())
    recipe = qp.load_recipe("cosine-delta", {"similarity": "chebyshev"})
    assert type(recipe.attributor.similarity) is newer
    assert qp.load_recipe(recipe.to_dict()) == recipe
    recipe.fit(examples / "letters" / "others").save(tmp_path / "fit")
    assert qp.load_recipe(tmp_path / "fit").recipe == recipe
    discovery._registered.clear()
    discovery._add([])
    with pytest.raises(qp.RecipeError, match="call that again"):
        qp.load_recipe(tmp_path / "fit")


@pytest.mark.parametrize(
    ("name", "cls", "message"),
    [
        ("cosine", chebyshev(), "is installed"),
        ("my measure", chebyshev(), "cannot be a name"),
        ("mine", chebyshev()(), "is no class of a kind"),
        ("mine", type("Plain", (chebyshev(),), {}), "decorate the class"),
        ("mine", attrs.frozen(type("Empty", (Similarity,), {})), "does not define between"),
    ],
)
def test_what_cannot_be_registered_is_refused(name, cls, message):
    with pytest.raises(qp.PluginError, match=message):
        qp.register(name, cls)
