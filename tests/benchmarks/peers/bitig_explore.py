"""bitig on a folder of texts: tree|all FOLDER.

`tree` is a cluster tree and a PCA on 1,000 words; `all` adds a consensus of ten trees.
"""

import sys
from pathlib import Path

from bitig.corpus import Corpus, Document
from bitig.features import MFWExtractor
from bitig.methods.cluster import HierarchicalCluster
from bitig.methods.consensus import BootstrapConsensus
from bitig.methods.reduce import PCAReducer

paths = sorted(Path(sys.argv[2]).rglob("*.txt"))
corpus = Corpus(documents=[Document(id=str(p), text=p.read_text("utf-8-sig")) for p in paths])
matrix = MFWExtractor(n=1000, scale="zscore", lowercase=True).fit_transform(corpus)
HierarchicalCluster().fit_transform(matrix)
PCAReducer(n_components=2).fit_transform(matrix)
if sys.argv[1] == "all":
    sizes = list(range(100, 1001, 100))
    BootstrapConsensus(mfw_bands=sizes, replicates=1, subsample=1.0).fit_transform(corpus)
