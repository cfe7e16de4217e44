"""Embed every sentence of some files with sentence-transformers' default settings.

Prints the CPU time and the clock time of the embedding alone, so that a sample can be scaled up.
"""

import json
import re
import sys
import time
from pathlib import Path

from sentence_transformers import SentenceTransformer

model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
texts = [Path(name).read_text("utf-8") for name in sys.argv[1:]]
sentences = [sentence for text in texts for sentence in re.split(r"(?<=[.!?])\s+", text)]
started = time.perf_counter(), time.process_time()
model.encode(sentences)
print(json.dumps([time.perf_counter() - started[0], time.process_time() - started[1]]))
