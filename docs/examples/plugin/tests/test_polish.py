from pathlib import Path

import quillprint as qp
from quillprint.testing import check_plugin

TEXTS = Path(__file__).parents[1] / "texts"


def test_everything_keeps_its_contract():
    assert len(check_plugin("polish")) == 3


def test_polish_is_found_and_cut_into_sentences():
    (report,) = qp.tokenize(TEXTS / "known/inzynier/most.txt")
    assert (report.language, report.provenance.tokenizer) == ("pl", "polish")
    assert report.strings(report.sentences)[0].endswith("inż. Nowak.")


def test_diminutives():
    overrides = {"features": "diminutives", "language": "pl"}
    table = qp.extract_features("Mam malutkiego kota i kubeczek.", overrides=overrides)
    assert table.values.tolist() == [[0.4]]


def test_the_recipe_finds_the_author():
    result = qp.attribute(TEXTS / "questioned.txt", TEXTS / "known", recipe="polish-delta")
    assert result.to_dict()["ranking"][0]["author"] == "babcia"
