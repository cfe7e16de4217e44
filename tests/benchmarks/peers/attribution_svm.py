"""A linear SVM on tf-idf character 3- and 4-grams: QUESTIONED CANDIDATES, both folders."""

import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def svm():
    vectorizer = TfidfVectorizer(
        analyzer="char", ngram_range=(3, 4), lowercase=False, sublinear_tf=True, min_df=2
    )
    return make_pipeline(vectorizer, LinearSVC(class_weight="balanced", random_state=0))


if __name__ == "__main__":
    questioned, known = (sorted(Path(folder).rglob("*.txt")) for folder in sys.argv[1:])
    model = svm().fit([path.read_text("utf-8") for path in known], [p.parent.name for p in known])
    print(*model.predict([path.read_text("utf-8") for path in questioned]), sep="\n")
