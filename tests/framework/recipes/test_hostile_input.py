from pathlib import Path

import pytest

from caps import passes


@pytest.mark.parametrize("part", ["recipes", "folders", "jobs"])
def test_under_a_cap(part):
    passes(Path(__file__).with_name("hostile.py"), part)
