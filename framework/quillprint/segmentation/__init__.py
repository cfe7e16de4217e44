"""Segmentation: where the style of one document changes."""
