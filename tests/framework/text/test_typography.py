import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import quillprint as qp
from quillprint.documents.normal_forms import unicode_normalize


@given(st.text(max_size=60), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_ordinary_text_is_normalized_as_the_standard_says(text, form):
    assert unicode_normalize(form, text) == unicodedata.normalize(form, text)


@pytest.mark.parametrize("marks", ["\u0301\u0323", "\u0f73", "\u0301\u200b\u0323"])
def test_a_stack_of_marks_is_never_sorted_whole(marks, monkeypatch):
    lengths, normalize = [], unicodedata.normalize

    def noting(form, text):
        lengths.append(len(text))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", noting)
    (result,) = qp.tokenize(f"The cat sat on a{marks * 5000} mat, to-\nday.")
    assert len(result.words) == 8
    assert 0 < max(lengths) < 200
