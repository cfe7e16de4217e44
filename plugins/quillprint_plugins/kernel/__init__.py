"""How alike slices of text are, over several views of them at once."""
