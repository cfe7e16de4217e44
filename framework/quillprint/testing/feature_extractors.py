"""The conformance checks for feature extractors."""

import numpy as np

from quillprint.documents import Document
from quillprint.features.extractor import FeatureExtractor
from quillprint.testing import samples
from quillprint.testing.contract import close, require
from quillprint.text.tokens import Tokens


def check_gives_named_numbers(extractor: FeatureExtractor) -> None:
    texts = _texts(extractor)
    measured = extractor.adapt(texts).measure(texts)
    names, values = list(measured.names), measured.dense()
    require(
        values.shape == (len(texts), len(names)),
        "give one row for each text and one name for each column",
    )
    require(all(isinstance(name, str) for name in names), "each column's name must be a str")
    require(len(set(names)) == len(names), "no two columns may share a name")
    require(np.isfinite(values).all(), "values must be finite")
    require(
        extractor.measures_negative or (values >= 0).all(),
        "set `measures_negative = True`, or give no negative values",
    )


def check_rows_depend_on_their_text_alone(extractor: FeatureExtractor) -> None:
    texts = _texts(extractor)
    vectorizer, features = extractor.fit(texts)
    alone = vectorizer.transform(samples.tokenized(extractor, [texts[1].document]))
    require(list(alone.names) == list(features.names), "a fitted extractor must keep its columns")
    require(close(alone.dense(), features.dense()[1:2]), "a row must not depend on other texts")


def check_is_repeatable(extractor: FeatureExtractor) -> None:
    texts = _texts(extractor)
    first, second = extractor.fit(texts)[1], extractor.fit(texts)[1]
    same = list(first.names) == list(second.names) and close(first.dense(), second.dense())
    require(same, "the same texts must give the same features; draw from a `seed` option")


def check_takes_chunks_and_awkward_texts(extractor: FeatureExtractor) -> None:
    texts = _texts(extractor)
    vectorizer, features = extractor.fit(texts)
    awkward = samples.tokenized(extractor, [Document("odd", text) for text in samples.AWKWARD])
    odd = [*awkward, texts[0][:0], *texts[0].chunks(50)]
    values = vectorizer.transform(odd).dense()
    require(values.shape == (len(odd), len(features.names)), "every text must get a whole row")
    require(np.isfinite(values).all(), "values must be finite for empty and wordless texts too")


def check_ignores_what_was_cut(extractor: FeatureExtractor) -> None:
    vectorizer, vocabulary = extractor.fit(_texts(extractor))[0], samples.vocabulary_for(extractor)
    before, after = (samples.prose(0, work, 100, vocabulary) for work in (7, 8))
    rows = []
    for passage in (samples.prose(1, 9, 100, vocabulary), samples.prose(2, 9, 300).upper()):
        document = Document("cut", f"{before}\n{passage}\n{after}")
        (text,) = samples.tokenized(extractor, [document])
        kept = text[(text.starts < len(before)) | (text.starts > len(before) + len(passage))]
        rows.append(vectorizer.transform([kept]).dense())
    require(
        close(*rows), "a passage that a guard cut must not count; read `text`, not `document.text`"
    )


def check_can_be_saved(extractor: FeatureExtractor) -> None:
    texts = _texts(extractor)
    vectorizer, features = extractor.fit(texts)
    again = samples.reloaded(vectorizer).transform(texts)
    require(close(again.dense(), features.dense()), "a saved fit must give the same features")


@samples.once
def _texts(extractor: FeatureExtractor) -> list[Tokens]:
    vocabulary = samples.vocabulary_for(extractor)
    return samples.tokenized(extractor, samples.corpus(3, 2, 200, vocabulary))
