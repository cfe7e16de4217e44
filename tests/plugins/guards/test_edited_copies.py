"""An edited copy of a known text must not pass for its author's style."""

from functools import partial
from itertools import pairwise
from random import Random

import pytest

import invented
import quillprint as qp

prose, corpus = partial(invented.prose, habit=0.8), partial(invented.corpus, habit=0.8)
RATES = 0, 0.15, 0.3, 0.45


def with_copy(own, source, rate, gap=" ", seed=0):
    """The source's units, that share of them replaced, in the middle of the writer's own."""
    random, half = Random(seed), len(own) // 2
    copy = [random.choice(own) if random.random() < rate else unit for unit in source]
    return gap.join([*own[:half], *copy, *own[half:]])


@pytest.fixture(scope="module")
def verifier():
    return qp.load_recipe("verify").fit(corpus(range(10), works=3, words=500))


@pytest.mark.parametrize("rate", RATES)
def test_verify_cuts_an_edited_copy(verifier, rate):
    known = [prose(20, work, 500) for work in (1, 2)]
    result = verifier.verify(
        with_copy(prose(21, 0, 300).split(), known[0].split()[:400], rate), known
    )
    assert result.verdict != "same"
    assert sum(passage.words for passage in result.shared_passages) == pytest.approx(400, rel=0.15)


@pytest.mark.parametrize("rate", RATES)
def test_attribute_cuts_an_edited_copy(rate):
    works = corpus(range(3))
    text = with_copy(prose(1, 9, 300).split(), works[0].text.split()[:700], rate)
    result = qp.attribute(text, works, recipe="cosine-delta")
    assert result.author == "a1" and result.words == pytest.approx(300, rel=0.25)


@pytest.mark.parametrize("rate", [1 / 3, 0.45, 0.5])
def test_a_copy_with_evenly_spread_changes_has_no_phrase_left_to_find(verifier, rate):
    known = prose(20, 1, 500)
    words = enumerate(known.split()[:300])
    copy = ["kakaka" if int((n + 1) * rate) > int(n * rate) else word for n, word in words]
    (passage,) = verifier.verify(f"{prose(21, 0, 300)} {' '.join(copy)}", known).shared_passages
    assert passage.words == pytest.approx(300, rel=0.1)


@pytest.mark.parametrize("edit", ["{} kakaka", ""])
def test_a_copy_with_every_second_word_inserted_or_dropped(verifier, edit):
    known = prose(20, 1, 500)
    copy = [edit.format(w) if edit or n % 2 else w for n, w in enumerate(known.split()[:200])]
    assert verifier.verify(f"{prose(21, 0, 300)} {' '.join(copy)}", known).shared_passages


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
def test_strangers_with_an_edited_copy_among_novelists(data, language):
    folders = sorted(path for path in (data / "authors" / language).iterdir() if path.is_dir())
    fitted = qp.load_recipe("verify").fit([d for f in folders[3:13] for d in qp.read(f)[:2]])
    split, gap, size = (list, "", 800) if language == "zh" else (str.split, " ", 500)
    texts = [split(qp.read(folder)[0].text)[size:] for folder in folders[:3]]
    for own, known in zip(texts, texts[1:] + texts[:1], strict=True):
        for rate in RATES:
            text = with_copy(own[:size], known[:size], rate, gap)
            result = fitted.verify(text, gap.join(known[: 6 * size]))
            assert result.verdict != "same" and result.shared_passages


def test_the_text_of_tokens_lacks_what_was_cut():
    (text,) = invented.tokenize("One two.\n\nSecret words here. Three(secret)four.")
    forms = text.layer("lower").strings()
    kept = text[[n for n, form in enumerate(forms) if form not in ("secret", "words", "here")]]
    assert kept.text == "One two.\n\n. Three( )four."
    string, starts = kept.excerpt()
    spelt = [string[a : a + n] for a, n in zip(starts, kept.ends - kept.starts, strict=True)]
    assert spelt == kept.layer("form").strings()


@pytest.mark.parametrize("language", ["tha", "khm", "jpn"])
def test_an_edited_copy_is_cut_whole_in_a_script_without_spaces(data, language):
    articles = [d.text for d in qp.read(data / "parallel" / f"{language}.jsonl")]
    (cut,) = qp.tokenize("\n".join(articles))
    starts = [start for start, _ in cut.to_dict()["words"]]
    words = [cut.text[a:b] for a, b in pairwise(starts)]
    for first in range(0, 10_000, 2_000):
        known, own = words[first : first + 1500], words[-first - 600 : -first - 100]
        result = qp.verify(with_copy(own, known[:500], 0.45, ""), "".join(known))
        assert sum(passage.words for passage in result.shared_passages) > 400
