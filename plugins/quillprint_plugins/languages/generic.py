"""The tokenizer for any language that has none of its own."""

import attrs

from quillprint.text.tokenizer import Tokenizer


@attrs.frozen
class Generic(Tokenizer):
    """Words by Unicode's classes of characters; single characters where no spaces are written."""
