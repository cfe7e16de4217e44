"""Measuring recipes on labelled data, and fitting them on it."""
