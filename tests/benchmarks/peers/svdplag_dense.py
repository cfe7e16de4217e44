"""SVDPLAG written the usual way: scikit-learn's vectorizer and a dense SVD. It finds no passages.

Usage: svdplag_dense.py FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

paths = sorted(Path(sys.argv[1]).iterdir())
vectorizer = CountVectorizer(token_pattern=r"\w+", ngram_range=(4, 4), binary=True)
counts = vectorizer.fit_transform(path.read_text("utf-8") for path in paths)
model = counts[:, np.asarray(counts.sum(axis=0)).ravel() > 1]
original, reduced = counts.getnnz(axis=1), model.getnnz(axis=1)
_, values, right = np.linalg.svd(model.T.toarray().astype(float), full_matrices=False)
vectors = right.T * values
vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
scores = vectors @ vectors.T * np.sqrt(np.outer(reduced, reduced))
scores /= np.maximum(np.minimum.outer(original, original), 1)
for a, b in np.argwhere(np.triu(scores, 1) >= 0.11):
    print(json.dumps({"a": str(paths[a]), "b": str(paths[b]), "score": scores[a, b]}))
