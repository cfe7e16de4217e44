"""The package lambdag on masked sentences: FILE.json. One JSON line for each problem."""

import json
import sys
import time
from pathlib import Path

from lambdag import LambdaGMethod

given = json.loads(Path(sys.argv[1]).read_text("utf-8"))
for questioned, known in given["problems"]:
    method = LambdaGMethod("tokens", 10, "kneser_ney", True, True, 30, random_seed=given["seed"])
    started = time.process_time()
    # The public method would cut the sentences again, and differently.
    score = method._lambdag_score(known, questioned, given["reference"])
    print(json.dumps({"score": score, "cpu_seconds": time.process_time() - started}))
