"""A case in format 1 must open in every later release, so its archive is never rewritten.

Its runs were made from the sample texts, and `replay` prints their commands.
"""

from pathlib import Path

ARCHIVE = Path(__file__).with_name("case-format-1.zip")
TASKS = ["features", "verify", "verify", "attribute", "reuse", "segment", "explore", "screen"]
# A table of features and a published method, whose numbers no later release may move.
SETTLED = 2
DIGEST = "80d5af61a97e7ff3e9eae6ac591c286f4fa2c80803f53b64eb3219127cbcb2cc"


def test_every_run_is_repeated_and_the_settled_ones_agree(cli):
    lines = cli("replay", ARCHIVE, "--json").lines
    assert [line["command"] for line in lines] == TASKS
    assert [(line["altered"], line["reason"]) for line in lines] == [([], None)] * len(TASKS)
    assert [line["differences"] for line in lines[:SETTLED]] == [[]] * SETTLED
    assert lines[-1]["digest"] == DIGEST
