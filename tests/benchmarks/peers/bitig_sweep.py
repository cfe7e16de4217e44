"""A sweep as a loop over bitig: FOLDER SIZES LENGTHS, each a list with commas.

Each size and length is counted once a fold, and the four Deltas share those counts. It prints the
accuracy of each run.
"""

import json
import re
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
from bitig.corpus import Corpus, Document
from bitig.features import MFWExtractor
from bitig.methods.delta import BurrowsDelta, CosineDelta, EderDelta, QuadraticDelta

FOLDS = 5
paths = sorted(Path(sys.argv[1]).rglob("*.txt"))
sizes, lengths = ([int(n) for n in given.split(",") if n] for given in sys.argv[2:4])
works = [(path.parent.name, path.read_text("utf-8-sig")) for path in paths]
owned = Counter(author for author, _ in works)
folds = [n % FOLDS if owned[author] > 1 else None for n, (author, _) in enumerate(works)]


def corpus(texts):
    return Corpus(documents=[Document(id=str(n), text=text) for n, (_, text) in enumerate(texts)])


def chunks(text, length):
    words = re.findall(r"\S+", text)
    return [" ".join(words[n : n + length]) for n in range(0, len(words) - length + 1, length)]


for length, size in product(lengths, sizes):
    right = {method: [] for method in (BurrowsDelta, CosineDelta, EderDelta, QuadraticDelta)}
    for fold in range(FOLDS):
        known = [work for work, own in zip(works, folds, strict=True) if own != fold]
        held = [work for work, own in zip(works, folds, strict=True) if own == fold]
        tested = [(author, chunk) for author, text in held for chunk in chunks(text, length)]
        extractor = MFWExtractor(n=size, scale="zscore", lowercase=True)
        rows = extractor.fit_transform(corpus(known))
        questioned = extractor.transform(corpus(tested))
        for method, own in right.items():
            named = method().fit(rows, np.array([a for a, _ in known])).predict(questioned)
            own += [name == author for name, (author, _) in zip(named, tested, strict=True)]
    for method, own in right.items():
        print(json.dumps([method.__name__, size, length, float(np.mean(own))]))
