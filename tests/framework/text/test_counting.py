from collections import Counter
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from invented import prose, tokenize
from quillprint.features import counting
from quillprint.features.counting import count_ngrams
from quillprint.symbols import Symbols
from quillprint.text import numbering
from quillprint_plugins.features.characters import Characters
from quillprint_plugins.features.words import Words

SEQUENCES = st.lists(st.lists(st.sampled_from("abcdefghij"), max_size=90), max_size=5)
SIZES = st.lists(st.sampled_from([1, 2, 3, 12, 25]), min_size=1, max_size=3, unique=True)


def as_counters(features):
    return [
        Counter({name: n for name, n in zip(features.names, row, strict=True) if n})
        for row in features.dense()
    ]


def slowly(sequence, sizes):
    starts = [(i, n) for n in sizes for i in range(len(sequence) - n + 1)]
    return Counter(" ".join(sequence[i : i + n]) for i, n in starts)


@given(SEQUENCES, SIZES, st.sampled_from([1, 2**17]))
def test_counts_are_the_plain_ones(sequences, sizes, block):
    with mock.patch.object(counting, "_BLOCK", block):
        features = count_ngrams([Symbols.of(sequence) for sequence in sequences], sizes)
    expected = [slowly(sequence, sizes) for sequence in sequences]
    assert as_counters(features) == expected
    assert features.totals.tolist() == [counter.total() for counter in expected]


@given(SEQUENCES, SEQUENCES, SIZES)
def test_new_texts_are_counted_over_the_old_columns(old, new, sizes):
    new = [*new, *(sequence[1:] for sequence in old)]
    names = count_ngrams([Symbols.of(sequence) for sequence in old], sizes).names
    features = count_ngrams([Symbols.of(sequence) for sequence in new], sizes).aligned(names)
    known = set(names)
    assert as_counters(features) == [
        Counter({gram: n for gram, n in slowly(sequence, sizes).items() if gram in known})
        for sequence in new
    ]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Words(), CountVectorizer(token_pattern=r"\w+")),
        (Words(n=(1, 3)), CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 3))),
        (Characters(), CountVectorizer(analyzer="char", ngram_range=(4, 4), lowercase=False)),
    ],
)
def test_counts_are_scikit_learns(ours, theirs):
    texts = [prose(author, words=300).strip() for author in range(3)]
    counts = theirs.fit_transform(texts).toarray()
    names = theirs.get_feature_names_out().tolist()
    wanted = [i for i, name in enumerate(names) if ours.n != (1, 3) or name.count(" ") != 1]
    features = ours.measure(tokenize(*texts))
    assert sorted(features.names) == [names[i] for i in wanted]
    assert (features.aligned([names[i] for i in wanted]).dense() == counts[:, wanted]).all()


def test_a_row_does_not_depend_on_the_batch_it_was_tokenized_in():
    alone = Words().measure(tokenize("b a b") + tokenize("c a"))
    together = Words().measure(tokenize("z y", "b a b", "c a")[1:])
    assert list(alone.names) == list(together.names) == ["a", "b", "c"]
    assert (alone.dense() == together.dense()).all()


def test_top_and_culling():
    texts = tokenize("b b b b a c", "a c d", "a c")
    assert list(Words(top=2).fit(texts)[1].names) == ["b", "a"]
    assert list(Words(top=2, cull=0.5).fit(texts)[1].names) == ["a", "c"]


WIDE = "".join(map(chr, range(0x400, 0x481))) + "".join(map(chr, range(0x100, 0x17F))) + "αβγδ"
WORDS = st.builds(
    str.__add__, st.sampled_from(["", "aaaa", "a" * 8, "a" * 16]), st.text("abé", min_size=1)
)


@given(
    st.lists(st.lists(WORDS, max_size=30), max_size=4), st.sampled_from(["", WIDE]), st.booleans()
)
def test_tokens_share_a_number_exactly_when_they_are_spelt_alike(texts, extra, small):
    texts = [" ".join([*words, extra]) for words in texts]
    spans = tokenize("")[0].lexicon.tokenizer.spans
    with mock.patch.object(numbering, "_BLOCK", 20 if small else 2**17):
        lines, spelt = numbering.number_tokens(texts, spans)
    found = lines.split("\n")[:-1]
    assert len(set(found)) == len(found)
    for text, tokens in zip(texts, spelt, strict=True):
        assert [found[n] for n in tokens.numbers] == text.split()
        assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == text.split()
