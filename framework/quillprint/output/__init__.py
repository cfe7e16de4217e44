"""Writing files for users: atomic replacement, CSV, and short labels."""
