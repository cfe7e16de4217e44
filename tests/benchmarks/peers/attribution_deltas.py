"""bitig's four Deltas on a given matrix: an .npz file of known, authors and questioned."""

import json
import sys

import numpy as np
from bitig.methods.delta import BurrowsDelta, CosineDelta, EderDelta, QuadraticDelta

given = np.load(sys.argv[1])
for method in (BurrowsDelta, CosineDelta, EderDelta, QuadraticDelta):
    fitted = method().fit(given["known"], given["authors"])
    print(json.dumps((-fitted.decision_function(given["questioned"])).tolist()))
