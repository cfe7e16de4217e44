"""Turning texts into arrays of tokens, and finding their language."""
