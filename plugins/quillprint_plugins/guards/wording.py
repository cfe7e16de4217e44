"""Phrases that several guards use in their warnings and reasons."""

from collections.abc import Sequence

from quillprint.arrays import Bools


def subject_of(at_fault: Sequence[bool] | Bools) -> str:
    """Return the subject and verb of a sentence about the questioned side, the known or both."""
    if all(at_fault):
        return "The case's texts are"
    return "The questioned text is" if at_fault[0] else "The known texts are"
