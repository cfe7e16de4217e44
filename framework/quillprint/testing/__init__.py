"""Checking a component against the contract of its kind.

`check(MyExtractor())` checks one component, and `check_plugin("mine")` all that an installed
plugin offers, as `python -m quillprint.testing mine` does. Neither needs pytest.
"""

from quillprint.testing.contract import ContractError
from quillprint.testing.running import check, check_plugin

__all__ = ["ContractError", "check", "check_plugin"]
