"""Every bundled component and recipe passes the checks that a third party's must."""

import pytest

from quillprint.discovery import BUNDLED, catalogue
from quillprint.testing.running import check_entry

# One class may serve several names, as a reader does its suffixes.
ENTRIES = {entry.target: entry for entry in catalogue().entries if entry.plugin == BUNDLED}


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=lambda e: f"{e.kind}-{e.name}")
def test_keeps_the_contract_of_its_kind(entry):
    if (entry.kind, entry.name) == ("tokenizer", "spacy"):
        pytest.skip("it needs a pipeline, with which test_spacy.py checks it")
    if entry.name in ("embeddings", "semantic"):
        pytest.skip("it needs a model; tests/plugins/reuse/semantic checks it with and without one")
    check_entry(entry)
