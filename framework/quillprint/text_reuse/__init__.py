"""Text reuse: what was copied from where."""
