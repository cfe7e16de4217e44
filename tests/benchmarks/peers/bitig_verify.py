"""bitig on PAN problem folders: METHOD PROBLEMS [REFERENCE]. One JSON line for each problem.

With a reference, features are fitted once for the whole batch, which is bitig's quickest use.
Without one, the other problems' known texts are the impostors.
"""

import json
import sys
import time
from pathlib import Path

from bitig.corpus import Corpus, Document
from bitig.features import FeatureMatrix, MFWExtractor
from bitig.forensic import GeneralImpostors, Unmasking


def read(paths):
    return [path.read_text("utf-8-sig") for path in sorted(paths)]


def extractor():
    return MFWExtractor(n=200, scale="zscore", lowercase=True)


def corpus(texts):
    return Corpus(documents=[Document(id=str(n), text=text) for n, text in enumerate(texts)])


def impostors(problems, reference):
    pool = set(reference) or {text for _, known in problems for text in known}
    texts = sorted(pool.union(*([questioned, *known] for questioned, known in problems)))
    matrix, row_of = extractor().fit_transform(corpus(texts)), {t: n for n, t in enumerate(texts)}

    def rows(chosen):
        return FeatureMatrix(
            X=matrix.X[sorted(row_of[text] for text in chosen)],
            document_ids=list(map(str, range(len(chosen)))),
            feature_names=matrix.feature_names,
            feature_type=matrix.feature_type,
        )

    everyone = rows(pool)
    for questioned, known in problems:
        others = everyone if reference else rows(pool - {questioned, *known})
        result = GeneralImpostors(n_iterations=100, seed=42).verify(
            questioned=rows([questioned]), known=rows(known), impostors=others
        )
        yield result.values["score"]


def unmasking(problems, reference):
    for questioned, known in problems:
        result = Unmasking(chunk_size=500, n_rounds=10, seed=42).verify(
            questioned=questioned, known=corpus(known), extractor=extractor()
        )
        yield result.values["accuracy_drop"]


if __name__ == "__main__":
    started = time.perf_counter()
    folders = sorted(path for path in Path(sys.argv[2]).iterdir() if path.is_dir())
    problems = [(read(f.glob("unknown*"))[0], read(f.glob("known*"))) for f in folders]
    reference = read(Path(sys.argv[3]).rglob("*.txt")) if sys.argv[3:] else []
    method = {"impostors": impostors, "unmasking": unmasking}[sys.argv[1]]
    for folder, score in zip(folders, method(problems, reference), strict=True):
        seconds = time.perf_counter() - started
        print(json.dumps({"id": folder.name, "score": score, "seconds": seconds}))
