"""A case in format 1 must open in every later release, so its archive is never rewritten.

Its runs were made from the sample texts, and `replay` prints their commands.
"""

from pathlib import Path

ARCHIVE = Path(__file__).with_name("case-format-1.zip")
TASKS = ["features", "verify", "verify", "attribute", "reuse", "segment", "explore"]
# A table of features and a published method, whose numbers no later release may move.
SETTLED = 2
DIGEST = "a147db3c82626c6415cb54079b2e666d6884e921915e4dd79f55711fac722c22"


def test_every_run_is_repeated_and_the_settled_ones_agree(cli):
    lines = cli("replay", ARCHIVE, "--json").lines
    assert [line["command"] for line in lines] == TASKS
    assert [(line["altered"], line["reason"]) for line in lines] == [([], None)] * len(TASKS)
    assert [line["differences"] for line in lines[:SETTLED]] == [[]] * SETTLED
    assert lines[-1]["digest"] == DIGEST
