"""Similar pairs by datasketch's MinHash and LSH over word trigrams. It finds no passages.

Usage: minhash_pairs.py FOLDER
"""

import json
import re
import sys
from pathlib import Path

from datasketch import MinHash, MinHashLSH

# The quickest of the settings that reach an F1 of 0.95 on the Czech news.
PERMUTATIONS, CANDIDATE_THRESHOLD, THRESHOLD = 256, 0.02, 0.025


def trigrams(path):
    words = re.findall(r"\w+", path.read_text("utf-8").lower())
    return {" ".join(words[n : n + 3]).encode() for n in range(len(words) - 2)}


paths = sorted(Path(sys.argv[1]).iterdir())
sketches = MinHash.bulk(map(trigrams, paths), num_perm=PERMUTATIONS)
index = MinHashLSH(CANDIDATE_THRESHOLD, PERMUTATIONS)
for a, sketch in enumerate(sketches):
    for b in index.query(sketch):
        if (score := sketch.jaccard(sketches[b])) >= THRESHOLD:
            print(json.dumps({"a": str(paths[a]), "b": str(paths[b]), "score": score}))
    index.insert(a, sketch)
