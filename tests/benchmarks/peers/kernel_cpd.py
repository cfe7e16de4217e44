"""Changes between the paragraphs of a file, by ruptures' KernelCPD on character 3-grams."""

import json
import sys
from pathlib import Path

import ruptures
from sklearn.feature_extraction.text import TfidfVectorizer

units = Path(sys.argv[1]).read_text("utf-8").split("\n\n")
vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), max_features=2000)
rows = vectorizer.fit_transform(units).toarray()
ends = ruptures.KernelCPD(kernel="linear", min_size=2).fit(rows).predict(pen=3)
print(json.dumps({"ends": [int(end) for end in ends]}))
