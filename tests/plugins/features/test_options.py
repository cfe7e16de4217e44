"""Checks that every extractor inherits, and the advice that names its options."""

import sys
from types import SimpleNamespace

import pytest

import quillprint as qp
from quillprint.discovery import catalogue
from quillprint_plugins.features.model_files import locate


@pytest.mark.parametrize("name", [e.name for e in catalogue().of_kind("feature_extractor")])
def test_no_extractor_takes_the_root_of_negative_values(name):
    features = {"use": name, "scale": "zscore", "transforms": ["root"]}
    with pytest.raises(qp.RecipeError, match="root cannot take negative values"):
        qp.load_recipe("features", {"features": features})


def test_embeddings_are_negative_before_any_transform():
    with pytest.raises(qp.RecipeError, match="root cannot take negative values"):
        qp.load_recipe("features", {"features": {"use": "embeddings", "scale": "root"}})


def test_the_advice_for_a_missing_model_holds_in_any_recipe(monkeypatch):
    def offline(*_, **__):
        raise OSError

    monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(snapshot_download=offline))
    with pytest.raises(qp.UnavailableError, match="as the option `model` of `embeddings`"):
        locate("an/other", None)
