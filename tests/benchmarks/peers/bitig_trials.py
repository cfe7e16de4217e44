"""bitig's General Impostors on a JSON file of trials. One JSON line for each size of vocabulary."""

import json
import re
import sys
from pathlib import Path

from bitig.corpus import Corpus, Document
from bitig.features import FeatureMatrix, MFWExtractor
from bitig.forensic import GeneralImpostors


def scores(reference, problems, top):
    texts = sorted({*reference, *(text for problem in problems for text in problem)})
    # It would take a Chinese clause for one word, so it is given the characters apart.
    spaced = (re.sub("([\u3400-\u9fff])", r" \1 ", text) for text in texts)
    corpus = Corpus(documents=[Document(id=str(n), text=text) for n, text in enumerate(spaced)])
    matrix = MFWExtractor(n=top, scale="zscore", lowercase=True).fit_transform(corpus)
    row_of = {text: n for n, text in enumerate(texts)}

    def rows(chosen):
        return FeatureMatrix(
            X=matrix.X[[row_of[text] for text in chosen]],
            document_ids=list(map(str, range(len(chosen)))),
            feature_names=matrix.feature_names,
            feature_type=matrix.feature_type,
        )

    method, impostors = GeneralImpostors(n_iterations=100, seed=42), rows(reference)
    for questioned, known in zip(problems[::2], problems[1::2], strict=True):
        result = method.verify(questioned=rows(questioned), known=rows(known), impostors=impostors)
        yield result.values["score"]


folds = json.loads(Path(sys.argv[1]).read_text("utf-8"))
for top in (200, 5000):
    print(json.dumps([list(scores(*fold, top)) for fold in folds]))
