"""A file that an option names is an input, and so has its hash in every result."""

import hashlib

import pytest

import quillprint as qp
from invented import corpus

TEXTS = ["A big dog is good. A large one is good too.", "The big cat is bad."]


@pytest.mark.parametrize(
    ("extractor", "option", "content"),
    [("synonyms", "thesaurus", b"big, large\r\n"), ("sentiment", "lexicon", b"good 1\nbad -1\n")],
)
def test_a_fit_keeps_the_hash_of_the_file_that_it_read(tmp_path, extractor, option, content):
    (file := tmp_path / "mine.txt").write_bytes(content)
    overrides = {"language": "en", "features": {"use": extractor, option: file}}

    def hash_in(**recipe):
        return qp.extract_features(TEXTS, **recipe).provenance.inputs[str(file)]

    expected = hashlib.sha256(content).hexdigest()
    assert hash_in(overrides=overrides) == expected
    assert hash_in(recipe=qp.load_recipe("features"), overrides=overrides) == expected
    qp.load_recipe("features", overrides).fit(TEXTS).save(tmp_path / "fitted")
    file.write_bytes(content * 2)
    assert hash_in(overrides=overrides) != expected
    assert hash_in(recipe=tmp_path / "fitted") == expected


def test_an_evaluation_has_it_too(tmp_path):
    authors = corpus(range(4), 2, 300)
    (file := tmp_path / "mine.txt").write_text(", ".join(authors[0].text.split()[:40]))
    features = {"use": "synonyms", "thesaurus": file}
    (found,) = qp.evaluate(authors, "impostors", overrides={"verifier.features": features}, folds=2)
    assert found.provenance.inputs[str(file)] == hashlib.sha256(file.read_bytes()).hexdigest()
