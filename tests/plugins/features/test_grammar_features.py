"""Function words, lemmas, word classes, punctuation and masked text."""

import attrs
import pytest

import quillprint as qp
from invented import tokenize
from passages import PASSAGES, cut
from quillprint.features.extractor import FeatureExtractor
from quillprint.recipes.language import choose_language
from quillprint.recipes.recipe import Recipe
from quillprint_plugins.features.function_words import FunctionWords
from quillprint_plugins.features.lemmas import Lemmas
from quillprint_plugins.features.masked import Masked
from quillprint_plugins.features.masking import mask
from quillprint_plugins.features.punctuation import Punctuation
from quillprint_plugins.features.word_classes import WordClasses

TEXT = "The cat saw the 2 cats, and “slept”."


@pytest.mark.parametrize(
    ("extractor", "counts", "total"),
    [
        (FunctionWords(), {"the": 2, "and": 1}, 7),
        (Lemmas(top=2), {"cat": 2, "the": 2}, 7),
        (WordClasses(top=2, punctuation=False), {"DET CONTENT": 2, "CCONJ CONTENT": 1}, 6),
        (Punctuation(), {",": 1, '"': 2, ".": 1}, 12),
        (Masked(n=1, top=3), {"<w>": 4, '"': 2, "the": 2}, 12),
        (Masked(n=1, top=2, keep=("CAT", "The", "cats", "saw")), {'"': 2, "<w>": 2}, 12),
    ],
)
def test_counts(extractor, counts, total):
    _, features = extractor.fit([cut(TEXT, "en")])
    assert dict(zip(features.names, features.values.toarray()[0], strict=True)) == counts
    assert features.totals.tolist() == [total]


def test_masked_text():
    assert " ".join(mask(cut(TEXT)).strings()) == 'the <w> <w> the <n> <w> , and " <w> " .'
    assert mask(cut("Он читал книгу."), classes=True).strings() == ["он", "<VERB>", "<NOUN>", "."]


def test_without_a_list_the_references_widespread_words_are_kept():
    vectorizer, features = Masked(n=1, keep=1).fit(tokenize("der Hund Hund Hund", "der Baum"))
    assert list(features.names) == ["<w>", "der"]
    assert vectorizer.transform(tokenize("Hund Hund der")).values.toarray().tolist() == [[2, 1]]
    assert "der" in Masked().adapt(tokenize("der Baum")).keep


@pytest.mark.parametrize("extractor", [FunctionWords(), Lemmas(), WordClasses()])
def test_a_language_that_lacks_them_is_refused_before_counting(extractor):
    @attrs.frozen(kw_only=True)
    class Counting(Recipe):
        features: FeatureExtractor

    with pytest.raises(qp.RecipeError, match='"generic" does not have'):
        choose_language(Counting(features=extractor), [qp.Document("", PASSAGES["de"])])
