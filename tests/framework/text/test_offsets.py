"""Whatever the string, offsets point at the tokens, and nothing visible is lost."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from invented import tokenize
from quillprint.text.detection import detect_language, installed_languages
from quillprint_plugins.languages.generic import Generic

TOKENIZERS = [Generic(), *installed_languages().values()]
AWKWARD = [*"aIİяёъі我們的一个。」の😀.,'\"-!) \n\r\0\u2028\u00ad\u200b\u0301\ud800\U00020000ﬁ1"]
texts = st.lists(
    st.sampled_from([*AWKWARD, "-\n", "\u00ad\n", "\n\n"]) | st.characters(exclude_categories=()),
    max_size=40,
).map("".join)


@pytest.mark.parametrize("tokenizer", TOKENIZERS, ids=lambda t: type(t).__name__)
@given(batch=st.lists(texts, min_size=1, max_size=3))
def test_offsets_point_at_the_token(tokenizer, batch):
    for text, tokens in zip(batch, tokenize(*batch, tokenizer=tokenizer), strict=True):
        spans = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
        written = [tokenizer.normalize("".join(text[a:b].split())) for a, b in spans]
        assert tokens.layer("form").strings() == written
        assert tokens.layer("lower").strings() == [tokenizer.fold(form) for form in written]
        assert all(written)
        assert (tokens.starts[1:] >= tokens.ends[:-1]).all()
        covered = {place for a, b in spans for place in range(a, b)}
        visible = {i for i, c in enumerate(text) if unicodedata.category(c)[0] in "LNPS"}
        assert visible <= covered

        for bounds in tokens.sentences, tokens.paragraphs:
            assert (bounds[0], bounds[-1]) == (0, len(tokens))
            assert (np.diff(bounds) > 0).all()
        assert set(tokens.paragraphs) <= set(tokens.sentences)

        (alone,) = tokenize(text, tokenizer=tokenizer)
        assert alone.characters().strings() == tokens.characters().strings()
        assert alone.ends.tolist() == tokens.ends.tolist()
        assert alone.sentences.tolist() == tokens.sentences.tolist()
        assert not detect_language(alone.document).differs_from(detect_language(tokens.document))


@pytest.mark.parametrize(("code", "line"), [("zh", "我们已\n经知道。"), ("ru", "был кто-\nто ")])
def test_a_long_text_is_cut_as_its_parts_are(code, line):
    (one,), (many,) = (
        tokenize(line * n, tokenizer=installed_languages()[code]) for n in (1, 40_001)
    )
    assert many.layer("form").strings() == one.layer("form").strings() * 40_001
