"""Saving a fitted recipe as a folder of JSON and plain arrays, and opening it again."""
