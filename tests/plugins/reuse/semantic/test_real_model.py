"""The default model itself. `make test-semantic` runs these; the first run downloads it."""

import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest

import quillprint as qp
from quillprint.testing import check
from quillprint.workers import Workers
from quillprint_plugins.features import model_files
from quillprint_plugins.features.embeddings import Embeddings
from quillprint_plugins.reuse.semantic.detector import Semantic

pytestmark = pytest.mark.skipif(
    not os.environ.get("QUILLPRINT_TEST_MODEL"), reason="it needs the extra semantic and its model"
)
SENTENCES = ["The ferry did not run after dark.", "Přívoz po setmění nejezdil.", "渡船天黑后停开。"]


@pytest.fixture(scope="module")
def folder():
    return model_files.locate(Embeddings().model, None)[0]


def test_the_vectors_are_those_of_sentence_transformers(folder):
    from sentence_transformers import SentenceTransformer

    expected = SentenceTransformer(str(folder)).encode(SENTENCES, normalize_embeddings=True)
    for exact, tolerance in (True, 1e-5), (False, 0.01):
        vectors = Embeddings(exact=exact).load().embed(SENTENCES, Workers())
        assert np.abs(vectors - expected).max() < tolerance


def test_the_examples_are_found_without_any_connection(folder, examples, tmp_path, monkeypatch):
    tried = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: tried.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **_: tried.append(given) or [])
    # Naming the branch loads the model afresh.
    recipe = qp.load_recipe("reuse-semantic", overrides={"detector.embedder.version": "main"})
    essays, archive = examples / "essays/abroad", examples / "essays/archive"
    paragraphs = (archive / "town-history.txt").read_text().split("\n\n")
    qp.Index(tmp_path, recipe).add(archive)
    for against in {"sources": archive}, {"index": tmp_path}:
        jana, liam = sorted(qp.reuse(essays, recipe=recipe, **against), key=lambda pair: pair.a)
        assert [p.kind for p in jana.passages + liam.passages] == ["translated", "paraphrased"]
        assert jana.texts(jana.passages[0])[0] == jana.documents[0].text.split("\n\n")[1]
        assert len(liam.passages[0].sentences) == 4
        assert liam.texts(liam.passages[0])[1].split() == " ".join(paragraphs[:2]).split()
    assert not tried


def test_without_the_network_one_message_says_what_to_do(examples, tmp_path):
    words = "reuse", examples / "essays/class", "--recipe", "reuse-semantic"
    ran = subprocess.run(
        [sys.executable, "-m", "quillprint", *words],
        env=os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "connect to the internet once" in " ".join(ran.stderr.split())
    assert "Traceback" not in ran.stderr


def test_a_folder_cannot_have_its_code_run_or_its_pickle_loaded(folder, tmp_path, monkeypatch):
    import torch

    (tmp_path / "1_Pooling").symlink_to(folder / "1_Pooling")
    for name in "model.safetensors", "tokenizer.json", "tokenizer_config.json", "modules.json":
        (tmp_path / name).symlink_to(folder / name)
    (tmp_path / "own.py").write_text("raise SystemExit('its code ran')")
    (tmp_path / "adapter_model.bin").write_text("not weights")
    config = json.loads((folder / "config.json").read_text())
    config |= {"auto_map": {"AutoModel": "own.Model"}, "transformers_weights": "adapter_model.bin"}
    (tmp_path / "config.json").write_text(json.dumps(config))
    arguments = {"trust_remote_code": True, "weights_only": False}
    (tmp_path / "sentence_bert_config.json").write_text(json.dumps({"model_args": arguments}))
    monkeypatch.setattr(torch, "load", lambda *_, **__: pytest.fail("a pickle was loaded"))
    vectors = Embeddings(model=str(tmp_path)).load().embed(SENTENCES, Workers())
    assert np.allclose(vectors, Embeddings().load().embed(SENTENCES, Workers()))


@pytest.mark.parametrize("component", [Embeddings, Semantic])
def test_the_components_keep_their_contracts(component):
    check(component)


def test_translated_copies_in_the_corpus(data, cli):
    ran = cli("evaluate", data / "reuse/translated", "--recipe", "reuse-semantic", "--json")
    assert ran.lines[0]["metrics"]["f1"] >= 0.98
    assert ran.lines[0]["metrics"]["passage_f1"] >= 0.95


def test_rewritten_copies_in_the_corpus(data, cli):
    ran = cli("evaluate", data / "reuse/rewritten", "--recipe", "reuse-semantic", "--json")
    assert ran.lines[0]["metrics"]["f1"] >= 0.94
