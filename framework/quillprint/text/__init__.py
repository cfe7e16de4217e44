"""From a text to arrays of tokens, and from those to counts."""
