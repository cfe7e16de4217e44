"""Reports: one self-contained page for the results of any task."""
