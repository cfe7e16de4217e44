"""The command line."""

from importlib import import_module
from types import ModuleType


def command_module(name: str) -> ModuleType:
    """Import one command, so that a call pays for no other."""
    return import_module(f"quillprint.cli.commands.{name}")
